"""The view of stops, which is read from the commands, against the world that obeyed them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import InputError
from sim.commands import Explain, Lockdown, Quarantine
from sim.governance.oversight import stops
from sim.views import WorkType
from tests.runs import HOUR, calm

FOOD = WorkType.FOOD_PROCESSING
_hours = st.none() | st.integers(1, 6)
_STEP = st.one_of(
    st.builds(Lockdown, st.just(True), hours=_hours),
    st.builds(Quarantine, st.just(FOOD.value), hours=_hours),
    st.sampled_from([Lockdown(False), Quarantine(FOOD.value, False)]),
    st.integers(1, 4),
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(_STEP, max_size=12))
def test_it_agrees_with_the_world_and_its_costs_add_up(steps):
    sim = calm(24, policy="none")
    for step in steps:
        sim.advance(ticks=step * HOUR) if isinstance(step, int) else sim.apply(step)
        for work in (None, FOOD):
            stop, office = sim.view.stop_on(work), sim.world.office
            real = stops.thrown_at(office, work), stops.lifts_at(office, work)
            assert ((stop.since, stop.until) if stop else (None, None)) == real
    stopped = sim.world.colony.state.meter.by_cause()["stopped"]
    assert sum(stop.lost for stop in sim.view.stops) == pytest.approx(stopped)


def test_a_reason_is_added_later_and_leaves_the_countdown_alone():
    sim = calm(24)
    with pytest.raises(InputError, match="no lockdown"):
        sim.apply(Explain("too soon"))
    sim.apply(Lockdown(hours=3), by="Noor")
    sim.apply(Explain("a leak"), by="Eli")
    sim.advance(1)
    (stop,) = sim.view.stops
    assert (stop.by, stop.reason, stop.until, stop.on) == ("Noor", "a leak", 3 * HOUR, False)
