"""At 240 colonists: Water 45, Food 54, Climate 36, Suits 32, Stores 32, Scouts 27, reserve 14."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.commands import Pin, Quarantine
from sim.governance.judgement.state import Transfer
from sim.governance.judgement.transfers import Staffing, StaffingView
from tests.runs import calm

WATER, FOOD = WorkType.WATER_HANDLING, WorkType.FOOD_PROCESSING


def appraise(sim, **hands):
    staff = {work.value: each.staff for work, each in sim.world.colony.departments.items()}
    return StaffingView(Staffing(sim.world.office), staff | hands)


def test_with_the_hands_that_it_needs_nothing_is_worth_moving():
    assert appraise(calm(240)).best() is None


def test_a_small_gap_is_not_worth_the_price():
    assert appraise(calm(240), water_handling=50).best() is None  # 10% short, at a price of 11%


def test_workers_come_from_the_reserve_until_the_gap_is_down_to_the_price():
    view = appraise(calm(240), water_handling=60)
    assert view.best() == Transfer(None, WATER, 8)  # 60 × (1 − 0.11) = 53.4
    # (15² − 7²) / (2 × 60), less 8 × 0.11 for the workers and 0.24 for the order.
    assert view.gain(view.best()) == pytest.approx(176 / 120 - 0.88 - 0.24)


def test_a_plan_goes_on_to_the_donor_that_can_best_bear_it():
    plan = appraise(calm(240), water_handling=120, food_processing=30).plan(2)
    assert set(plan) == {Transfer(None, WATER, 14), Transfer(FOOD, WATER, 54 - 41)}


def test_the_worse_a_shortage_the_more_a_worker_is_worth_there():
    sim = calm(240)
    gains = [appraise(sim, water_handling=n).gain(Transfer(None, WATER, 5)) for n in (60, 90, 900)]
    assert gains == sorted(gains)


def test_undoing_a_recent_transfer_costs_more_until_it_has_cooled():
    sim = calm(240, policy="none", staffing__cooling_days=3)
    sim.world.office.state.judgement.last_taken[WATER] = 0
    assert appraise(sim, water_handling=60).best() is None
    sim.advance(3)
    assert appraise(sim, water_handling=60).best()


@pytest.mark.parametrize("command", [Pin("water_handling", 45), Quarantine("water_handling")])
def test_a_pinned_or_quarantined_work_type_neither_gets_nor_gives(command):
    sim = calm(240, contagion__quarantine_delay_hours=0)
    sim.apply(command)
    for hands in (1, 200):
        plan = appraise(sim, water_handling=hands, food_processing=150).plan(6)
        assert plan and all(WATER not in (each.source, each.goal) for each in plan)


@settings(max_examples=40)
@given(st.lists(st.floats(0, 500), min_size=6, max_size=6))
def test_no_estimate_plans_below_a_floor_or_beyond_the_reserve(hands):
    sim = calm(48)
    departments = sim.world.colony.departments
    staff = {work: each.staff for work, each in departments.items()}
    staff[None] = len(sim.world.colony.state.reserve)
    need = dict(zip(WORK_TYPES, hands, strict=True))
    for transfer in StaffingView(Staffing(sim.world.office), need).plan(6):
        staff[transfer.source] -= transfer.count
        staff[transfer.goal] += transfer.count
    assert staff[None] >= 0
    assert all(staff[work] >= 0.75 * each.founding for work, each in departments.items())
