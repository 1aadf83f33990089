"""Closing a task: the handover, the review by later reports, and what both do to its holder."""

from sim import events
from sim.colony.unmet import UnmetCause
from sim.core.clock import TICKS_PER_HOUR, ticks
from sim.core.numbers import clamp
from sim.council.councillor import Councillor
from sim.council.performance import TaskResult
from sim.council.records import HappinessEvent
from sim.governance.evidence import gather
from sim.governance.office import Office
from sim.governance.orders import MIDDLING_SKILL, wait
from sim.governance.state import Choice, Stage, Task

MIDDLING_HANDOVER = 0.48
HANDOVER_PER_SKILL = 1.2
HANDOVER_NOISE = 0.15
BURNOUT_ERRORS = 0.15
SIMPLER_TASKS = 0.08
BOTCHED_BELOW = 0.06
HANDOVER_SHARE = 0.6
"""Of the review. The rest is what later reports show."""
UNCHANGED_RESULT = 0.7
EXPECTED_STEPS = 3.1


def finish(office: Office, task: Task, holder: Councillor) -> None:
    """The work is done, well or badly. A bad handover costs the crews real time."""
    task.handover = clamp(
        MIDDLING_HANDOVER
        + HANDOVER_PER_SKILL * (holder.skill - MIDDLING_SKILL)
        + HANDOVER_NOISE * office.rng.normalvariate(0, 1)
        - BURNOUT_ERRORS * holder.suffers("increased_errors")
        + SIMPLER_TASKS * holder.subject_to("reduced_task_complexity")
    )
    lost = (1 - task.handover) * task.found * office.task_settings.handover_cost
    office.colony.add_backlog(task.work_type, lost, UnmetCause.HANDOVERS)
    holder.open_tasks -= 1
    wait(office, task, Stage.REVIEW, ticks(office.task_settings.review_days))


def review(office: Office, task: Task, holder: Councillor) -> None:
    evidence = gather(office)[task.work_type]
    if task.disturbed:
        result = UNCHANGED_RESULT
    elif task.choice is Choice.RAISE:
        relief = clamp(UNCHANGED_RESULT + task.strain_before - evidence.strain)
        result = max(relief, 1 - evidence.strain)
    elif task.choice is Choice.LOWER:
        result = 1 - evidence.strain
    else:  # an inspection's estimate, against what was reported afterwards
        result = clamp(1 - 1.5 * abs(task.strain_before - evidence.strain))
    score = HANDOVER_SHARE * task.handover + (1 - HANDOVER_SHARE) * result
    passed = score >= office.task_settings.pass_mark
    verdict = f"{'passed' if passed else 'failed'} review at {score:.0%}"
    task.trail += evidence.links()
    _close(office, task, holder, verdict, passed, score, feedback=1 + 4 * task.handover)


def fail_halted(office: Office, task: Task, holder: Councillor) -> None:
    """It gets no review by reports: its score is the share of the workers that it found."""
    holder.open_tasks -= 1
    score = office.task_settings.pass_mark * task.found / max(1, task.wanted)
    _close(office, task, holder, f"was halted after {task.loops - 1} tries", False, score, None)


def drop(office: Office, task: Task) -> None:
    del office.state.tasks[task.id]
    office.store.forget(task.id)


def _close(
    office: Office,
    task: Task,
    holder: Councillor,
    verdict: str,
    success: bool,
    score: float,
    feedback: float | None,
) -> None:
    drop(office, task)
    rules, council = office.task_settings, office.council
    hours = task.elapsed / TICKS_PER_HOUR
    record = office.recorder.note(
        events.TaskPassed if success else events.TaskFailed,
        f"{holder.name}'s {task.title} {verdict}",
        holder.id,
        work_type=task.work_type.value,
        workers_found=task.found,
        review=round(score, 3),
        hours=round(hours, 1),
        feedback=round(feedback, 1) if feedback else None,
        caused_by=(task.record, *task.trail),
    )
    reason = f"The {task.title} {verdict}"
    result = TaskResult(success, score, feedback, EXPECTED_STEPS * rules.step_hours, hours, reason)
    council.record_task(holder, result, record)
    if hours > rules.deadline_hours:
        reason = f"The {task.title} took {hours:.0f} hours"
        council.apply_event(holder, HappinessEvent.DEADLINE_MISSED, reason, record)
    if feedback and task.found and task.handover < BOTCHED_BELOW:
        reason = f"A botched handover set {task.work_type.label} back"
        council.apply_event(holder, HappinessEvent.BUG_IN_PRODUCTION, reason, record)
