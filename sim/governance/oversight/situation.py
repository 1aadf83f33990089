"""Drawing up the `Situation`: the one door through which the world reaches an overseer."""

from collections.abc import Container
from functools import lru_cache

from sim.colony.people import crew_label, work_of
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR, day_of
from sim.governance.judgement.briefing import make_briefing
from sim.governance.meeting import MEETING_HOUR
from sim.governance.office import Office
from sim.governance.oversight import checks, stops
from sim.governance.oversight.outlook import outlook_of
from sim.governance.state import Task
from sim.policy import Handoff, Inspection, Order, Situation, Stop


def calls_for_overseer(office: Office) -> bool:
    """True at the hour of the meeting, and on every hour while a surge, stop or check is open."""
    state, now = office.state.oversight, office.recorder.tick
    return now % TICKS_PER_HOUR == 0 and (
        now % TICKS_PER_DAY == MEETING_HOUR * TICKS_PER_HOUR
        or state.surging
        or office.store.lockdown
        or bool(state.quarantined_since)
        or any(not each.done or each.record.tick == now for each in state.inspections)
        or any(task.audit for task in office.state.tasks.values())
    )


def situation_of(
    office: Office, held_by_person: Container[WorkType | None], refused: tuple[str, ...] = ()
) -> Situation:
    """What there is to go by now. `held_by_person` has None for the lockdown."""
    state, now, outlook = office.state.oversight, office.recorder.tick, outlook_of(office)
    tasks = office.state.tasks.values()

    def ago(tick: float) -> int:
        return int(now - tick) // TICKS_PER_HOUR

    return Situation(
        day_of(now),
        now % TICKS_PER_DAY // TICKS_PER_HOUR,
        make_briefing(office),
        lockdown=office.store.lockdown,
        quarantined=tuple(work.value for work in WORK_TYPES if work in state.quarantined_since),
        stops=tuple(
            _stop(office, work, ago(since), work in held_by_person)
            for work in (None, *WORK_TYPES)
            if (since := stops.thrown_at(office, work)) is not None
        ),
        surge=state.surging,
        surge_hours=None if state.surge.since is None else ago(state.surge.since),
        surge_source=outlook.source.value if state.surging and outlook.source else None,
        delegations=outlook.delegations,
        handoffs=tuple(
            Handoff(ago(each.tick), *_named(each.giver), *_named(each.taker))
            for each in state.handoffs
            if each.tick > now - TICKS_PER_DAY
        ),
        checks_left=checks.left_today(office),
        inspecting=tuple(crew_label(each.crew_id) for each in state.inspections if not each.done),
        auditing=tuple(task.audit.crew_label for task in tasks if task.audit),
        inspections=tuple(
            Inspection(ago(each.record.tick), *_named(each.crew_id), each.spoilt)
            for each in state.inspections
            if each.done
        ),
        orders=tuple(_order(office, task) for task in tasks if task.under_way),
        daily_work={work.value: asked for work, asked in outlook.daily_work.items()},
        unmet={w.value: office.colony.state.meter.yesterday[w].unmet for w in WORK_TYPES},
        refused=refused,
    )


@lru_cache(maxsize=4096)
def _named(crew_id: str) -> tuple[str, str]:
    """Its label and its work type. A surge has scores of hand-offs, and is shown every hour."""
    return crew_label(crew_id), work_of(crew_id).value


def _stop(office: Office, work: WorkType | None, hours_ago: int, by_person: bool) -> Stop:
    now = office.recorder.tick
    start, end = stops.takes_hold_at(office, work) or now, stops.lifts_at(office, work)
    hours_left = None if end is None else (end - now) / TICKS_PER_HOUR
    name = work.value if work else None
    return Stop(name, hours_ago, (start - now) / TICKS_PER_HOUR, hours_left, by_person)


def _order(office: Office, task: Task) -> Order:
    holder = office.council.by_id(task.councillor_id)
    name, halted = holder.name if holder else "", task.id in office.store.halts
    return Order(task.id, task.title, name, task.work_type.value, task.rounds, halted)
