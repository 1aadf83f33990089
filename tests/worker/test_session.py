"""The worker's side with a real run, in this process."""

import contextlib
import math

import pytest

from dosadi_tui.protocol.clock import CancelRewind, Rewind, Step, StepBack, TogglePause
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.frames import MilestoneSpan
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.protocol.saves import ListSaves, Load, Save
from dosadi_tui.protocol.watching import Acknowledge
from dosadi_tui.worker.session import Session
from sim import Simulation, commands
from sim.commands import Lockdown
from sim.core.errors import InputError
from sim.storage.start import StartOptions
from tests.worker.support import ask, frame_of, settle, under_both_models

pytestmark = under_both_models

DAY = 120_000
WATER = "water_handling"


@pytest.fixture
def open_client(open_client):
    """In a drought, so that there is something to report."""

    def opened(days=0, **more):
        client = open_client(population=48, **more)
        client.apply(commands.Shock(WATER, 2.5, 20))
        ask(client, Step(days * DAY))
        return settle(client)

    return opened


def test_a_paused_run_has_no_new_frame_until_something_happens(open_client):
    client = open_client(1)
    frame_of(client)
    assert settle(client).cursor.due_in(gap=0) == math.inf
    state = ask(client, Give(Lockdown(True)))
    assert client.cursor.due_in(gap=60) == 0
    assert (state.active, state.since, state.by) == (True, "day 1 00:00", "operator")


def test_a_breakpoint_pauses_at_its_tick_at_max_speed(open_client):
    client = open_client(breakpoints=["vote"])
    ask(client, TogglePause())
    frame = frame_of(settle(client))
    assert frame.pace.paused
    assert frame.tick == client.sim.history.votes[0].tick
    assert "by a breakpoint: vote" in frame.notices[-1].text


def test_marks_and_a_lockdown_survive_a_save_and_a_bad_load_changes_nothing(open_client):
    client = open_client(8)
    first = frame_of(client)
    news, alert = next(row for row in first.reports if row.unread), first.alerts[0]
    ask(client, Acknowledge((news.record, *alert.records)))
    ask(client, Give(Lockdown(True)))
    digest = client.sim.digest()
    assert ask(client, Save("kept", False))
    ask(client, ListSaves())  # It waits for the write.
    assert not ask(open_client(), Save("kept", False))  # Only its own run replaces it unasked.
    with pytest.raises(InputError):
        ask(client, Load("nothing"))
    assert frame_of(client).generation == first.generation

    ask(client, Give(Lockdown(False)))
    ask(client, Load("kept"))
    frame = frame_of(client)
    assert (frame.generation, frame.lockdown.active, client.sim.digest()) == (1, True, digest)
    assert news._replace(unread=False) in frame.reports
    assert [row.key for row in frame.alerts if row.acknowledged] == [alert.key]


def test_the_known_future_keeps_its_marks_through_a_save_in_mid_replay(open_client):
    client = open_client(2)
    client.apply(commands.Praise("Ada"))
    ask(client, StepBack(DAY))
    assert ask(settle(client), Save("midway", False))
    ask(client, ListSaves())  # It waits for the write.

    client = open_client()
    ask(client, Load("midway"))
    assert frame_of(client).milestones.count(MilestoneSpan("command", 2 * DAY, 2 * DAY)) == 1

    ask(client, StepBack(DAY // 2))
    assert (
        frame_of(settle(client)).milestones.count(MilestoneSpan("command", 2 * DAY, 2 * DAY)) == 1
    )

    # Once a branch has run past it, the mark of the replaced future must not come back.
    client.apply(commands.Praise("Bob"))
    client.sim.advance(2)
    ask(client, StepBack(DAY))
    assert MilestoneSpan("command", 2 * DAY, 2 * DAY) not in frame_of(settle(client)).milestones


def test_a_rewind_shows_the_future_until_a_command_replaces_it(open_client):
    client = open_client(2)
    client.apply(commands.Praise("Ada"))
    frame_of(client)
    ask(client, StepBack(DAY // 2))
    ask(client, StepBack(DAY // 2))
    frame = frame_of(settle(client))
    assert (frame.tick, frame.last_tick, frame.generation) == (DAY, 2 * DAY, 1)
    assert MilestoneSpan("command", 2 * DAY, 2 * DAY) in frame.milestones
    assert max(row.tick for row in frame.reports) == DAY

    client.apply(commands.Praise("Bob"))
    frame = frame_of(client)
    assert (frame.last_tick, frame.generation) == (DAY, 1)
    assert max(mark.tick for mark in frame.milestones) == DAY


def test_a_cancelled_rewind_leaves_the_run_where_it_was(open_client):
    client = open_client(3)
    ask(client, Rewind(DAY))
    assert frame_of(client).pace.replay is not None
    ask(client, CancelRewind())
    frame = frame_of(settle(client))
    assert (frame.tick, frame.pace.replay, frame.generation) == (3 * DAY, None, 0)


@pytest.mark.parametrize("playing", [False, True])
def test_a_save_reopens_paused_unless_the_run_only_waited_for_its_name(open_client, playing):
    client = open_client(1)
    assert ask(client, Save("kept", playing=playing))
    ask(client, TogglePause())
    ask(client, Load("kept"))
    assert frame_of(client).pace.paused is not playing
    with contextlib.closing(Session.open(Open(StartOptions("kept")))) as opened:
        assert opened.pacer.paused is not playing


def test_a_run_that_ends_while_paused_is_autosaved_so():
    session = Session.open(Open(StartOptions(seed=1, population=24)))
    session.pause()
    session.close()
    assert Simulation.load(session.run.last_autosave).paused
