"""Going to a day, breakpoints, and comparing a branch."""

import pytest

from dosadi_tui.monitor.dialogs.go_to_day import read_moment
from dosadi_tui.protocol.breakpoints import AddBreakpoint, GetVocabulary
from dosadi_tui.protocol.clock import GetTickReached, GoTo
from dosadi_tui.protocol.compare import GetBranching
from dosadi_tui.protocol.saves import ListSaves
from sim.breakpoints import NAMES
from sim.commands import Fire, Set
from sim.core.clock import time_of_day
from sim.core.errors import InputError
from tests.monitor.samples import DAY
from tests.worker.support import ask, settle, under_both_models

pytestmark = under_both_models


@pytest.mark.parametrize(
    ("typed", "days"),
    [("0", 0), ("Day 42", 42), ("d7 06:00", 7.25), ("1,200", 1200), ("+2", 12), ("-0.5", 9.5)],
)
def test_days_are_read_as_people_write_them(typed, days):
    assert read_moment(typed, now=10 * DAY) == days * DAY


def test_the_clock_shows_the_minute_that_was_typed():
    times = [f"14:{minute:02}" for minute in range(60)]
    assert [time_of_day(read_moment(f"3 {time}", 0)) for time in times] == times


@pytest.mark.parametrize("typed", ["", "soon", "-11", "3 24:00", "1e9", "1000001", "٣", "1,5"])
def test_what_is_no_day_is_refused(typed):
    with pytest.raises(InputError, match="day"):
        read_moment(typed, now=10 * DAY)


def test_going_back_and_then_beyond_the_frontier_is_one_run(open_client):
    client, straight = open_client(days=4), open_client(days=6)
    assert ask(client, GoTo(2 * DAY)) is None
    settle(client)
    assert ask(client, GoTo(6 * DAY)) == ask(client, GetTickReached()) == 2 * DAY
    settle(client)
    assert (ask(client, GetTickReached()), client.sim.digest()) == (None, straight.sim.digest())


def test_a_breakpoint_stops_the_way_forward_and_may_lock_down(client):
    ask(client, AddBreakpoint("day >= 3", True))
    ask(client, GoTo(50 * DAY))
    settle(client)
    assert (client.sim.day, client.sim.world.lockdown, ask(client, GetTickReached())) == (
        3,
        True,
        None,
    )


def test_a_condition_that_holds_already_does_not_trip(client):
    assert ask(client, AddBreakpoint(" day  < 5", True)) == (("day < 5", True, True),)
    assert client.run.do_upkeep() is None
    assert not client.sim.world.lockdown
    with pytest.raises(InputError, match="a breakpoint already"):
        ask(client, AddBreakpoint("DAY<5", False))


def test_every_valid_name_is_listed_once(client):
    assert sorted(n for _, names in ask(client, GetVocabulary()) for n in names) == sorted(NAMES)


def test_a_branch_is_set_against_the_future_that_it_replaced(open_client):
    client = open_client(days=5)
    client.apply(Fire("Ada"))
    client.sim.advance(1)
    ask(client, GoTo(2 * DAY))
    settle(client)
    assert ask(client, GetBranching()) is None
    client.apply(Set("colony.work.demand", 2))
    client.sim.advance(3)
    found = ask(client, GetBranching())
    assert found.parts_at == 2 * DAY
    assert found.replaced == (6 * DAY, ((5 * DAY, "fire Ada", "operator"),))
    assert [(key, new) for key, _, new in found.settings] == [("colony › work › demand", "2")]
    assert [m.text[:12] for m in found.moments if m.kind == "firing"] == ["In A: Ada is"]
    strain = found.series[0]
    assert strain.replaced.values[:2] == strain.branch.values[:2]
    assert (strain.replaced.days[-1], strain.branch.days[-1]) == (6, 5)
    assert strain.means[1] == pytest.approx(sum(strain.branch.values[2:]) / 3)
    assert strain.means[1] > strain.means[0]


def test_a_branch_is_compared_with_any_future_that_was_replaced(open_client):
    client = open_client(days=4)
    for day, name in ((3, "Ada"), (1, "Bob")):
        ask(client, GoTo(day * DAY))
        settle(client).apply(Fire(name))
        client.sim.advance(2)
    ask(client, ListSaves())  # It waits for the futures to be written.
    last, first = ask(client, GetBranching()), ask(client, GetBranching(against=0))
    assert (last.branches, last.against, first.against) == (2, 1, 0)
    assert last.replaced == (5 * DAY, ((3 * DAY, "fire Ada", "operator"),))
    assert first.replaced == (4 * DAY, ())
    assert first.series[0].key == "unmet"
