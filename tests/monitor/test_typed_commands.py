"""Numbers typed into a command's form reach the worker as a command, or are refused first."""

import asyncio
from types import SimpleNamespace

import pytest

from dosadi_tui.monitor.dialogs import commands
from sim.commands import Pin, Shock
from sim.core.errors import InputError

WATER = SimpleNamespace(key="water_handling", label="Water", actual=5, target=5)


@pytest.fixture
def submit(monkeypatch):
    """Fill in the form that a dialog opens. Returns the commands that were sent."""
    monkeypatch.setattr(commands, "Form", lambda title, text, blanks, submit, accept: submit)

    def submit(dialog, *typed):
        sent = []

        async def call(request):
            sent.append(request.command)

        frame = SimpleNamespace(reserve=0)
        monitor = SimpleNamespace(frame=frame, call=call, ask=lambda form: form(*typed))
        asyncio.run(dialog(monitor, WATER))
        return sent

    return submit


def test_numbers_are_read_as_the_screen_shows_them(submit):
    assert submit(commands.pin, "7") == [Pin("water_handling", 7)]
    assert submit(commands.shock, "2.5x", "1,000") == [Shock("water_handling", 2.5, 1000)]


@pytest.mark.parametrize("typed", ["", "many", "0", "-3", "2.5", "1,5", "1.000", "nan", "1e999"])
def test_a_bad_target_is_refused_with_its_cause(submit, typed):
    with pytest.raises(InputError, match=r"Workers|target"):
        submit(commands.pin, typed)
