"""Model 3's instructions, and the inspections that tell the harmful from the harmless."""

import statistics

import pytest

from sim import InputError, Simulation
from sim.commands import Audit, Contagion, Inspect, Lockdown, Quarantine, Reseed
from sim.live.replay import verify
from tests.runs import HOUR, audit, calm, events

WATER = "water_handling"


def with_instruction(seed=1, harmful=True, wide=False, **settings):
    """Twenty small crews, as many as the default colony has, and nobody to move them."""
    rules = {"colony__crew_size": 3, "policy": "none", "contagion__calm_gap_days": 0}
    sim = calm(60, seed, model=3, **rules | settings)
    sim.apply(Contagion(WATER, harmful, wide))
    return sim


def truth(sim):
    return sim.world.office.state.oversight.instructions[0]


def unmet(sim):
    return sim.world.colony.state.meter.total.unmet


@pytest.mark.parametrize("wide", [False, True])
def test_nothing_tells_harmful_from_harmless_until_spoilt_work_comes_back(wide):
    harmless, harmful = (with_instruction(harmful=each, wide=wide) for each in (False, True))
    for _ in range(36):
        for sim in (harmless, harmful):
            sim.advance(ticks=HOUR)
        assert harmless.situation() == harmful.situation()
    told = [[r for r in sim.history.records() if r.tick] for sim in (harmless, harmful)]
    assert told[0] == told[1]
    assert audit(harmful, "surge")
    for sim in (harmless, harmful):
        sim.advance(6)
    assert unmet(harmful) > unmet(harmless) + 0.01
    totals = [sim.summary()["totals"] for sim in (harmless, harmful)]
    assert [each["surges"] - each["surges_harmless"] > 0 for each in totals] == [False, True]


def test_a_local_one_stays_in_its_work_type_for_a_day_and_a_wide_one_does_not():
    local, wide = with_instruction(), with_instruction(wide=True)
    for sim in (local, wide):
        sim.advance(1)
    assert {each.to_work_type for each in local.situation().handoffs} == {WATER}
    assert len({each.to_work_type for each in wide.situation().handoffs}) > 3


def test_the_truth_comes_out_once_it_is_gone_and_leads_to_the_surge_and_the_findings():
    sim = with_instruction(contagion__spoilage=0.5, contagion__habit_days=2)
    sim.advance(3, until="surge")
    sim.apply(Inspect(sim.situation().handoffs[-1].crew))
    sim.advance(7)
    [traced] = events(sim, "instruction_over")
    [surge], [finding] = audit(sim, "surge"), events(sim, "inspection_finding")
    assert {surge.id, finding.id} <= {link.id for link in traced.caused_by}
    assert (traced.harmful, traced.wide) == (True, False)
    assert traced.forgotten == {"at work": traced.crews}
    # Each crew of two or three loses half its work, for one to three days.
    assert 2 * 0.5 * 1 <= traced.work_spoilt / traced.crews <= 3 * 0.5 * 3
    [kept] = sim.world.office.state.oversight.surge_truths
    assert (kept.record.id, kept.harmful, kept.origin.crew) == (surge.id, True, traced.chain[0][1])
    assert kept.ended == audit(sim, "surge_ended")[0].tick


@pytest.mark.parametrize(("lockdown", "mean_hours"), [(True, 6.5), (False, 21)])
def test_crews_forget_by_degrees_in_the_mean_time_that_is_set(lockdown, mean_hours):
    hours = []
    for seed in range(3):
        sim = with_instruction(seed, wide=True, contagion__quarantine_delay_hours=0)
        sim.advance(1)
        sim.apply("set", key="contagion.uptake", value=0)
        for work in sim.situation().briefing.work:
            sim.apply(Lockdown() if lockdown else Quarantine(work))
        instruction, hour = truth(sim), 0
        while had := len(instruction.habits):
            sim.advance(ticks=HOUR)
            hour += 1
            hours += [hour] * (had - len(instruction.habits))
    assert statistics.mean(hours) == pytest.approx(mean_hours, rel=0.2)
    assert min(hours) > mean_hours / 2
    assert len(set(hours)) > 5


def test_work_undoes_a_brief_stop_and_a_crew_that_forgot_is_done_with_it():
    sim = with_instruction(wide=True)
    sim.advance(ticks=12 * HOUR)
    had = set(truth(sim).habits)
    for _ in range(3):
        sim.apply(Lockdown(hours=3))
        sim.advance(ticks=4 * HOUR)
    assert had <= truth(sim).habits.keys()
    sim.apply(Lockdown(hours=7))
    sim.advance(ticks=7 * HOUR)
    forgot = truth(sim).reached - truth(sim).habits.keys()
    sim.advance(1)
    assert forgot
    assert not forgot & truth(sim).habits.keys()


@pytest.mark.parametrize("leak", [0, 1])
def test_a_quarantine_leaks_as_far_as_it_is_set_to(leak):
    rules = {"contagion__quarantine_leak": leak, "contagion__quarantine_delay_hours": 0}
    sim = with_instruction(wide=True, **rules)
    sim.apply(Quarantine(WATER))
    sim.advance(ticks=12 * HOUR)
    assert bool(truth(sim).leaks) == (len(truth(sim).reached) > 1) == bool(leak)


def test_what_is_done_elsewhere_does_not_change_its_luck_but_a_new_seed_does():
    def handoffs(command):
        sim = with_instruction()
        sim.advance(ticks=2 * HOUR)
        sim.apply(command)
        sim.advance(ticks=20 * HOUR)
        assert truth(sim).harmful
        return sim.situation().handoffs

    assert handoffs(Quarantine("food")) == handoffs(Inspect("Water 1")) != handoffs(Reseed(9))


def test_a_run_goes_on_from_a_save_in_the_middle_of_a_surge_as_if_never_stopped(tmp_path):
    sim = with_instruction(wide=True, reports__liars=0.5, policy="council")
    sim.advance(2)
    for command in (Inspect("Food 1"), Audit("Water 1"), Quarantine(WATER, hours=9)):
        sim.apply(command)
    sim.save(tmp_path / "surge.toml")
    loaded = Simulation.load(tmp_path / "surge.toml")
    assert loaded.situation() == sim.situation()
    for each in (sim, loaded):
        each.advance(4)
    assert loaded.digest() == sim.digest()
    assert verify(loaded.capture()).matches


def test_inspections_are_wrong_either_way_about_as_often_as_is_set():
    sim = with_instruction(wide=True, audits__checks_per_day=1000, audits__crew_hours=0)
    sim.advance(1)
    found = {True: [], False: []}
    for _ in range(60):
        crews = {crew.label: crew.id in truth(sim).habits for crew in sim.world.colony.state.crews}
        for crew in crews:
            sim.apply(Inspect(crew))
        sim.advance(ticks=3 * HOUR)
        for each in sim.situation().inspections[-len(crews) :]:
            found[crews[each.crew]].append(each.spoilt)
    assert statistics.mean(found[True]) == pytest.approx(0.85, abs=0.05)
    assert statistics.mean(found[False]) == pytest.approx(0.1, abs=0.05)


def test_an_inspection_takes_two_hours_and_three_of_the_crews():
    sim = with_instruction(inspections__accuses=0)
    food = sim.world.colony.departments["food_processing"]
    before = food.backlog
    sim.apply(Inspect("food 1"))
    assert food.backlog - before == pytest.approx(len(food.crews[0].members) * 3 / 24)
    with pytest.raises(InputError, match="being inspected already"):
        sim.apply(Inspect("Food 1"))
    sim.advance(ticks=2 * HOUR - 1)
    assert (sim.situation().inspecting, sim.situation().inspections) == (("Food 1",), ())
    sim.advance(ticks=1)
    [finding] = sim.situation().inspections
    assert (finding.hours_ago, finding.crew, finding.spoilt) == (0, "Food 1", False)


def test_audits_and_inspections_share_an_allowance_that_renews_at_midnight():
    sim = with_instruction(audits__checks_per_day=2)
    sim.advance(1.5)
    sim.apply(Audit("Water 1"))
    sim.apply(Inspect("Water 2"))
    digest = sim.digest()
    for check in (Audit, Inspect):
        with pytest.raises(InputError, match="allowance of 2 checks is spent"):
            sim.apply(check("Food 1"))
    assert (sim.digest(), sim.situation().checks_left) == (digest, 0)
    sim.advance(0.5)
    assert sim.situation().checks_left == 2
    assert sim.summary()["totals"]["inspections"] == 1


@pytest.mark.parametrize("command", [Inspect("Water 1"), Contagion(WATER, wide=True)])
def test_model_2_refuses_what_it_lacks(command):
    with pytest.raises(InputError, match="under model 3"):
        calm(model=2).apply(command)
