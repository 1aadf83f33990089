"""What the Lockdown pane and its page say, from a surge through a stop to the recovery."""

import re
from pathlib import Path

import pytest

from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import plain
from dosadi_tui.worker.frames.feeds import Feeds
from dosadi_tui.worker.frames.headline import headline
from dosadi_tui.worker.frames.lockdown import findings, lockdown
from dosadi_tui.worker.frames.surge import evidence_in
from dosadi_tui.worker.pages import page_for
from dosadi_tui.worker.pauses import cause_of_pause
from sim import Simulation
from sim.commands import Audit, Contagion, Explain, Halt, Inspect, Lockdown, Quarantine, Shock
from sim.policy.overseers import LOCKDOWN_HOURS, QUARANTINE_HOURS
from tests.runs import HOUR, calm

FOOD = "food_processing"


def at_a_surge(model=3, **instruction):
    sim = calm(120, model=model, policy="none", contagion__hand_ons=24)
    sim.apply(Contagion(FOOD, **instruction))
    assert sim.advance(2, until="surge")
    return sim


def page(sim, link=None):
    entries = page_for(sim.view, link or Link("lockdown", "")).entries
    return "\n".join(" ".join(plain(each.text).split()) for each in entries)


def test_a_surge_has_the_same_evidence_and_prices_be_it_harmful_or_not():
    harmful, harmless = at_a_surge(harmful=True), at_a_surge(harmful=False)
    row = lockdown(harmful.view)
    assert (row, page(harmful)) == (lockdown(harmless.view), page(harmless))
    assert re.match(r"\d+ hand-offs in 12 h · all from Food", plain(row.outlook))
    assert list(dict(row.prices)) == ["Wait a day", "Inspect", "Quarantine Food", "Lockdown"]


def test_the_price_of_a_lockdown_is_the_backlog_that_it_builds_up():
    sim = at_a_surge(harmful=False)
    hours, price = map(int, re.findall(r"\d+", dict(lockdown(sim.view).prices)["Lockdown"]))
    sim.apply(Lockdown(hours=hours))
    sim.advance(ticks=hours * HOUR)
    (stop,) = sim.view.stops
    assert stop.lost + stop.behind == pytest.approx(price, rel=0.25)


def test_findings_and_the_checks_left_are_shown_until_a_stop_answers_them():
    sim = at_a_surge()
    sim.apply("set", key="inspections.finds", value=1)
    allowance = sim.view.activity.checks_left
    sim.apply(Inspect(sim.situation().handoffs[0].crew))
    assert plain(lockdown(sim.view).findings).endswith("under way")
    sim.advance(ticks=3 * HOUR)
    row = lockdown(sim.view)
    assert re.fullmatch(r"Checked: Food \d spoilt", plain(row.findings))
    assert f"{allowance - 1} checks left" in dict(row.prices)["Inspect"]
    sim.apply(Lockdown(hours=1))
    assert lockdown(sim.view).findings == ()
    for hours, words in ((2, "since the stop"), (24, "in a day")):
        sim.advance(ticks=hours * HOUR)
        assert plain(findings(sim.view, evidence_in(sim.view))) == f"No crew checked {words}"


def test_an_audit_is_no_check_of_a_surge_and_leaves_its_crew_to_be_inspected():
    sim = calm(120, policy="none", contagion__hand_ons=24)
    sim.advance(2)  # An audit needs a report.
    sim.apply(Contagion(FOOD))
    assert sim.advance(2, until="surge")
    first = lockdown(sim.view).remedies[0]
    sim.apply(Audit(first.command.crew))
    row = lockdown(sim.view)
    assert (plain(row.findings), row.remedies[0]) == ("No crew checked", first)
    sim.apply(first.command)
    assert plain(lockdown(sim.view).findings).count("under way") == 1


@pytest.mark.parametrize("model", [2, 3])
def test_in_a_lockdown_it_says_one_thing_and_after_the_cure_it_suggests_nothing(model):
    sim = at_a_surge(model)
    usual = sim.view.usual_stop_hours(lockdown=True)
    sim.apply(Lockdown(hours=usual + 4))
    for hour in range(usual + 30):
        row = lockdown(sim.view)
        words = plain(row.outlook)
        assert (row.prices, row.surging, "goes on" in words) == ((), False, False)
        assert row.countdown == (f"lifts in {usual + 4 - hour} h" if hour < usual + 4 else "")
        assert words.startswith(f"{hour} of the {usual} h") == (hour < usual)
        sim.advance(ticks=HOUR)


def test_hand_offs_from_outside_a_quarantine_call_for_another_answer():
    sim = at_a_surge(wide=True)
    sim.advance(ticks=12 * HOUR)
    sim.apply(Quarantine(FOOD, hours=30))
    assert lockdown(sim.view).quarantine_countdown == "begins in 4 h"
    sim.advance(ticks=6 * HOUR)
    row = lockdown(sim.view)
    assert (row.surging, row.quarantine_countdown) == (True, "lifts in 24 h")
    assert "Food" not in plain(row.outlook) + " ".join(dict(row.prices))


def test_a_quarantine_that_ends_before_it_would_begin_promises_no_beginning():
    sim = calm(96, policy="none")
    sim.apply(Quarantine(FOOD, hours=2))
    assert lockdown(sim.view).quarantine_countdown == "lifts in 2 h"


def test_the_page_tells_who_why_the_cost_what_is_held_and_then_the_recovery():
    sim = calm(96, policy="none")
    assert page(sim).startswith("Work has never been stopped")
    sim.advance(1)
    sim.apply(Quarantine(FOOD, reason="a drill", hours=6), by="Eli")
    sim.advance(1)
    sim.apply(Lockdown(), by="Noor")
    sim.advance(3)
    assert page(sim).startswith("Noor has stopped all work for 3 days, and gave no reason")
    sim.apply(Explain("a leak"))
    text = page(sim)
    assert text.startswith("Noor has stopped all work for 3 days: a leak")
    assert f"Lost so far {sim.view.stops[-1].lost:.0f} worker-days" in text
    assert re.search(r"^Holds \d+ workers", text, re.M)
    assert re.search(r"^d1 00:00 Food 6 hours \d+ Eli a drill$", text, re.M)
    earlier = page(sim, Link("lockdown", FOOD, sim.view.stops[0].since))
    assert earlier.startswith("Eli quarantined Food for 6 hours: a drill")

    sim.apply(Lockdown(False), by="Eli")
    sim.advance(1)
    assert "Not yet as before: unmet work, gauges and backlog." in page(sim)
    assert plain(lockdown(sim.view).outlook).startswith("Catching up after the lockdown")
    sim.advance(25)
    assert "The colony has recovered." in page(sim)
    assert plain(lockdown(sim.view).outlook) == "Nothing is surging or looping."


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[2].glob("released/0.[12].*/saves/*.toml"))
)
def test_a_released_save_claims_no_cost_that_it_did_not_count(path):
    sim = Simulation.load(path)
    assert lockdown(sim.view).active == sim.world.lockdown
    assert ("not counted" in page(sim)) == bool(sim.view.stops)


def test_a_quarantine_that_is_not_in_force_yet_is_not_said_to_stop_anybody():
    sim = calm(24, contagion__quarantine_delay_hours=4)
    sim.apply(Quarantine(FOOD))
    sim.advance(ticks=HOUR)
    assert plain(lockdown(sim.view).outlook) == "Food works on until its quarantine is in force"
    assert [row.text for row in Feeds().alerts(sim.view)] == ["Food quarantine begins in 3 h"]


def test_the_usual_stop_is_as_long_as_the_built_in_overseers_make_it():
    hours = [calm(24).view.usual_stop_hours(lockdown=each) for each in (True, False)]
    assert hours == [LOCKDOWN_HOURS, QUARANTINE_HOURS]


def test_the_menu_says_why_a_crew_is_offered_and_puts_one_with_a_finding_last():
    sim = at_a_surge(harmful=False)
    sim.apply("set", key="inspections.accuses", value=0)
    first = lockdown(sim.view).remedies[0]
    assert first.price == "handed it on just now"
    sim.apply(first.command)
    assert first.command not in [each.command for each in lockdown(sim.view).remedies]
    assert sim.advance(1, until="inspected")
    crew = first.label.removeprefix("Inspect ")
    assert cause_of_pause(sim.view, "inspected") == (
        f"{crew} looks sound, as 15% of spoilt crews do"
    )
    *others, last = [e for e in lockdown(sim.view).remedies if isinstance(e.command, Inspect)]
    assert (last.label, last.price) == (f"Inspect {crew} again", "looked sound just now")
    assert others
    assert all(each.price.startswith("handed it on ") for each in others)


def test_a_surge_that_follows_a_stop_says_so():
    sim = at_a_surge()
    sim.apply(Lockdown())
    sim.apply(Lockdown(False))
    assert "again" not in plain(headline(sim.view, (), None)) + page(sim)
    sim.apply(Lockdown(hours=1))
    sim.advance(ticks=7 * HOUR)
    alerts = " ".join(row.text for row in Feeds().alerts(sim.view))
    for text in (plain(headline(sim.view, (), None)), page(sim), alerts):
        assert "Surge again, 6 h after the lockdown" in text


def test_a_looping_order_is_told_by_its_rounds_and_can_be_halted_from_the_pane():
    caps = dict.fromkeys(["max_loops_per_task", "max_delegation_depth", "max_reflections"], 30)
    sim = calm(120, tasks__runaway=1, tasks__coming_round=0, system_caps=caps)
    sim.apply(Shock(FOOD, 2, 9))
    assert sim.advance(9, until="max_rounds >= 6")
    row, task = lockdown(sim.view), sim.view.tasks[sim.view.outlook.looping[0]]
    rounds = rf"6 (tries|rethinks|hand-downs), .*{task.found} of {task.wanted} found"
    order = page(sim, Link("record", task.id))
    for text in (plain(row.outlook), cause_of_pause(sim.view, "max_rounds >= 6"), order):
        assert re.search(rounds, text)
    assert row.remedies[0].command == Halt(task.id)
    assert row.remedies[0]._replace(command=Halt("order:0")).key != row.remedies[0].key
    for remedy in row.remedies:
        if isinstance(remedy.command, Halt):
            sim.apply(remedy.command)
    assert f"is finding {task.wanted} " not in plain(headline(sim.view, (), None))


def test_a_pause_at_a_false_report_names_its_author():
    sim = Simulation.new("cover-up", seed=1, population=96, model=2)
    assert sim.advance(10, until="false_report")
    assert re.match(r"\w+ \w+ of \w+ \d+ ", cause_of_pause(sim.view, "false_report"))
