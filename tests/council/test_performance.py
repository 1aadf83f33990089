import math

import pytest
from pytest import approx

from sim.core.errors import InputError
from sim.council import PerformanceMetrics, TaskResult
from tests.council.support import LOST, WON, council_of, events, felt, pass_days, peers, perform_at


def scores_after(*results, settings=None):
    council = peers(1, settings)
    for result in results:
        council.record_task("Ada", result)
    return council.find("Ada").performance


def test_quality_counts_double():
    assert PerformanceMetrics(0.9, 0.5, 0.6, 0.7).overall == approx(0.36 + 0.1 + 0.12 + 0.14)


def test_four_scores_at_a_threshold_are_at_it():
    for hundredths in range(101):
        assert PerformanceMetrics(*[hundredths / 100] * 4).overall == hundredths / 100


def test_weights_need_not_add_up_to_one():
    heavy = {"performance.metrics.quality.weight": 1.4}
    scores = scores_after(TaskResult(True, review_score=0), settings=heavy)
    assert scores.overall == approx((1.4 * 0.72 + 0.2 * (0.8 + 0.8 + 0.81)) / 2)


@pytest.mark.parametrize(("review", "quality"), [(1, 0.82), (0, 0.72), (None, 0.8)])
def test_a_review_weighs_a_tenth(review, quality):
    assert scores_after(TaskResult(True, review)).quality_score == approx(quality)


@pytest.mark.parametrize(("taken", "measure"), [(30, 2 / 3), (60, 1 / 3), (20, 1), (1, 1), (0, 1)])
def test_speed_is_full_at_half_again_as_fast(taken, measure):
    result = TaskResult(True, expected_time=30, completion_time=taken)
    assert scores_after(result).speed_score == approx(0.72 + 0.1 * measure)


@pytest.mark.parametrize(("marks", "feedback"), [(1, 0.72), (3, 0.77), (5, 0.82)])
def test_feedback_maps_one_to_five_onto_nought_to_one(marks, feedback):
    assert scores_after(TaskResult(True, feedback=marks)).feedback_score == approx(feedback)


@pytest.mark.parametrize(
    ("results", "rate"),
    [([LOST], 19 * 0.8 / 20), ([WON] * 10, 0.9), ([LOST] * 5 + [WON] * 19, 0.95)],
)
def test_success_rate_is_over_twenty_places(results, rate):
    assert scores_after(*results).success_rate == approx(rate)


@pytest.mark.parametrize(
    "given",
    [{"review_score": 80}, {"feedback": 0}, {"completion_time": -1}, {"expected_time": math.inf}],
)
def test_a_result_out_of_range_is_refused_by_name(given):
    with pytest.raises(InputError, match=f"{next(iter(given))} must be from"):
        TaskResult(True, **given)


def test_bands():
    scores = (0.9, 0.7, 0.5, 0.49, 0.4, 0.39)
    bands = [c.band for c in council_of(*((score, 50) for score in scores)).councillors]
    assert bands == ["excellent", "good", "fair", "warning", "warning", "critical"]


def test_excellence_earns_one_promotion_and_a_monthly_bonus():
    council = council_of((0.9, 30), (0.89, 30))
    ada, bob = council.councillors
    pass_days(council, 30)
    assert (felt(ada), ada.happiness, ada.senior) == (["bonus_received", "promotion"], 70, True)
    pass_days(council, 1)
    assert (ada.happiness, felt(bob)) == (85, [])
    with pytest.raises(InputError, match="senior already"):
        council.promote(ada)


def test_rewards_need_the_expected_success_rate():
    council = council_of((1, 50))
    council.find("Ada").performance.success_rate = 0.79
    pass_days(council, 1)
    assert felt(council.find("Ada")) == []


def test_a_struggler_is_reviewed_once_and_learns_from_the_best():
    council = council_of((0.45, 50), (0.75, 50), (0.85, 50))
    ada, _, cy = council.councillors
    ada.aptitude, cy.aptitude = 0.5, 0.9
    pass_days(council, 3)
    assert (felt(ada), ada.mentor) == (["criticism"], cy.id)
    assert 0.5 < ada.aptitude < 0.9
    perform_at(ada, 0.7)
    pass_days(council, 1)
    assert ada.mentor is None


def test_critical_performance_brings_probation_and_a_final_warning():
    council = council_of((0.39, 50))
    pass_days(council, 3)
    assert council.find("Ada").status == "probation"
    assert [e.text for e in events(council, "warning")] == [
        "Ada gets a final warning: performance 39%"
    ]


def test_empty_lists_switch_the_actions_off():
    nothing = {"performance.actions": {"excellent": [], "warning": [], "critical": []}}
    council = council_of((0.95, 50), (0.1, 50), settings=nothing)
    pass_days(council, 20)
    assert not council.recorder.outbox


def test_aptitude_moves_monthly_towards_the_typical():
    rules = {"lowest": 0, "highest": 1, "drift": 0, "pull": 0.25, "typical": 0.6}
    council = peers(1, {"council.aptitude": rules})
    ada = council.find("Ada")
    ada.aptitude = 1
    pass_days(council, 29)
    assert ada.aptitude == 1
    pass_days(council, 1)
    assert ada.aptitude == approx(0.9)
