"""Stops that lift themselves, and quarantines that take time."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import InputError, Simulation
from sim.commands import Lockdown, Quarantine, to_table
from sim.live.replay import verify
from tests.runs import HOUR, audit, calm

WATER = "water_handling"


def is_on(sim, stop):
    return sim.world.lockdown if stop["do"] == "lockdown" else WATER in sim.situation().quarantined


LOCKDOWN, QUARANTINE = {"do": "lockdown"}, {"do": "quarantine", "work_type": WATER}
every_stop = pytest.mark.parametrize(
    ("model", "stop"),
    [(1, LOCKDOWN), (2, LOCKDOWN), (3, LOCKDOWN), (2, QUARANTINE), (3, QUARANTINE)],
)


@every_stop
def test_a_timed_stop_lifts_itself_on_the_tick_also_after_a_save(model, stop, tmp_path):
    sim = calm(24, model=model)
    sim.advance(ticks=123)
    sim.apply(stop | {"hours": 6.5})
    sim.save(tmp_path / "timed.toml")
    sim = Simulation.load(tmp_path / "timed.toml")
    sim.advance(ticks=int(6.5 * HOUR) - 1)
    assert is_on(sim, stop)
    assert sim.switches_on()
    assert not sim.switches_staying_on()
    sim.advance(ticks=1)
    assert not is_on(sim, stop)
    assert not sim.switches_on()
    assert "its hours are up" in audit(sim, f"{stop['do']}_lifted")[0].text
    assert verify(sim.capture()).matches


@every_stop
@pytest.mark.parametrize(
    ("first", "second", "ends_at"),
    [(5, None, None), (None, 5, None), (9, 2, 9), (5, 7, 8)],
)
def test_a_second_throw_never_shortens_a_stop(model, stop, first, second, ends_at):
    sim = calm(24, model=model)
    sim.apply(stop | {"hours": first})
    sim.advance(ticks=HOUR)
    sim.apply(stop | {"hours": second})
    sim.advance(ticks=((ends_at or 20) - 1) * HOUR - 1)
    assert is_on(sim, stop)
    sim.advance(ticks=1)
    assert is_on(sim, stop) == (ends_at is None)


def test_a_lift_takes_its_countdown_with_it():
    sim = calm(24)
    for command in (Lockdown(hours=2), Lockdown(False), Lockdown(reason="again")):
        sim.apply(command)
    sim.advance(ticks=3 * HOUR)
    assert sim.view.stop_on(None).reason == "again"


def test_a_timeline_does_not_cut_a_persons_hours_short():
    sim = calm(24, timeline=[{"tick": HOUR, "do": "lockdown", "on": False}])
    sim.apply(Lockdown(hours=3))
    sim.advance(ticks=2 * HOUR)
    assert sim.world.lockdown


@pytest.mark.parametrize("fields", [{"hours": 0}, {"hours": -1}, {"hours": 2, "on": False}])
def test_hours_that_mean_nothing_are_refused(fields):
    with pytest.raises(InputError, match="hours"):
        calm(24).apply("lockdown", **fields)


def test_a_plain_stop_is_written_as_it_always_was():
    assert to_table(Lockdown()) == {"do": "lockdown", "on": True}


def test_a_quarantine_of_model_3_stops_work_only_after_its_delay():
    sim = calm(model=3)
    sim.apply(Quarantine(WATER, hours=10))
    [stop] = sim.situation().stops
    assert (stop.work_type, stop.starts_in, stop.hours_left) == (WATER, 4, 10)
    department = sim.world.colony.departments[WATER]
    sim.advance(ticks=4 * HOUR - 1)
    assert not department.quarantined
    sim.advance(ticks=1)
    assert department.quarantined


def test_a_quarantine_that_is_lifted_in_its_delay_never_comes():
    sim = calm(model=3)
    sim.apply(Quarantine(WATER))
    sim.apply(Quarantine(WATER, False))
    sim.advance(ticks=5 * HOUR)
    assert not sim.world.colony.departments[WATER].quarantined


_STEPS = st.tuples(
    st.sampled_from([LOCKDOWN, QUARANTINE]),
    st.sampled_from([{}, {"on": False}, {"hours": 1}, {"hours": 3}]),
    st.integers(0, 3),
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(_STEPS, max_size=4), st.lists(_STEPS, max_size=6))
def test_the_journal_and_the_world_agree_on_what_is_stopped(scripted, by_hand):
    timeline = [stop | how | {"tick": 2 * hour * HOUR} for stop, how, hour in scripted]
    sim = calm(24, model=3, timeline=timeline)
    for stop, how, hours in by_hand:
        sim.apply(stop | how)
        sim.advance(ticks=hours * HOUR)
        stopped = {each.work_type or "lockdown" for each in sim.situation().stops}
        assert sim.switches_on() == stopped
    assert verify(sim.capture()).matches
