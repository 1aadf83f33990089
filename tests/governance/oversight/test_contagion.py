"""Model 2's one bad instruction, and its instant quarantine."""

import pytest

from sim import Simulation
from sim.commands import Contagion, Lockdown, Quarantine, Shock
from tests.runs import DAY, HOUR, audit, calm, events

WATER = "water_handling"


def at_the_surge(**settings):
    sim = calm(240, policy="none", model=2, **settings)
    sim.apply(Contagion(WATER))
    sim.advance(6, until="surge")
    return sim


def spoilt(sim):
    return {crew.label.split()[0] for crew in sim.world.colony.state.crews if crew.spoilage}


def stop(sim, switch, ticks=DAY):
    sim.apply(switch(True))
    sim.advance(ticks=ticks)
    sim.apply(switch(False))
    sim.advance(5)
    return spoilt(sim)


def test_it_spreads_as_shallow_delegations_that_no_cap_stops_and_spoils_the_work():
    sim = at_the_surge()
    assert spoilt(sim) == {"Water"}
    sim.advance(12)
    assert len(spoilt(sim)) == 6
    assert {e.details["delegation_depth"] for e in audit(sim, "delegation_monitored")} == {1}
    assert not audit(sim, "delegation_depth_exceeded")
    assert sim.history.days[-1].values["unmet"] > 0.25


def test_the_surge_is_the_rate_of_logged_delegations_and_nothing_else():
    sim = at_the_surge()
    (surge,) = audit(sim, "surge")
    recent = [e for e in audit(sim, "delegation_monitored") if e.tick > surge.tick - 12 * HOUR]
    assert [link.id for link in surge.caused_by] == [event.id for event in recent]
    assert (len(recent), surge.details["work_type"]) == (8, WATER)

    silent = at_the_surge(contagion__hand_ons=0)
    assert spoilt(silent) and not audit(silent, "surge")
    innocent = calm(120, tasks__hand_down=1, surge__delegations=1)
    innocent.apply(Shock(WATER, 2, 9))
    assert innocent.advance(9, until="surge")


def test_a_day_of_lockdown_ends_it_and_an_hour_less_does_not():
    assert not stop(at_the_surge(), Lockdown)
    assert stop(at_the_surge(), Lockdown, DAY - HOUR)


def test_a_quarantine_ends_it_only_on_the_right_work_type_and_in_time():
    assert not stop(at_the_surge(), lambda on: Quarantine(WATER, on))
    assert stop(at_the_surge(), lambda on: Quarantine("food_processing", on))
    late = at_the_surge()
    late.advance(7)
    assert stop(late, lambda on: Quarantine(WATER, on))


def test_in_a_lockdown_the_surge_lasts_for_as_long_as_crews_still_try_to_hand_it_on():
    sim = at_the_surge()
    sim.advance(3)
    sim.apply(Lockdown())
    sim.advance(0.9)
    assert sim.world.office.state.oversight.surge.since is not None
    sim.advance(0.7)
    assert sim.world.office.state.oversight.surge.since is None


def test_only_once_work_has_resumed_is_the_first_crew_told_and_the_chain():
    sim = at_the_surge()
    crews = [crew.label for crew in sim.world.colony.state.crews if crew.spoilage]
    sim.apply(Lockdown())
    sim.advance(2)
    assert not events(sim, "contagion_over")
    sim.apply(Lockdown(False))
    sim.advance(ticks=HOUR)
    (over,) = events(sim, "contagion_over")
    chain = over.details["chain"]
    assert sorted(crew for _, crew, _ in chain) == crews
    assert chain[0][2] == ""
    for index, (_, _, giver) in enumerate(chain[1:], 1):
        assert giver in [crew for _, crew, _ in chain[:index]]


def test_a_quarantine_stops_one_work_type_and_is_journalled_and_logged():
    sim = calm(120, model=2)
    sim.apply(Shock(WATER, 3, 9))
    sim.apply(Quarantine(WATER, reason="a drill"))
    sim.apply(Quarantine(WATER))
    sim.advance(4)
    departments = sim.world.colony.departments
    assert departments[WATER].earlier.episodes == 0 < departments["env_control"].earlier.episodes
    assert departments[WATER].staff == departments[WATER].founding
    assert WATER not in {report.work_type for report in sim.history.reports}
    sim.apply(Quarantine(WATER, on=False))
    assert [entry.command.do for entry in sim.journal] == ["shock", "quarantine", "quarantine"]
    assert audit(sim, "quarantine_engaged")[0].text == "Water is in quarantine: a drill"
    assert len(audit(sim, "quarantine_lifted")) == 1


def test_an_order_waits_out_a_quarantine():
    sim = calm(120, policy="rulebook", model=2)
    sim.apply(Shock(WATER, 2, 9))
    while not sim.world.office.state.tasks:
        sim.advance(ticks=HOUR)
    (task,) = sim.world.office.state.tasks.values()
    sim.apply(Quarantine(WATER))
    sim.advance(1)
    assert (task.found, len(audit(sim, "quarantine_enforced"))) == (0, 1)
    sim.apply(Quarantine(WATER, on=False))
    sim.advance(1)
    assert task.found


@pytest.mark.parametrize("population", [24, 240])
def test_an_outbreak_and_a_quarantine_survive_a_save(population):
    sim = Simulation.new("contagion", population=population)
    assert sim.advance(15, until="surge")
    sim.apply(Quarantine(WATER))
    twin = Simulation(sim.capture())
    for each in (sim, twin):
        each.advance(4)
    assert sim.summary() == twin.summary()
