"""Pictures of made-up frames. After an intended change, look, then --snapshot-update."""

import attrs
import pytest

from dosadi_tui.protocol.frames import Pace
from dosadi_tui.protocol.saves import ListSaves
from tests.monitor.samples import FRAME, LOCKED, SAVES, monitor
from tests.ui.driving import press, until

SMALL, MEDIUM, LARGE = (80, 24), (120, 36), (200, 55)


def after(keys, text):
    async def drive(pilot):
        await press(pilot, *keys)
        await until(pilot, text)

    return drive


@pytest.mark.parametrize(
    ("size", "theme"),
    [(SMALL, "dark"), (MEDIUM, "dark"), (MEDIUM, "light"), ((60, 16), "dark")],
    ids=["80x24", "120x36", "120x36-light", "60x16"],
)
def test_the_dashboard(snap_compare, size, theme):
    assert snap_compare(monitor(theme=theme), terminal_size=size)


def test_a_wide_screen_previews_the_selected_row(snap_compare):
    drive = after("2j", "About bob")
    assert snap_compare(monitor(), terminal_size=LARGE, run_before=drive)


@pytest.mark.parametrize("size", [SMALL, MEDIUM], ids=["80x24", "120x36"])
def test_lockdown(snap_compare, size):
    frame = attrs.evolve(FRAME, lockdown=LOCKED, pace=Pace(paused=True))
    assert snap_compare(monitor(frame), terminal_size=size)


def test_a_filter_being_typed(snap_compare):
    drive = after("3/flag:queue", "13 found")
    assert snap_compare(monitor(), terminal_size=SMALL, run_before=drive)


def test_the_load_dialog(snap_compare):
    drive = after(["ctrl+o"], "damaged")
    assert snap_compare(monitor(answers={ListSaves: SAVES}), terminal_size=SMALL, run_before=drive)
