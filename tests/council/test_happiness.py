import asyncio

import pytest
from pytest import approx

from sim.core.errors import InputError
from sim.council import HappinessEvent, TaskResult
from tests.council.support import LOST, WON, council_of, felt, moods, pass_days, peers

POINTS = {
    "task_success": 5,
    "bonus_received": 15,
    "praise": 8,
    "vote_won": 3,
    "new_colleague": 2,
    "vacation": 20,
    "promotion": 25,
    "streak_bonus": 10,
    "task_failure": -8,
    "criticism": -10,
    "overworked": -12,
    "vote_ignored": -5,
    "colleague_fired": -8,
    "deadline_missed": -15,
    "bug_in_production": -20,
}
DRIFTING = {"happiness.decay.enabled": True, "happiness.decay.recovery_rate": 0.1}


def test_the_fifteen_events():
    found = {event.value: peers(1).apply_event("Ada", event).change for event in HappinessEvent}
    assert found == POINTS


def test_the_ledger_says_why_and_what_it_came_to():
    council = council_of((0.8, 95))
    council.apply_event("ada", "PRAISE", "A fine report")
    council.apply_event("ada_1", HappinessEvent.DEADLINE_MISSED)
    lines = [(x.change, x.happiness, x.reason) for x in council.get_happiness_ledger("Ada")]
    assert lines == [(5, 100, "A fine report"), (-15, 85, "Deadline missed")]


def test_an_unknown_event_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'praise'"):
        peers(1).apply_event("Ada", "prase")


def test_happiness_keeps_to_its_limits():
    limits = {"happiness.min_value": 30, "happiness.max_value": 60}
    council = council_of((0.8, 90), (0.8, 35), settings=limits)
    council.apply_event("Bob", "criticism")
    assert moods(council) == [60, 30]


def test_a_day_decays_down_to_fifty_and_recovers_up_to_it():
    council = council_of((0.8, 80), (0.8, 50.5), (0.8, 50), (0.8, 30), settings=DRIFTING)
    pass_days(council, 1)
    assert moods(council) == approx([78.4, 50, 50, 32])
    pass_days(council, 80)
    assert moods(council) == [50] * 4


def test_decay_can_be_switched_off():
    council = council_of((0.8, 80), settings={**DRIFTING, "happiness.decay.enabled": False})
    pass_days(council, 3)
    assert moods(council) == [80]


@pytest.mark.parametrize(
    ("ends", "modifier"),
    [((0, 20), 0.7), ((20.1, 40), 0.85), ((40.1, 60), 0.95), ((60.1, 80), 1), ((80.1, 100), 1.1)],
)
def test_quality_bands(ends, modifier):
    for councillor in council_of(*((0.8, end) for end in ends)).councillors:
        assert councillor.quality_modifier == modifier
        assert councillor.skill == councillor.aptitude * modifier


def test_burnout_is_below_25_and_has_the_listed_effects():
    listed = {"happiness.effects.burnout.effects": ["reduced_output"]}
    ada, bob = council_of((0.8, 24.9), (0.8, 25), settings=listed).councillors
    assert (ada.burnt_out, bob.burnt_out) == (True, False)
    assert [c.suffers("reduced_output") for c in (ada, bob)] == [True, False]
    assert not ada.suffers("slower_response")


@pytest.mark.parametrize(("before", "after"), [(10, 90), (70, 90), (75, 95), (95, 100)])
def test_a_vacation_gives_at_least_ninety(before, after):
    assert council_of((0.8, before)).grant_vacation("Ada").happiness == after


def test_a_vacation_misses_three_meetings():
    council = peers(1)
    council.grant_vacation("Ada")
    present = []
    for _ in range(4):
        council.end_day()
        present.append(council.find("Ada").available)
    assert present == [False, False, False, True]


def test_every_fifth_success_in_a_row_is_a_streak():
    council = peers(1)
    for result in [WON] * 4 + [LOST] + [WON] * 10:
        council.record_task("Ada", result)
    good = ["task_success"]
    assert felt(council.find("Ada")) == [
        *good * 4,
        "task_failure",
        *[*good * 5, "streak_bonus"] * 2,
    ]


@pytest.mark.parametrize(("marks", "more"), [(5, ["praise"]), (3, []), (1, ["criticism"])])
def test_top_and_bottom_marks_are_felt(marks, more):
    council = peers(1)
    council.record_task("Ada", TaskResult(True, feedback=marks))
    assert felt(council.find("Ada")) == ["task_success", *more]


def test_the_fourth_task_without_a_free_day_is_overwork():
    council = peers(1)
    for _ in range(3):
        council.assign_task("Ada")
        council.end_day()
    assert (moods(council), council.get_workload("Ada").needs_break) == ([50], False)
    council.assign_task("Ada")
    council.record_task("Ada", WON)
    load = council.get_workload("Ada")
    assert (load.open_tasks, load.tasks_since_break, load.needs_break) == (3, 4, True)
    assert moods(council) == [50 - 12 + 5]
    pass_days(council, 2)
    assert council.get_workload("Ada").tasks_since_break == 0


@pytest.mark.parametrize("absence", ["suspend", "grant_vacation"])
def test_the_absent_get_no_tasks(absence):
    council = peers(1)
    getattr(council, absence)("Ada")
    with pytest.raises(InputError, match="someone else"):
        council.assign_task("Ada")


def test_the_same_calls_may_be_awaited():
    council = peers(1)
    ada = council.find("Ada")

    async def manage():
        praise = await council.apply_event(councillor=ada, event=HappinessEvent.PRAISE, reason="x")
        vacation = await council.grant_vacation(councillor=ada)
        workload = await council.get_workload(councillor=ada)
        return praise.happiness, vacation.happiness, workload.tasks_since_break

    assert asyncio.run(manage()) == (58, 90, 0)
