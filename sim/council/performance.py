"""Tasks: the workload they make, and the scores and moods that their results move."""

import math
import sys

import attrs

from sim.core.records import Link
from sim.core.schema import required, setting
from sim.council.councillor import Councillor
from sim.council.happiness import feel
from sim.council.records import HappinessEvent, Ready
from sim.council.roster import Roster

FASTEST_RATIO = 1.5
"""Finishing this many times quicker than expected earns the full score for speed."""
TOP_MARKS, BOTTOM_MARKS = 4.95, 1.5
FAILURES_KEPT = 5
_FINITE = sys.float_info.max


@attrs.frozen
class TaskResult:
    """How a task went. A figure that is left out leaves its score as it is."""

    success: bool = required("Whether the task succeeded.")
    review_score: float | None = setting(None, "Quality, from 0 to 1.", 0, 1)
    feedback: float | None = setting(None, "Marks from 1 to 5.", 1, 5)
    expected_time: float | None = setting(None, "In any unit.", 0, _FINITE)
    completion_time: float | None = setting(None, "In the same unit.", 0, _FINITE)
    reason: str = ""


@attrs.frozen
class TaskLoad(Ready):
    """How busy a councillor is."""

    open_tasks: int
    tasks_since_break: int
    needs_break: bool
    """Whether they are overworked already, and are passed over while anyone else is free."""


def workload_of(councillor: Councillor) -> TaskLoad:
    """How busy they are, and whether they need a break."""
    limit = councillor.charter.happiness.tasks_before_break
    since_break = councillor.tasks_since_break
    return TaskLoad(councillor.open_tasks, since_break, since_break > limit)


def take_task(roster: Roster, councillor: Councillor, *causes: Link) -> None:
    """Count an order against their workload. A day without one is a break."""
    roster.state.orders_today += 1
    councillor.worked_today = True
    councillor.tasks_since_break += 1
    if workload_of(councillor).needs_break:
        reason = f"{councillor.tasks_since_break} tasks without a break"
        feel(roster, councillor, HappinessEvent.OVERWORKED, reason, *causes)


def record_result(
    roster: Roster, councillor: Councillor, result: TaskResult, *causes: Link
) -> None:
    """Score a finished task, and let its holder feel the result."""
    roster.state.tasks += 1
    roster.state.tasks_failed += not result.success
    councillor.task_count += 1
    councillor.success_count += result.success
    councillor.probation_tasks += councillor.on_probation
    streak = councillor.task_streak
    councillor.task_streak = max(streak, 0) + 1 if result.success else min(streak, 0) - 1
    _score(councillor, result)

    def react(event: HappinessEvent, reason: str) -> None:
        feel(roster, councillor, event, reason, *causes)

    if result.success:
        react(HappinessEvent.TASK_SUCCESS, result.reason or "A task succeeded")
        if councillor.task_streak % roster.settings.happiness.streak_tasks == 0:
            react(HappinessEvent.STREAK_BONUS, f"{councillor.task_streak} successes in a row")
    else:
        councillor.failures = [*councillor.failures, *causes][-FAILURES_KEPT:]
        react(HappinessEvent.TASK_FAILURE, result.reason or "A task failed")
    if result.feedback is not None and not BOTTOM_MARKS < result.feedback < TOP_MARKS:
        event = HappinessEvent.PRAISE if result.feedback >= TOP_MARKS else HappinessEvent.CRITICISM
        react(event, f"Feedback of {result.feedback:.1f} out of 5")


def record_mark(councillor: Councillor, mark: float, passed: bool, record: Link) -> None:
    """A mark on a daily estimate. It counts as a task would, but is too routine to move a mood."""
    councillor.probation_tasks += councillor.on_probation
    if not passed:
        councillor.failures = [*councillor.failures, record][-FAILURES_KEPT:]
    _score(councillor, TaskResult(passed, review_score=mark))


def _score(councillor: Councillor, result: TaskResult) -> None:
    scores = councillor.performance
    metrics = scores.metrics
    if result.review_score is not None:
        scores.quality_score += metrics.quality.decay * (result.review_score - scores.quality_score)
    if result.expected_time is not None and result.completion_time is not None:
        ratio = (
            result.expected_time / result.completion_time if result.completion_time else math.inf
        )
        speed = min(ratio, FASTEST_RATIO) / FASTEST_RATIO
        scores.speed_score += metrics.speed.decay * (speed - scores.speed_score)
    if result.feedback is not None:
        marks = (result.feedback - 1) / 4
        scores.feedback_score += metrics.feedback.decay * (marks - scores.feedback_score)

    window = metrics.success_rate.window
    councillor.outcomes = outcomes = [*councillor.outcomes, result.success][-window:]
    unfilled = (window - len(outcomes)) * councillor.starting_success_rate
    scores.success_rate = (sum(outcomes) + unfilled) / window
