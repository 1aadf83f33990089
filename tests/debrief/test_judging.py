"""What a debrief makes of a run: its decisions, their worth, and its grade."""

import attrs
import pytest

from dosadi_tui.text.spans import plain
from dosadi_tui.worker.frames.lockdown import lockdown
from sim import InputError, Simulation
from sim.commands import Contagion, Dismiss, Inspect, Lockdown, Praise, Quarantine, Shock
from sim.debrief import judging
from sim.debrief.judging import debrief, worth_of
from sim.debrief.replaying import Replay
from sim.debrief.report import Alternative, Debrief, Decision, SurgeAnswer
from sim.debrief.sources import PlayedRun
from sim.debrief.wording import evidence
from sim.storage.start import StartOptions
from tests.runs import DAY, calm
from tests.worker.support import over_the_wire

WATER, FOOD = "water_handling", "food_processing"
QUIET = {"contagion__calm_gap_days": 0, "tasks__runaway": 0, "reports__liars": 0}


@pytest.fixture(autouse=True)
def few_futures(monkeypatch):
    monkeypatch.setattr(judging, "MOST_FUTURES", 3)


def judged(sim, going=False, **options):
    return debrief(PlayedRun.of(sim, going), **options)[0]


def outbreak(harmful=True, overseer="none"):
    """At the surge of a wide instruction."""
    sim = calm(48, colony__crew_size=4, **QUIET)
    sim.overseer = overseer
    sim.advance(1.5)
    sim.apply(Contagion(WATER, harmful, wide=True))
    sim.advance(2, until="surge")
    return sim


def test_an_interval_is_students_and_under_a_worker_day_is_never_clear():
    # The mean is 20 and its error 10 / √3. With two degrees of freedom, t is 4.303.
    assert attrs.astuple(worth_of([10, 20, 30])) == (20, -5, 45, 3)
    assert worth_of([-19, -20, -21]).clear
    assert not worth_of([-0.3, -0.3, -0.3]).clear


def test_a_needless_lockdown_is_a_clear_cost_and_one_of_a_minute_is_nothing():
    sim = calm(24, **QUIET)
    for length in (80, DAY):
        sim.advance(1.25)
        sim.apply(Lockdown(), by="ada")
        sim.advance(ticks=length)
        sim.apply(Lockdown(False), by="ada")
    sim.advance(2)
    found = judged(sim)
    day, minute = found.decisions
    assert (day.what, day.by, day.done, day.best) == ("lockdown", "ada", "Lockdown for 24 h", None)
    assert day.worth.clear
    assert -24 < day.worth.mean < -5  # All that 24 people do in a day, less what they catch up.
    assert not minute.worth.clear
    assert found.grade is None
    assert "what was done cost" in found.sentence
    assert found.unmet_percent == sim.summary()["unmet_percent"]
    assert sum(found.unmet_by_cause.values()) == pytest.approx(found.unmet_percent, abs=1e-3)


def test_a_lockdown_of_a_harmful_surge_is_a_clear_gain_and_the_best_answer(monkeypatch):
    monkeypatch.undo()
    sim = outbreak()
    sim.apply(Lockdown(hours=13))
    sim.advance(1)
    digest, found = sim.digest(), judged(sim)
    (decision,) = over_the_wire(found, Debrief).decisions
    assert (decision.what, decision.verdict) == ("surge", "a clear gain")
    assert decision.best is SurgeAnswer.LOCKDOWN
    assert decision.truth.startswith("A harmful, wide instruction from Water")
    assert sim.digest() == digest


def test_what_was_seen_is_what_the_screen_counted_without_the_councils_delegations():
    sim = Simulation.new("shift", seed=7)
    assert evidence(sim).startswith("No surge: no hand-offs in 12 hours. ")
    assert sim.advance(4, until="surge")
    assert sim.situation().delegations > 3
    assert plain(lockdown(sim.view).outlook).startswith("3 hand-offs in 12 h · all from Climate")
    assert evidence(sim).startswith("3 hand-offs in 12 hours, in Climate. ")


def test_inspecting_a_harmless_surge_and_letting_it_be_is_right():
    sim = outbreak(harmful=False)
    sim.apply(Inspect("Water 1"))
    sim.advance(1)
    (decision,) = judged(sim).decisions
    dear = attrs.evolve(decision, worth=worth_of([-5, -5, -5]))
    assert (dear.worth.clear, dear.effect, dear.verdict) == (True, "unclear", "rightly left alone")


def test_a_late_quarantine_is_not_told_that_a_quarantine_would_have_helped():
    prompt = Alternative(SurgeAnswer.QUARANTINE, "", worth_of([17, 18, 19]))
    late = Decision(0, "surge", "", "", "", "", "", worth_of([-9, 6, 21]), (prompt,), prompt.remedy)
    assert late.verdict == "a quarantine at once was better"


@pytest.mark.parametrize(("overseer", "grade"), [("none", 0), ("oracle", 100)])
def test_the_two_ends_of_the_scale(overseer, grade, monkeypatch):
    monkeypatch.setattr(judging._Judge, "trials", lambda _: {})
    sim = outbreak(overseer=overseer)
    sim.apply(Praise("Ada"))  # It is no oversight, so it happens on all sides.
    sim.advance(7)
    assert judged(sim).grade == grade


def test_commands_are_gathered_into_decisions():
    sim = calm(48, colony__crew_size=4, **QUIET)
    for days, commands in (
        (0.25, [Quarantine(WATER), Quarantine(FOOD, hours=2), Inspect("Food 1")]),
        (1.25, [Lockdown(hours=1)]),
        (0.25, [Quarantine(WATER, False), Dismiss("Food 1")]),
        (0.25, [Contagion(WATER, harmful=False, wide=True)]),
    ):
        sim.advance(days)
        for command in commands:
            sim.apply(command)
    assert sim.advance(2, until="surge")
    sim.apply(Inspect("Water 1"))
    sim.apply(Lockdown())
    sim.advance(0.25)
    moments = Replay(PlayedRun.of(sim), lambda _: None).moments
    assert [(each.what, [e.command.do for e in each.entries]) for each in moments] == [
        ("quarantine", ["quarantine"] * 3),
        ("lockdown", ["lockdown"]),
        ("dismissal", ["dismiss"]),
        ("surge", ["inspect", "lockdown", "lockdown"]),
    ]
    assert [each.command for each in moments[1].earlier_lifts] == [Quarantine(WATER, False)]


@pytest.mark.parametrize("days", [0, 2.5])
def test_a_run_that_is_going_tells_nothing_of_an_open_surge(days):
    harmful, harmless = outbreak(True), outbreak(False)
    for sim in (harmful, harmless):
        sim.advance(days)
    found = judged(harmful, going=True)
    assert found == judged(harmless, going=True)
    assert found.until == DAY
    assert {(each.worth, each.truth, each.best) for each in found.decisions} == {(None, "", None)}


def test_the_users_code_is_used_if_it_is_named_and_else_has_a_stand_in(tmp_path):
    (file := tmp_path / "lazy.py").write_text("def lazy(briefing): return {'water_handling': 1}")
    sim = Simulation.new(seed=1, population=24, policy=f"{file}:lazy")
    sim.advance(4)
    stood_in, own = judged(sim), judged(sim, flags=StartOptions(policy=f"{file}:lazy"))
    assert "formula stands in for lazy.py:lazy" in stood_in.notes[0]
    assert stood_in.graded_percent == stood_in.untouched_percent != stood_in.unmet_percent
    assert ["stand-in" in each.sentence for each in (stood_in, own)] == [True, False]
    assert (own.notes, own.graded_percent) == ((), stood_in.unmet_percent)
    with pytest.raises(InputError, match=r"did not govern this run\. It had lazy\.py:lazy"):
        judged(sim, flags=StartOptions(policy="other.py:f"))


@pytest.mark.parametrize("model", [1, 2])
def test_an_older_model_says_what_it_cannot_tell(model):
    sim = Simulation.new(seed=1, population=24, model=model)
    sim.apply(Lockdown(hours=24))
    sim.advance(2)
    found = judged(sim)
    assert f"Model {model} has no" in found.notes[0]
    assert (found.oracle_percent is None) == (model == 1)
    assert found.decisions[0].worth.mean < 0


def test_a_surge_is_named_by_crews_hand_offs_and_a_crew_by_its_label():
    sim = calm(48, colony__crew_size=4, surge__delegations=3, tasks__hand_down=1, **QUIET)
    sim.apply(Dismiss("crew:water_handling:1"))
    sim.apply(Shock(WATER, 2, 5))
    sim.advance(1.3)
    sim.apply(Contagion(FOOD, wide=False))
    assert sim.advance(1, until="surge")
    assert sim.view.outlook.source == WATER  # The council has handed its order down.
    titles = [each.title for each in Replay(PlayedRun.of(sim, False), lambda _: None).moments]
    assert titles == ["A dismissal in Water 1", "A surge from Food"]
