import pytest

from sim import InputError, Simulation
from sim.colony.readings import Reading
from sim.colony.work_types import WorkType
from sim.commands import Pin, Release, Shock
from sim.governance import evidence, motions
from tests.runs import calm, events

WATER, FOOD = WorkType.WATER_HANDLING, WorkType.FOOD_PROCESSING


def agenda(sim, strain_flags=0.0, queue_flags=0.0):
    office = sim.world.office
    office.colony.readings = lambda: {WATER: Reading((), strain_flags, queue_flags, 0.4, 0.0)}
    found = motions.draft_motions(office, evidence.gather(office))
    return [(motion.work_type, motion.proposal, motion.size) for motion in found]


@pytest.mark.parametrize("flag", ["strain_flags", "queue_flags"])
def test_a_raise_needs_strictly_more_than_half_the_reports(flag):
    assert agenda(calm(), **{flag: 0.5}) == []
    assert agenda(calm(), **{flag: 0.51}) == [(WATER, "raise", 1)]


def test_the_bump_is_one_worker_a_crew_even_when_both_flags_are_up():
    assert agenda(calm(240), 1.0, 1.0) == [(WATER, "raise", 4)]  # 45 workers make four crews


def test_reports_are_ignored_when_they_are_switched_off():
    assert agenda(calm(staffing__use_reports=False), 1.0, 1.0) == []


def test_a_blind_council_goes_by_the_gauge():
    sim = calm()
    sim.world.office.state.work[FOOD].shortfall = 0.6
    known = evidence.gather(sim.world.office)[FOOD]
    assert (known.reading, known.calm) == (None, False)
    assert agenda(sim) == [(FOOD, "raise", 1)]


def test_a_cut_comes_after_five_calm_days_and_stops_at_founding_staffing():
    sim = calm(240)
    sim.world.colony.move(None, WATER, 2)
    assert [agenda(sim) for _ in range(5)] == [[], [], [], [], [(WATER, "lower", 2)]]


def test_a_depleted_work_type_is_refilled_from_the_reserve():
    sim = calm(240)
    sim.world.colony.move(FOOD, None, 3)
    assert agenda(sim) == [(FOOD, "raise", 3)]


def test_a_disabled_council_leaves_staffing_frozen():
    sim = calm(council__enabled=False)
    sim.apply(Shock("water_handling", 2, 10))
    sim.advance(10)
    totals = sim.summary()["totals"]
    assert totals["reports_strain_high"] > 0 == totals["votes"] == totals["workers_moved"]


def test_a_pinned_target_is_met_at_once_and_held_until_released():
    sim = calm(120)
    sim.apply(Pin("water_handling", 15))
    sim.advance(8)
    water = sim.summary()["staffing"]["water_handling"]
    assert (water["target"], water["actual"]) == (15, 15)
    assert not [vote for vote in sim.history.votes if vote.subject == "water_handling"]
    sim.apply(Release("water_handling"))
    sim.advance(3)
    assert sim.summary()["staffing"]["water_handling"]["actual"] > 15


def test_a_pin_may_take_all_but_one_worker_of_each_other_type():
    sim = calm()
    with pytest.raises(InputError, match="43 workers at most"):
        sim.apply(Pin("water_handling", 44))
    sim.apply(Pin("water_handling", 43))
    assert [s["actual"] for s in sim.summary()["staffing"].values()] == [43, 1, 1, 1, 1, 1]


def test_two_policies_meet_the_same_shocks():
    runs = [Simulation.new(seed=4, population=24, preset=name) for name in ("stable", "aggressive")]
    runs[1].apply("fire", councillor="Ada")
    for sim in runs:
        sim.advance(60)
    first, second = ([(e.tick, e.details) for e in events(sim, "shock")] for sim in runs)
    assert first == second
    assert len(first) >= 3
    assert (first[0][1]["load"], first[0][1]["days"]) == (2.0, 3)
    assert 2 <= first[0][0] / 120_000 <= 4.05


def test_shading_keeps_the_council_from_acting_on_true_strain():
    sim = Simulation.new(
        seed=6, model=1, population=120, settings={"shocks.enabled": False, "reports.shading": 0.7}
    )
    sim.apply(Shock("water_handling", 1.8, 10))
    sim.advance(5)
    day = sim.history.days[-1].values
    assert day["strain_water_handling"] > 0.5 > 0.3 > day["reported_strain_water_handling"]
    assert not sim.history.votes
