"""Opening a task: who gets it, and when its steps come due."""

from collections.abc import Iterable

from sim import events
from sim.colony.work_types import WorkType
from sim.core.clock import TICKS_PER_HOUR
from sim.core.numbers import clamp
from sim.core.records import Link
from sim.council.councillor import Councillor
from sim.council.performance import workload_of
from sim.governance.motions import Motion, size_of
from sim.governance.office import Office
from sim.governance.oversight import runaways
from sim.governance.state import Choice, Stage, Task

PREPARATION_STEPS = 2.0
MIDDLING_SKILL = 0.6
CONFLICT_DOUBT = 0.1
"""Doubt added when reports and the direct metric disagree."""


def issue_order(
    office: Office,
    motion: Motion,
    choice: Choice,
    pattern: str,
    dissent: float,
    candidates: Iterable[Councillor],
    *votes: Link,
) -> None:
    """Give one of the candidates the task of carrying out what was decided."""
    work, evidence = motion.work_type, motion.evidence
    holder = pick_holder(office, candidates, work)
    if holder is None:
        return
    size = size_of(office.colony, motion, choice)
    record = office.recorder.note(
        events.OrderIssued,
        f"{holder.name} is to {choice} {work.label} by {size:,}",
        work.value,
        choice=choice.value,
        workers=size,
        councillor=holder.id,
        pattern=pattern,
        caused_by=votes,
    )
    conflict = evidence.reading is not None and evidence.reported_need != evidence.measured_need
    doubt = clamp(dissent + CONFLICT_DOUBT * conflict)
    donors = list(motion.donors)
    task = Task(record, choice, work, size, holder.id, pattern, donors, doubt, evidence.strain)
    task.reserve_first = motion.reserve_first
    office.council.assign_task(holder, record)
    runaways.may_begin(office, task, holder)
    open_task(office, task, holder)


def pick_holder(
    office: Office, candidates: Iterable[Councillor], work: WorkType
) -> Councillor | None:
    """Who gets a task: someone rested, then of the right field, then the least busy."""

    def order(councillor: Councillor) -> tuple[bool, bool, int, int]:
        suited = councillor.specialization == work.field
        suited = suited or councillor.subject_to("increased_responsibility")
        busy = councillor.open_tasks - councillor.senior
        return workload_of(councillor).needs_break, not suited, busy, councillor.tasks_since_break

    return min((c for c in candidates if c.id not in office.store.halts), key=order, default=None)


def work_on(office: Office, task: Task, holder: Councillor, stage: Stage, steps: float) -> None:
    """Have `task` come due for `stage` after `steps` steps at the holder's pace."""
    pace = max(0.3, 1 + MIDDLING_SKILL - holder.skill) * (
        2 if holder.suffers("slower_response") else 1
    )
    wait(
        office, task, stage, round(steps * pace * office.task_settings.step_hours * TICKS_PER_HOUR)
    )


def wait(office: Office, task: Task, stage: Stage, ticks: int) -> None:
    task.stage = stage
    task.elapsed += ticks if task.under_way else 0
    office.schedule.add(office.recorder.tick + max(1, ticks), "task", task.id)


def open_task(office: Office, task: Task, holder: Councillor) -> None:
    office.state.tasks[task.id] = task
    holder.open_tasks += 1
    work_on(office, task, holder, task.stage, PREPARATION_STEPS + 1)
