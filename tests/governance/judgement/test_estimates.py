import math
import statistics

import pytest

from sim.commands import Hire, Lockdown, Shock
from sim.governance.judgement.briefing import make_briefing
from sim.governance.judgement.marks import mark_of, typical_error
from sim.policy import hands_needed
from tests.runs import calm, events


def with_aptitude(value, population=24, **settings):
    limits = {"lowest": value, "highest": value}
    return calm(population, council__aptitude=limits, policy="council", **settings)


def errors(sim, name, work):
    """The log of each day's estimate over a flawless one, which `Faye` makes in these runs."""
    by_name = {who: [] for who in (name, "Faye")}
    for estimate in sim.history.estimates:
        by_name.get(estimate.name, []).append(estimate.hands[work])
    return [math.log(a / b) for a, b in zip(by_name[name], by_name["Faye"], strict=True)]


@pytest.fixture(scope="module")
def long_run():
    """Nobody moves or leaves, and skill stays at 0.65."""
    sim = with_aptitude(
        0.65,
        happiness={"min_value": 70, "max_value": 70},
        staffing__move_price=2,
        estimates__zero_mark_at=10,
        seats={"Faye": "oracle"},
        colony__work__demand_noise=0,
        colony__work__demand=0.5,
        reports__counting_error=0,
    )
    sim.advance(300)
    return sim


def test_an_error_lasts_for_days_and_is_each_councillor_s_own(long_run):
    bob, emil = (errors(long_run, name, "water_handling")[2:] for name in ("Bob", "Emil"))
    assert statistics.stdev(bob) == pytest.approx(0.21 * 0.7 * 0.5**2, rel=0.25)
    assert statistics.correlation(bob[1:], bob[:-1]) == pytest.approx(0.8, abs=0.1)
    assert abs(statistics.correlation(bob, emil)) < 0.3


def test_it_is_smaller_in_their_own_field(long_run):
    own, other = (errors(long_run, "Ada", work)[2:] for work in ("env_control", "scout_interior"))
    assert statistics.stdev(own) / statistics.stdev(other) == pytest.approx(0.6, abs=0.2)


def test_with_no_noise_only_the_lean_towards_their_own_field_is_left():
    sim = calm(240, staffing__reading_noise=0)
    sim.advance(ticks=150_001)
    plain = hands_needed(make_briefing(sim.world.office))
    bob = next(each for each in reversed(sim.history.estimates) if each.name == "Bob")
    plain["food_processing"] *= 1.02
    assert bob.hands == pytest.approx(plain, abs=0.051)


def test_reports_tell_the_work_asked_and_left_undone():
    sim = calm(240, policy="none", reports__counting_error=0, colony__work__demand_noise=0)
    sim.apply(Shock("water_handling", 2, 30))
    sim.advance(2)
    water = make_briefing(sim.world.office).work["water_handling"]
    assert water.asked == pytest.approx(45 * 0.82 * 2, abs=0.03)
    backlog = sim.world.colony.departments["water_handling"].backlog
    assert water.undone == pytest.approx(backlog - water.asked / 24, abs=0.03)


def test_a_report_on_no_episodes_is_no_news():
    sim = calm(policy="none", reports__horizon_ticks=5_000, reports__crisis_hydration=0)
    sim.apply("set", key="reports.crisis_hunger", value=2)
    sim.apply(Lockdown())
    sim.advance(2)
    sim.apply(Lockdown(False))
    sim.advance(ticks=5_000)
    assert {r.metrics["episodes_work_related"] for r in sim.history.reports} == {0}
    briefing = make_briefing(sim.world.office)
    assert sim.world.colony.readings() == {}
    water = briefing.work["water_handling"]
    assert (water.reports, water.asked) == ((), None)
    assert hands_needed(briefing)["water_handling"] == water.founding * (2 - water.gauge)


def test_a_mark_falls_with_the_root_mean_square_error():
    assert mark_of(typical_error({"a": 10, "b": 10}, {"a": 10, "b": 10}), 0.5) == 1
    # Gaps of 2 × 2 / 20 = 0.2 and of 0, whose root mean square is 0.1414.
    assert mark_of(typical_error({"a": 11, "b": 10}, {"a": 9, "b": 10}), 0.5) == 0.717
    assert mark_of(typical_error({"a": 0, "b": 10}, {"a": 10, "b": 10}), 0.5) == 0


def test_each_estimate_is_marked_by_the_next_day_s_reports_and_moves_quality():
    sim = calm(staffing__move_price=2)
    sim.apply(Shock("water_handling", 2, 30))
    ada = sim.world.council.find("Ada")
    sim.advance(1.5)
    (mark,) = (each for each in sim.history.estimate_marks if each.name == "Ada")
    estimate, briefing = (sim.history.get(link.id) for link in mark.caused_by)
    assert (estimate.tick, briefing.tick) == (30_001, 150_001)
    assert sim.history.get(briefing.caused_by[0].id) in sim.history.reports
    assert ada.performance.quality_score == pytest.approx(0.8 + 0.1 * (mark.mark - 0.8))


def test_under_model_2_an_estimate_is_right_within_a_quarter_though_worse_ones_pass():
    sim = with_aptitude(0.6, 48, model=2)
    sim.advance(12)
    right_lately, seen = sim.world.office.state.judgement.right_lately, set()
    for member in sim.world.council.councillors:
        marks = [each for each in sim.history.estimate_marks if each.councillor_id == member.id]
        for mark, right in zip(marks, right_lately(member.id), strict=True):
            assert right == (mark.mark >= 1 - 0.25 / 0.8)
            seen.add((right, mark.passed))
    assert seen >= {(True, True), (False, True)}


def test_no_estimate_is_marked_across_a_lockdown():
    sim = calm()
    sim.apply(Shock("water_handling", 2, 30))
    sim.advance(1.5)
    sim.apply(Lockdown())
    sim.advance(2)
    sim.apply(Lockdown(False))
    sim.advance(1)
    assert {mark.tick for mark in sim.history.estimate_marks} == {150_001}


def test_false_reports_corrupt_the_marks_of_one_who_knows_the_truth():
    def mean_mark(liars):
        sim = calm(
            120, model=2, seats={"Ada": "oracle"}, reports__liars=liars, audits__enabled=False
        )
        sim.advance(6)
        return statistics.mean(m.mark for m in sim.history.estimate_marks if m.name == "Ada")

    assert mean_mark(1) < mean_mark(0) - 0.15


def test_marks_see_a_probationer_through_or_out_and_the_firing_leads_back_to_them():
    for aptitude, outcome in ((0.95, "graduation"), (0.2, "firing")):
        sim = with_aptitude(aptitude, 48, staffing__move_price=2, monitoring__alerts=[], model=2)
        sim.apply(Hire())
        newcomer = sim.world.council.councillors[-1].id
        sim.advance(16)
        (event,) = (each for each in events(sim, outcome) if each.subject == newcomer)
    marks = [sim.history.get(link.id) for link in event.caused_by if link.id.startswith("mark:")]
    assert marks and not any(mark.passed for mark in marks)


def test_a_calm_colony_gives_no_marks_and_still_sees_a_probationer_through():
    sim = with_aptitude(0.9, 48, colony__work__demand_noise=0, reports__counting_error=0)
    sim.apply(Hire())
    sim.advance(16)
    assert not sim.history.estimate_marks
    assert len(events(sim, "graduation")) == 1
