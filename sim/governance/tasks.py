"""Carrying out a task under the task supervisor: handing down, rethinking, finding workers."""

import math

from sim.colony.work_types import WorkType
from sim.core.clock import TICKS_PER_DAY
from sim.council.councillor import Councillor
from sim.governance import reviews
from sim.governance.motions import spare
from sim.governance.office import Office
from sim.governance.orders import MIDDLING_SKILL, pick_holder, wait, work_on
from sim.governance.oversight import audits, quarantine, runaways
from sim.governance.oversight.state import Runaway
from sim.governance.state import Choice, Stage, Task

SHORT_STEP = 0.5
HALTED_DAYS = 7
BURDEN = 0.4
"""Chance of handing down, added for a busy councillor or a fully strained supervisor."""
HAND_DOWN_SHIFT = {"sequential": -0.4, "auto_select": 0.0, "hierarchical": 0.4}
PERSUASION = 0.5
"""Chance of refusal removed by each point of skill above middling."""
LOCAL_KNOWLEDGE = 0.08
"""Chance of refusal removed by each level that an order is handed down."""


def step(office: Office, task: Task) -> None:
    """Do what `task` has come due for."""
    holder = office.council.by_id(task.councillor_id) or _hand_over(office, task)
    if holder is None:
        reviews.drop(office, task)
    elif _blocked(office, task):
        _hold(office, task, holder)
    elif task.stage is Stage.DELEGATE:
        _delegate(office, task, holder)
    elif task.stage is Stage.REFLECT:
        _reflect(office, task, holder)
    elif task.stage is Stage.SEARCH:
        _search(office, task, holder)
    elif task.stage is Stage.REPEAT:
        _repeat(office, task, holder)
    elif task.stage is Stage.AUDIT:
        _audit(office, task, holder)
    else:
        reviews.review(office, task, holder)


def release_held(office: Office) -> None:
    """Let the tasks go on that nothing holds up any longer."""
    for identity in [key for key in office.store.halts if key not in office.state.tasks]:
        if not office.council.by_id(identity):
            office.store.forget(identity)
    for task in office.state.tasks.values():
        if task.held and not _blocked(office, task):
            task.held = False
            office.schedule.add(office.recorder.tick + 1, "task", task.id)


def drop_long_halted(office: Office) -> None:
    """Give up the tasks that nobody has resumed within a week. Nobody is marked down for them."""
    if not office.store.halts:
        return
    since = office.recorder.tick - HALTED_DAYS * TICKS_PER_DAY
    for task in [each for each in office.state.tasks.values() if each.id in office.store.halts]:
        if task.held and task.trail[-1].tick <= since:
            runaways.end(office.recorder, task, "it was halted")
            if task.under_way and (holder := office.council.by_id(task.councillor_id)):
                holder.open_tasks -= 1
            reviews.drop(office, task)


def _blocked(office: Office, task: Task) -> bool:
    return _halted(office, task) or office.is_stopped(task.work_type)


def _halted(office: Office, task: Task) -> bool:
    return task.id in office.store.halts or task.councillor_id in office.store.halts


def _hold(office: Office, task: Task, holder: Councillor) -> None:
    """The task gets the structured error, once, and then waits to be released."""
    if office.store.lockdown or _halted(office, task):
        office.supervision.monitor_loop(task.id, task.loops, context={"agent_id": holder.id})
    else:
        quarantine.refuse(office.supervision, {"task_id": task.id, "agent_id": holder.id})
    task.held = True


def _hand_over(office: Office, task: Task) -> Councillor | None:
    """A leaver's unfinished order passes to a colleague. Their other tasks lapse."""
    runaways.end(office.recorder, task, "its holder left")
    if not task.under_way or task.choice is Choice.HOLD:
        return None
    if holder := pick_holder(office, office.council.available, task.work_type):
        task.councillor_id = holder.id
        holder.open_tasks += 1
    return holder


def _delegate(office: Office, task: Task, holder: Councillor) -> None:
    if task.depth:
        burden = office.true_strain(task.work_type)
    else:
        burden = holder.open_tasks > 1 or holder.specialization != task.work_type.field
    chance = office.task_settings.hand_down + BURDEN * burden + HAND_DOWN_SHIFT[task.pattern]
    fans_out = task.runaway is Runaway.FANS_OUT and runaways.goes_on(office, task)
    if fans_out or office.rng.random() < min(chance, 0.9):
        context = {"task_id": task.id}
        result = office.supervision.monitor_delegation(holder.id, task.depth + 1, context=context)
        for rule in office.procedure.after_delegation:
            rule(office, task.work_type)
        allowed = result["status"] == "ok"
        task.depth += allowed
        if fans_out and allowed:
            runaways.tie_up(office.colony, task, task.tied_up or task.wanted)
            work_on(office, task, holder, Stage.DELEGATE, 1)
            return
        if fans_out:
            runaways.end(office.recorder, task, "the cap on delegation stopped it")
        work_on(office, task, holder, Stage.DELEGATE if allowed else Stage.SEARCH, SHORT_STEP)
    elif office.rng.random() < task.doubt:
        _reflect(office, task, holder)
    else:
        _search(office, task, holder)


def _reflect(office: Office, task: Task, holder: Councillor) -> None:
    task.reflections += 1
    context = {"task_id": task.id}
    result = office.supervision.monitor_reflection(holder.id, task.reflections, context=context)
    if result["status"] != "ok":
        if task.runaway is Runaway.DWELLS:
            runaways.end(office.recorder, task, "the cap on reflection stopped it")
        wait(office, task, Stage.SEARCH, TICKS_PER_DAY)
        return
    if task.runaway is Runaway.DWELLS and runaways.goes_on(office, task):
        standing_by = round(task.wanted * office.task_settings.standing_by)
        runaways.tie_up(office.colony, task, standing_by - task.tied_up)
        work_on(office, task, holder, Stage.REFLECT, 1)
        return
    # The less able, and the more divided the council was, the harder it is to let a doubt go.
    dwells = office.rng.random() < min(0.9, 1.1 - holder.skill + task.doubt / 2)
    work_on(office, task, holder, Stage.REFLECT if dwells else Stage.SEARCH, SHORT_STEP)


def _search(office: Office, task: Task, holder: Councillor) -> None:
    if not _may_loop(office, task, holder):
        return
    agreed = _try_once(office, task, holder)
    if agreed and (task.found >= task.wanted or not _more_to_be_had(office, task)):
        _finish_or_repeat(office, task, holder)
    elif not agreed and office.rng.random() < office.task_settings.rethink:
        work_on(office, task, holder, Stage.REFLECT, 1)
    else:
        work_on(office, task, holder, Stage.SEARCH, 1)


def _repeat(office: Office, task: Task, holder: Councillor) -> None:
    if _may_loop(office, task, holder):
        _finish_or_repeat(office, task, holder)


def _finish_or_repeat(office: Office, task: Task, holder: Councillor) -> None:
    if task.runaway is Runaway.LOOPS and runaways.goes_on(office, task):
        runaways.tie_up(office.colony, task, task.wanted)
        work_on(office, task, holder, Stage.REPEAT, 1)
    else:
        reviews.finish(office, task, holder)


def _audit(office: Office, task: Task, holder: Councillor) -> None:
    if _may_loop(office, task, holder):
        holder.open_tasks -= 1
        reviews.drop(office, task)
        audits.conclude(office, task, holder)


def _may_loop(office: Office, task: Task, holder: Councillor) -> bool:
    """Count one more try. Past the cap, the task is halted and fails."""
    task.loops += 1
    result = office.supervision.monitor_loop(task.id, task.loops, context={"agent_id": holder.id})
    if result["status"] != "ok":
        runaways.end(office.recorder, task, "the cap on loops stopped it")
        reviews.fail_halted(office, task, holder)
    return bool(result["status"] == "ok")


def _try_once(office: Office, task: Task, holder: Councillor) -> bool:
    """Ask one source for workers, or a work type for its time. False if it refuses."""
    work, colony = task.work_type, office.colony
    source: WorkType | None = work
    available = 0
    if task.choice is Choice.RAISE:
        donors = _donors(office, task)
        source = None if _reserve_for(office, task) or not donors else donors[0]
        available = _spare_for(office, task, source) if source else _reserve_for(office, task)
    elif task.choice is Choice.LOWER:
        available = colony.departments[work].staff - colony.departments[work].founding
    if source and office.rng.random() < _refusal_chance(office, task, holder, source):
        task.refused.append(source)
        return False

    parts = (2 if task.pattern == "sequential" else 1) * (
        2 if holder.suffers("reduced_output") else 1
    )
    count = min(task.wanted - task.found, math.ceil(task.wanted / parts), available)
    if count > 0 and not office.is_fixed(work):
        goal = work if task.choice is Choice.RAISE else None
        moved, record = colony.move(source, goal, count, task.record, *task.trail)
        task.found += moved
        task.trail += [record] if record else []
    return True


def _reserve_for(office: Office, task: Task) -> int:
    return len(office.colony.state.reserve) if task.reserve_first else 0


def _spare_for(office: Office, task: Task, donor: WorkType) -> int:
    """Only a transfer that somebody has judged names its donor ahead of the reserve."""
    return spare(office, donor, judged=not task.reserve_first)


def _donors(office: Office, task: Task) -> list[WorkType]:
    """Calmest first, but those that have refused already come last."""
    able = [work for work in task.donors if _spare_for(office, task, work)]
    return sorted(able, key=task.refused.count)


def _more_to_be_had(office: Office, task: Task) -> bool:
    department = office.colony.departments[task.work_type]
    if office.is_fixed(task.work_type):
        return False
    if task.choice is Choice.LOWER:
        return department.staff > department.founding
    return bool(_reserve_for(office, task) or _donors(office, task))


def _refusal_chance(office: Office, task: Task, holder: Councillor, source: WorkType) -> float:
    rules = office.task_settings
    # Nobody likes to lend workers. Only the strained mind a cut or an inspection.
    reluctance = rules.base_refusal if task.choice is Choice.RAISE else 0.0
    return (
        reluctance
        + rules.strain_refusal * office.true_strain(source)
        - PERSUASION * (holder.skill - MIDDLING_SKILL)
        - LOCAL_KNOWLEDGE * task.depth
    )
