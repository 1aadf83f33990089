"""Going to a day, breakpoints, and comparing a branch."""

import pytest

from dosadi_tui.operator.requests import breakpoints, compare, travel
from dosadi_tui.monitor.dialogs.go_to_day import read_moment
from sim.breakpoints import NAMES
from sim.commands import Fire, Set
from sim.core.clock import time_of_day
from sim.core.errors import InputError
from tests.worker.support import settle
from tests.monitor.samples import DAY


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


def test_going_back_and_then_beyond_the_frontier_is_one_run(open_desk):
    desk, straight = open_desk(days=4), open_desk(days=6)
    assert travel.set_out(desk, 2 * DAY) is None
    settle(desk)
    assert travel.set_out(desk, 6 * DAY) == travel.under_way(desk) == 2 * DAY
    settle(desk)
    assert (travel.under_way(desk), desk.sim.digest()) == (None, straight.sim.digest())


def test_a_breakpoint_stops_the_way_forward_and_may_lock_down(desk):
    breakpoints.add_breakpoint(desk, "day >= 3", True)
    travel.set_out(desk, 50 * DAY)
    settle(desk)
    assert (desk.sim.day, desk.sim.world.lockdown, travel.under_way(desk)) == (3, True, None)


def test_a_condition_that_holds_already_does_not_trip(desk):
    assert breakpoints.add_breakpoint(desk, " day  < 5", True) == [("day < 5", True, True)]
    assert desk.run.tend() is None
    assert not desk.sim.world.lockdown
    with pytest.raises(InputError, match="a breakpoint already"):
        breakpoints.add_breakpoint(desk, "DAY<5", False)


def test_every_valid_name_is_listed_once(desk):
    assert sorted(n for _, names in breakpoints.vocabulary(desk) for n in names) == sorted(NAMES)


def test_a_branch_is_set_against_the_future_that_it_replaced(open_desk):
    desk = open_desk(days=5)
    desk.apply(Fire("Ada"))
    desk.sim.advance(1)
    travel.set_out(desk, 2 * DAY)
    settle(desk)
    assert compare.branching(desk) is None
    desk.apply(Set("colony.work.demand", 2))
    desk.sim.advance(3)
    found = compare.branching(desk)
    assert found.parts_at == 2 * DAY
    assert found.replaced == (6 * DAY, ((5 * DAY, "fire Ada", "operator"),))
    assert [(key, new) for key, _, new in found.settings] == [("colony.work.demand", "2")]
    assert [m.text[:12] for m in found.moments if m.kind == "firing"] == ["In A: Ada is"]
    strain = found.series[0]
    assert strain.replaced.values[:2] == strain.branch.values[:2]
    assert (strain.replaced.days[-1], strain.branch.days[-1]) == (6, 5)
    assert strain.means[1] == pytest.approx(sum(strain.branch.values[2:]) / 3)
    assert strain.means[1] > strain.means[0]
