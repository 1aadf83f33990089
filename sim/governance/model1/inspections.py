"""Routine tasks for probationers, who have no estimates to be judged by under model 1."""

from sim import events
from sim.colony.work_types import WORK_TYPES
from sim.core.numbers import clamp
from sim.governance.evidence import as_read_by, gather
from sim.governance.office import Office
from sim.governance.orders import open_task
from sim.governance.state import Choice, Stage, Task


def issue_inspections(office: Office) -> None:
    """Each idle probationer sizes up a work type, or few would have enough tasks to be judged."""
    evidence = gather(office)
    for seat, holder in enumerate(office.council.available):
        if holder.on_probation and not holder.open_tasks and holder.id not in office.store.halts:
            work = WORK_TYPES[(office.council.state.day + seat) % len(WORK_TYPES)]
            text = f"{holder.name} is to inspect {work.label}"
            record = office.recorder.note(
                events.InspectionIssued, text, work.value, councillor=holder.id
            )
            estimate = clamp(as_read_by(office, holder, work, evidence[work].strain))
            task = Task(record, Choice.HOLD, work, 0, holder.id, "sequential", [], 0.0, estimate)
            task.stage = Stage.SEARCH
            open_task(office, task, holder)
