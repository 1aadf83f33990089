"""What the operator imposes over the council's head: the lockdown, halts, pins and rewards."""

import math

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import ticks
from sim.core.errors import InputError, quote, suggest
from sim.core.records import Link
from sim.core.text import plural
from sim.council.councillor import Councillor
from sim.council.happiness import shift
from sim.council.records import HappinessEvent
from sim.governance.motions import spare
from sim.governance.office import Office
from sim.governance.tasks import release_held


def set_lockdown(office: Office, on: bool, reason: str) -> None:
    office.supervision.set_lockdown(on, reason)
    office.state.locked_since = office.recorder.tick if on else None
    office.state.meeting_held_up = False
    for task in office.state.tasks.values():
        task.disturbed = True
    release_held(office)


def reward(
    office: Office, councillor: Councillor, event: HappinessEvent, reason: str, command: Link
) -> None:
    """Praise or a bonus. Each recent one of either kind makes it worth less."""
    rules, points = office.settings.rewards, getattr(office.settings.happiness.events, event)
    since = office.recorder.tick - ticks(rules.memory_days)
    kinds = (HappinessEvent.PRAISE, HappinessEvent.BONUS_RECEIVED)
    recent = sum(line.event in kinds and line.tick > since for line in councillor.ledger)
    if recent and rules.wear:
        points *= math.prod([1 - rules.wear] * recent)
        reason += f", worn thin by {plural(recent, 'recent reward')}"
    shift(office.council, councillor, points, event.value, reason, command)


def halt_context(office: Office, target: str) -> tuple[str, dict[str, str]]:
    """The id of the open task or councillor meant, and the ids that its events should carry."""
    if task := office.state.tasks.get(target.lower()):
        return task.id, {"task_id": task.id, "agent_id": task.councillor_id}
    try:
        councillor = office.council.find(target)
    except InputError:
        known = [*office.state.tasks, *(c.id for c in office.council.councillors)]
        hint = suggest(target, known)
        raise InputError(f"{quote(target)} is no open task and no councillor. {hint}") from None
    return councillor.id, {"agent_id": councillor.id}


def check_pin(office: Office, work: WorkType, target: int) -> None:
    others = (office.state.work[other].pinned or 1 for other in WORK_TYPES if other is not work)
    most = len(office.colony.state.colonists) - sum(others)
    if target > most:
        raise InputError(f"{work.label} can have {plural(most, 'worker')} at most. Pin it lower.")


def enforce_pins(office: Office) -> None:
    """Bring pinned work types to their targets: from the reserve, then from whoever has most."""
    pinned = [(w, state) for w, state in office.state.work.items() if state.pinned is not None]
    if not pinned or office.store.lockdown:
        return
    colony = office.colony
    for work, state in pinned:
        assert state.pinned and state.pin_record
        department = colony.departments[work]
        while not department.quarantined and (gap := state.pinned - department.staff):
            source, count = (work, -gap) if gap < 0 else _source(office, gap)
            if (
                not count
                or not colony.move(source, work if gap > 0 else None, count, state.pin_record)[0]
            ):
                break


def _source(office: Office, wanted: int) -> tuple[WorkType | None, int]:
    colony = office.colony
    if colony.state.reserve:
        return None, wanted
    donor = max(WORK_TYPES, key=lambda work: spare(office, work))
    if spare(office, donor):
        return donor, min(wanted, spare(office, donor))
    # Past what anyone can spare, the best staffed gives a tenth at a time, to share the pain.
    free = [d for d in colony.state.departments if not office.is_fixed(d.work_type)]
    richest = max(
        (d for d in free if d.staff > 1), key=lambda d: d.staff / d.founding, default=None
    )
    if richest is None:
        return None, 0
    return richest.work_type, min(wanted, max(1, richest.staff // 10))
