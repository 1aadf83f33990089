import pytest

from sim import Simulation, commands
from sim.colony.work_types import WorkType
from sim.governance.oversight.outlook import outlook_of
from sim.governance.oversight.surge import recent_delegations

WATER = WorkType.WATER_HANDLING


def colony(**settings):
    quiet = {"shocks.enabled": False, "colony.work.demand_noise": 0, "reports.counting_error": 0}
    return Simulation.new("founding", seed=1, population=120, settings=quiet | settings)


def test_the_cost_of_a_day_is_the_work_that_a_day_asks_for():
    sim = colony()
    before_any_report = outlook_of(sim.world.office).lockdown_cost
    sim.advance(2.5)
    asked = sum(count.asked for count in sim.world.colony.state.meter.yesterday.values())
    assert before_any_report == pytest.approx(asked)
    assert outlook_of(sim.world.office).lockdown_cost == pytest.approx(asked, rel=0.02)


def test_the_cost_goes_by_the_reports_even_when_they_hide_a_shock():
    told = {}
    for shading in (0, 1):
        sim = colony(**{"reports.shading": shading})
        quiet = outlook_of(sim.world.office).daily_work[WATER]
        sim.apply(commands.Shock(WATER.value, 2, 10))
        sim.advance(3.5)
        told[shading] = outlook_of(sim.world.office).daily_work[WATER] / quiet
    assert told == pytest.approx({0: 2, 1: 1}, rel=0.05)


def test_a_bad_instruction_that_nobody_hands_on_is_not_seen():
    sim = colony(**{"contagion.hand_ons": 0})
    before = outlook_of(sim.world.office)
    sim.apply(commands.Contagion(WATER.value))
    digest = sim.digest()
    assert outlook_of(sim.world.office) == before
    assert sim.digest() == digest


def test_a_surge_is_traced_to_the_work_that_hands_on():
    sim = colony(**{"contagion.hand_ons": 24, "contagion.uptake": 0, "policy": "none"})
    sim.apply(commands.Contagion(WATER.value))
    sim.advance(1)
    outlook = outlook_of(sim.world.office)
    assert (outlook.surging, outlook.delegations, outlook.source) == (True, 12, WATER)
    assert {each.work_type for each in recent_delegations(sim.world.office)} == {WATER}


def test_an_order_that_is_tried_again_and_again_is_looping_until_a_lockdown_holds_it():
    stubborn = {"tasks.base_refusal": 1, "colony.reserve": 0, "system_caps.max_loops_per_task": 99}
    sim = colony(**stubborn)
    sim.apply(commands.Shock(WATER.value, 2, 10))
    while not any(task.loops > 2 and task.under_way for task in sim.world.office.orders(WATER)):
        sim.advance(0.05)
        assert sim.day < 10
    assert WATER in [sim.view.tasks[key].work_type for key in sim.view.outlook.looping]
    sim.apply(commands.Lockdown(True))
    sim.advance(2)
    assert outlook_of(sim.world.office).looping == ()
