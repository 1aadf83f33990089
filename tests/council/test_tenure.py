import pytest
from pytest import approx

from sim.core.errors import InputError
from tests.council.support import (
    LOST,
    WON,
    council_of,
    events,
    graves,
    moods,
    names,
    pass_days,
    peers,
    perform_at,
)

GRUMPY, FINE = (0.8, 19), (0.8, 50)


def days_until_gone(council, councillor, most=60):
    for day in range(1, most + 1):
        council.end_day()
        if councillor not in council.councillors:
            return day
    return None


def probationer(score, tasks=10, settings=None):
    council = peers(
        1, {"happiness.events": {"task_success": 0, "streak_bonus": 0}} | (settings or {})
    )
    newcomer = council.hire()
    for _ in range(tasks):
        council.record_task(newcomer, WON)
    perform_at(newcomer, score)
    return council, newcomer


@pytest.mark.parametrize(
    ("member", "failures", "reason"),
    [
        ((0.39, 100), 0, "Fired: performance 39%"),
        ((0.8, 19), 0, "Fired: happiness 19"),
        ((0.8, 100), 5, "Fired: 5 failures in a row"),
        ((0.4, 100), 0, None),
        ((0.8, 20), 0, None),
        ((0.8, 100), 4, None),
    ],
)
def test_a_ground_brings_a_warning_and_seven_days_later_the_firing(member, failures, reason):
    council = council_of(member)
    ada = council.find("Ada")
    for _ in range(failures):
        council.record_task(ada, LOST)
    assert days_until_gone(council, ada, 10) == (8 if reason else None)
    assert [grave.reason for grave in graves(council)] == ([reason] if reason else [])
    assert ada.warning_issued == bool(reason)


@pytest.mark.parametrize(
    ("process", "day"), [({"warning_first": False}, 1), ({"warning_period_days": 3}, 4)]
)
def test_the_process_is_tunable(process, day):
    council = council_of(GRUMPY, settings={"council.firing.process": process})
    assert days_until_gone(council, council.find("Ada")) == day


def test_recovery_clears_the_warning_and_a_relapse_starts_afresh():
    council = council_of(GRUMPY)
    ada = council.find("Ada")
    pass_days(council, 7)
    council.apply_event(ada, "praise")
    pass_days(council, 1)
    assert (ada.warning, len(events(council, "warning_cleared"))) == (None, 1)
    council.apply_event(ada, "criticism")
    assert days_until_gone(council, ada) == 8


def test_a_success_ends_a_run_of_failures():
    council = council_of((0.8, 100))
    for result in [LOST] * 4 + [WON] + [LOST] * 4:
        council.record_task("Ada", result)
    assert council.find("Ada").consecutive_failures == 4


def test_a_firing_links_to_its_warning():
    council = council_of(GRUMPY)
    pass_days(council, 8)
    (warning,), (firing,), (hire,) = (events(council, k) for k in ("warning", "firing", "hire"))
    assert warning.id in [link.id for link in firing.caused_by]
    assert [link.id for link in hire.caused_by] == [firing.id]


def test_suspension_stops_a_councillors_clocks():
    council = council_of(GRUMPY, FINE)
    ada = council.find("Ada")
    pass_days(council, 3)
    council.suspend(ada)
    assert ada.status == "suspended"
    assert days_until_gone(council, ada, 20) is None
    with pytest.raises(InputError, match="suspended already"):
        council.suspend(ada)
    council.reinstate(ada)
    assert days_until_gone(council, ada) == 5


def test_a_leaver_is_replaced_in_kind_and_the_others_feel_both():
    council = council_of((0.8, 50, "review"), FINE)
    council.fire("Ada")
    _, newcomer = council.councillors
    assert (newcomer.specialization, newcomer.status) == ("review", "probation")
    assert newcomer.performance.overall == 0.7
    assert moods(council) == [50 - 8 + 2, 80]
    assert (council.state.fired, council.state.quit, council.state.spawned) == (1, 0, 1)
    with pytest.raises(InputError, match="no councillor 'Ada'"):
        council.fire("Ada")


def test_without_replacement_only_the_minimum_is_kept():
    rules = {"council.firing.process.require_replacement": False, "council.min_councillors": 2}
    council = peers(3, rules)
    sizes = []
    for name in ("Ada", "Bob"):
        council.fire(name)
        council.end_day()
        sizes.append(len(council.councillors))
    assert (sizes, council.state.spawned) == ([2, 2], 1)


def test_nobody_is_replaced_above_the_maximum():
    council = peers(3)
    council.retune(peers(2, {"council.max_councillors": 2}).settings)
    council.fire("Ada")
    assert names(council) == ["Bob", "Cy"]


def test_the_miserable_may_quit_and_nobody_mourns():
    sure = {"happiness.effects.leave_risk.probability": 1}
    council = council_of((0.8, 14.9), (0.8, 15), settings=sure)
    council.end_day()
    assert (names(council)[0], moods(council)) == ("Bob", [17, 80])
    assert (council.state.quit, council.state.fired) == (1, 0)


def test_one_in_ten_quits_at_each_evaluation():
    quits = 0
    for seed in range(100):
        table = {
            "happiness.effects.leave_risk.probability": 0.1,
            "happiness.events.new_colleague": 0,
        }
        council = council_of(*[(0.8, 5)] * 6, settings=table, seed=seed)
        council.end_day()
        quits += council.state.quit
    assert quits == approx(60, abs=25)  # 3.4 deviations


def test_probation_is_passed_on_day_fourteen():
    council, newcomer = probationer(0.7)
    pass_days(council, 13)
    assert newcomer.status == "probation"
    pass_days(council, 1)
    assert (newcomer.status, newcomer.happiness) == ("active", 95)
    assert newcomer.vote_weight == approx(1.55 * 1.18)


def test_a_graduate_may_keep_the_light_vote():
    light = {"council.probation.graduation.success.full_vote_weight": False}
    council, newcomer = probationer(0.7, settings=light)
    pass_days(council, 14)
    assert (newcomer.status, newcomer.vote_weight) == ("active", approx(0.8 * 1.55 * 1.18))


@pytest.mark.parametrize(
    ("score", "tasks", "failure", "day", "warnings"),
    [
        (0.59, 10, {}, 14, 0),
        (0.59, 10, {"no_warning": False}, 21, 1),
        (0.59, 10, {"action": "extend"}, 37, 1),
        (0.6, 10, {}, 37, 1),
        (0.69, 10, {}, 37, 1),
        (0.59, 9, {}, 37, 1),
        (0.85, 9, {}, 37, 1),
    ],
)
def test_probation_is_failed_or_drags_on(score, tasks, failure, day, warnings):
    council, newcomer = probationer(score, tasks, {"council.probation.graduation.failure": failure})
    assert days_until_gone(council, newcomer) == day
    assert len(events(council, "warning")) == warnings


def test_promotion_ends_probation():
    council, newcomer = probationer(0.6, 0)
    council.promote(newcomer)
    assert (newcomer.status, newcomer.senior, newcomer.happiness) == ("active", False, 100)
