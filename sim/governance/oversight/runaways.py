"""Runaways: an order whose holder cannot tell that it is done, and the work that it costs.

`tasks.py` takes their steps, each under the monitor whose cap bounds it.
"""

from sim import events
from sim.colony.colony import Colony
from sim.colony.unmet import UnmetCause
from sim.colony.work_types import WorkType
from sim.core.clock import TICKS_PER_HOUR
from sim.core.numbers import clamp
from sim.core.records import Recorder, link_to
from sim.core.text import plural
from sim.council.councillor import Councillor
from sim.council.happiness import DRIFTS
from sim.governance.office import Office
from sim.governance.oversight.state import Runaway
from sim.governance.state import Stage, Task

CLEAR_HEADED_SKILL = 0.9
CONFUSION_PER_UNSKILL = 1.5
BURNOUT_CONFUSION = 0.5
DIVIDED_DOUBT = 0.4
MOST_TIED_UP = 0.8
"""Of a work type's staff. The rest keep out of it."""
LINKED_CAUSES = 3

_HOW = {
    Runaway.LOOPS: "it will be done over and over, with more workers each time",
    Runaway.FANS_OUT: "it will be handed down and down, to twice as many each time",
    Runaway.DWELLS: "it will be thought over and over, while {work} waits",
}


def confusion_of(holder: Councillor, doubt: float) -> float:
    """How confused the holder of an order is, from 0 to 1."""
    unskill = max(0.0, CLEAR_HEADED_SKILL - holder.skill)
    return clamp(CONFUSION_PER_UNSKILL * unskill + BURNOUT_CONFUSION * holder.burnt_out + doubt / 2)


def may_begin(office: Office, task: Task, holder: Councillor) -> None:
    """Draw, as an order is given to its holder, whether it will run away."""
    chance = office.task_settings.runaway * confusion_of(holder, task.doubt)
    if not chance or (rng := office.streams["runaways"]).random() >= chance:
        return
    task.runaway = rng.choice(list(Runaway))
    if task.runaway is Runaway.DWELLS:
        task.stage = Stage.REFLECT
    if holder.burnt_out:
        why = "burnt out"
        causes = [link_to(line) for line in holder.ledger if line.event not in DRIFTS]
    else:
        why = "confused by a divided council" if task.doubt >= DIVIDED_DOUBT else "confused"
        causes = holder.failures
    task.runaway_record = office.recorder.note_hidden(
        events.RunawayBegan,
        f"{holder.name}, {why}, loses track of the {task.title}: "
        + _HOW[task.runaway].format(work=task.work_type.label),
        holder.id,
        task_id=task.id,
        how=task.runaway.value,
        happiness=round(holder.happiness),
        performance=round(holder.performance.overall, 2),
        doubt=round(task.doubt, 2),
        caused_by=(task.record, *causes[-LINKED_CAUSES:]),
    )
    task.trail.append(task.runaway_record)


def goes_on(office: Office, task: Task) -> bool:
    """Whether a runaway goes on after one more step. It ends if its holder comes round."""
    if office.streams["runaways"].random() < office.task_settings.coming_round:
        end(office.recorder, task, "its holder came round")
    return task.runaway is not None


def tie_up(colony: Colony, task: Task, more: int) -> None:
    most = int(MOST_TIED_UP * colony.departments[task.work_type].staff)
    task.tied_up = min(most, task.tied_up + more)


def end(recorder: Recorder, task: Task, ended_by: str) -> None:
    """Let the workers go, and say what it cost. For a task that has not run away, nothing."""
    if not (task.runaway and task.runaway_record):
        return
    hours = (recorder.tick - task.runaway_record.tick) / TICKS_PER_HOUR
    cost = f", and cost {task.work_lost:,.1f} worker-days" if task.work_lost else ""
    recorder.note(
        events.RunawayEnded,
        f"The runaway {task.title} is over, as {ended_by}. "
        f"It lasted {plural(round(hours), 'hour')}{cost}",
        task.work_type.value,
        task_id=task.id,
        work_type=task.work_type.value,
        work_lost=round(task.work_lost, 2),
        hours=round(hours, 1),
        ended_by=ended_by,
        caused_by=(task.runaway_record,),
    )
    task.runaway, task.tied_up = None, 0


def lose_an_hour(office: Office) -> None:
    """What tied-up workers would have done piles up. A halted order lets them go meanwhile."""
    free: dict[WorkType, float] = {}
    for task in office.state.tasks.values():
        work = task.work_type
        if task.tied_up and not task.held and not office.is_stopped(work):
            free.setdefault(work, MOST_TIED_UP * office.colony.departments[work].staff)
            tied_up = min(task.tied_up, free[work])
            free[work] -= tied_up
            task.work_lost += tied_up / 24
            office.colony.add_backlog(work, tied_up / 24, UnmetCause.RUNAWAYS)
