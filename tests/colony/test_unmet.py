import pytest

from sim import Simulation
from sim.colony.unmet import STOPS_KEPT, WorkCount
from sim.colony.work_types import WORK_NAMES
from sim.commands import Contagion, Inspect, Lockdown, Pin, Quarantine, Shock
from tests.runs import HOUR, calm

MODELS = pytest.mark.parametrize("model", [1, 2])


@MODELS
def test_with_no_work_done_all_but_the_standing_backlog_lapses(model):
    sim = calm(model=model, colony__work__demand_noise=0)
    sim.apply(Lockdown())
    sim.advance(20)
    kept = 0.75 ** (1 / 24)
    hours = 20 * 24 + 1
    backlog = (1 - kept**hours) / (1 - kept)  # in hours of demand
    assert sim.summary()["unmet_percent"] == pytest.approx(100 * (1 - backlog / hours), abs=1e-3)
    assert sim.history.days[-1].values["unmet"] == pytest.approx(1, abs=0.01)


@MODELS
def test_ruining_a_work_type_does_not_look_like_success(model):
    def unmet(*commands):
        sim = Simulation.new("drought", population=96, model=model)
        for command in commands:
            sim.apply(command)
        sim.advance(20)
        return sim.summary()["unmet_percent"]

    assert unmet(Pin("water_handling", 1)) > 2 * unmet()


@MODELS
def test_the_baselines_come_in_order(model):
    def unmet(policy):
        sim = Simulation.new("drought", population=120, model=model, policy=policy)
        sim.advance(20)
        assert not sim.history.votes
        return sim.summary()["unmet_percent"], sim.summary()["totals"]["workers_moved"]

    (none, moved), (rulebook, _), (oracle, _) = map(unmet, ("none", "rulebook", "oracle"))
    assert moved == 0
    assert none > rulebook > oracle


def test_the_oracle_staffs_in_proportion_to_true_demand_within_the_hour():
    sim = calm(240, policy="oracle")
    sim.apply(Shock("water_handling", 2, 5))
    sim.advance(ticks=5_000)
    departments = sim.world.colony.departments
    demand = {work: departments[work].founding for work in WORK_NAMES}
    demand["water_handling"] *= 2
    for work in WORK_NAMES:
        assert abs(departments[work].staff - 240 * demand[work] / sum(demand.values())) < 1


def test_a_breakpoint_can_watch_it():
    sim = calm(policy="none")
    sim.apply(Shock("food_processing", 3, 20))
    assert sim.advance(10, until="unmet_food_processing > 0.3 and unmet > 0.1")
    assert sim.history.days[-1].values["unmet_food_processing"] > 0.3


def test_a_drought_with_no_council_is_felt():
    sim = Simulation.new("drought", population=96, policy="none")
    sim.advance(30)
    before, after = sim.history.days[1].values, sim.history.days[-1].values
    assert after["stress"] - before["stress"] >= 0.15
    assert before["morale"] - after["morale"] >= 0.15


def test_even_with_no_council_a_colony_recovers_from_a_long_lockdown():
    sim = calm(120, policy="none")
    sim.apply(Lockdown())
    sim.advance(40)
    sim.apply(Lockdown(False))
    sim.advance(60)
    day = sim.history.days[-1].values
    assert day["unmet"] < 0.02 and day["stress"] < 0.05


def causes_after(*commands, days=15, **settings):
    sim = calm(96, policy="none", contagion__calm_gap_days=0, model=3, **settings)
    for command in commands:
        sim.apply(command)
    sim.advance(days)
    summary = sim.summary()
    assert sum(summary["unmet_by_cause"].values()) == pytest.approx(summary["unmet_percent"])
    return summary["unmet_percent"], summary["unmet_by_cause"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (Lockdown(hours=24), "stopped"),
        (Quarantine("water_handling", hours=60), "stopped"),
        (Contagion("water_handling"), "spoilt"),
        (Shock("water_handling", 2, 10), "short_staffed"),
    ],
)
def test_in_a_calm_colony_the_one_thing_that_happened_gets_the_blame(command, cause):
    whole, parts = causes_after(command)
    assert parts.pop(cause) > 0.9 * whole > 0.5
    assert not any(part for name, part in parts.items() if name != "short_staffed")


def test_a_lockdown_in_a_shock_is_blamed_for_about_what_it_adds():
    shock = Shock("water_handling", 1.8, 10)
    (without, _), (whole, parts) = causes_after(shock), causes_after(shock, Lockdown(hours=48))
    assert parts["stopped"] == pytest.approx(whole - without, rel=0.25)


def test_a_check_is_blamed_for_no_more_than_the_hours_that_it_takes():
    _, parts = causes_after(Shock("water_handling", 2, 15), Inspect("Water 1"))
    assert 0 < parts["checks"] < 100 * (12 * 3 / 24) / (15 * 90 * 0.82)


@pytest.mark.parametrize("model", [1, 2, 3])
def test_what_lapses_after_a_lockdown_is_still_its_own_and_survives_a_save(model, tmp_path):
    sim = calm(model=model)
    sim.apply(Lockdown(hours=72))
    sim.advance(3)
    sim.save(tmp_path / "lifted.toml")
    loaded = Simulation.load(tmp_path / "lifted.toml")
    for run in (sim, loaded):
        run.advance(2)
    assert loaded.summary() == sim.summary()
    day = sim.history.days[-1].values
    assert day["unmet"] >= day["stopped"] > 0.9 * day["unmet"] > 0.1


def test_the_accounts_of_old_stops_are_joined_and_nothing_is_lost():
    sim = calm(24, policy="none")
    for _ in range(STOPS_KEPT + 20):
        sim.apply(Lockdown(hours=2))
        sim.advance(ticks=3 * HOUR)
    summary = sim.summary()
    assert len(sim.world.colony.state.meter.lapsed) <= STOPS_KEPT + 10
    assert summary["unmet_by_cause"]["stopped"] > 0.9 * summary["unmet_percent"]


def test_a_day_that_sees_old_work_lapse_is_at_most_wholly_unmet():
    assert [WorkCount(10, lapsed).unmet for lapsed in (5, 10, 12)] == [0.5, 1, 1]
