"""Runaways: an order whose holder cannot tell that it is done, and the work that it costs.

`tasks.py` takes their steps, each under the monitor whose cap bounds it.
"""

from sim.core.numbers import clamp
from sim.core.records import link_to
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
    """From 0 to 1."""
    unskill = max(0.0, CLEAR_HEADED_SKILL - holder.skill)
    return clamp(CONFUSION_PER_UNSKILL * unskill + BURNOUT_CONFUSION * holder.burnt_out + doubt / 2)


def may_begin(office: Office, task: Task, holder: Councillor) -> None:
    """As an order is given to its holder."""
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
    record = office.recorder.note(
        "runaway",
        f"{holder.name}, {why}, loses track of the {task.title}: "
        + _HOW[task.runaway].format(work=task.work_type.label),
        holder.id,
        details={
            "task_id": task.id,
            "how": task.runaway.value,
            "happiness": round(holder.happiness),
            "performance": round(holder.performance.overall, 2),
            "doubt": round(task.doubt, 2),
        },
        caused_by=(task.record, *causes[-LINKED_CAUSES:]),
    )
    task.trail.append(record)


def goes_on(office: Office, task: Task) -> bool:
    """After one more step of it. False if the holder has come round, which ends it."""
    if office.streams["runaways"].random() < office.task_settings.coming_round:
        end(task)
    return task.runaway is not None


def tie_up(office: Office, task: Task, more: int) -> None:
    most = int(MOST_TIED_UP * office.colony.departments[task.work_type].staff)
    task.tied_up = min(most, task.tied_up + more)


def end(task: Task) -> None:
    task.runaway, task.tied_up = None, 0


def lose_an_hour(office: Office) -> None:
    """What tied-up workers would have done piles up. A halted order lets them go meanwhile."""
    running = [task for task in office.state.tasks.values() if task.tied_up and not task.held]
    for work, department in office.colony.departments.items() if running else ():
        tied_up = sum(task.tied_up for task in running if task.work_type is work)
        if tied_up and not office.is_stopped(work):
            lost = min(tied_up, MOST_TIED_UP * department.staff) / 24
            department.backlog += lost
