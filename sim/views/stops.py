"""Each lockdown and quarantine of a run: who threw it, why, for how long, and what it has cost."""

import math
from collections.abc import Iterable

import attrs

from sim.colony.unmet import STOPS_KEPT, WorkMeter, stop_account
from sim.colony.work_types import WorkType
from sim.commands import Entry, Explain, Lockdown, Quarantine
from sim.journal import end_of


@attrs.frozen
class Stoppage:
    """One lockdown or quarantine, from its throw to its lifting."""

    work_type: WorkType | None
    """None for a lockdown."""
    since: int
    by: str
    reason: str
    until: int | None
    """When it was lifted or will lift itself. None while it stays on until somebody lifts it."""
    on: bool = True
    lifted_by: str = ""
    """Empty unless somebody lifted it."""
    lost: float | None = None
    """The worker-days that have lapsed because of it. None if an older save did not count them."""
    behind: float = 0.0
    """The worker-days of backlog that it has built up, and that still wait."""

    @property
    def name(self) -> str:
        """`the lockdown`, or such as `the quarantine of Water`."""
        return f"the quarantine of {self.work_type.label}" if self.work_type else "the lockdown"


def stoppages(entries: Iterable[Entry], now: int, meter: WorkMeter) -> list[Stoppage]:
    """The latest of those that these commands have made, oldest first."""
    found: list[Stoppage] = []
    latest: dict[WorkType | None, int] = {}
    for entry in entries:
        if not isinstance(command := entry.command, Lockdown | Quarantine | Explain):
            continue
        work = WorkType(command.work_type) if isinstance(command, Quarantine) else None
        if work in latest and _is_on(found[latest[work]], entry.tick):
            found[latest[work]] = _after(found[latest[work]], entry, command)
        elif not isinstance(command, Explain) and command.on:
            latest[work], until = len(found), end_of(entry) if command.hours else None
            found.append(Stoppage(work, entry.tick, entry.by, command.reason, until))
    recent = len(found) - STOPS_KEPT
    kept = [stop for at, stop in enumerate(found) if at >= recent or _is_on(stop, now)]
    return [_as_it_stands(stop, now, meter) for stop in kept]


def _is_on(stop: Stoppage, tick: int) -> bool:
    return stop.until is None or stop.until > tick


def _after(stop: Stoppage, entry: Entry, command: Lockdown | Quarantine | Explain) -> Stoppage:
    """A second throw can only put its end off, or give it the reason that it lacks."""
    if isinstance(command, Explain):
        return attrs.evolve(stop, reason=command.reason)
    if not command.on:
        return attrs.evolve(stop, until=entry.tick, lifted_by=entry.by)
    until = max(stop.until, end_of(entry)) if stop.until and command.hours else None
    return attrs.evolve(stop, until=until, reason=stop.reason or command.reason)


def _as_it_stands(stop: Stoppage, now: int, meter: WorkMeter) -> Stoppage:
    account = stop_account(stop.work_type, stop.since)
    counted = stop.since >= meter.booked_from
    lasted = stop.until != stop.since  # Else the account is that of one thrown right after it.
    return attrs.evolve(
        stop,
        on=_is_on(stop, now),
        lost=meter.lapsed.get(account, 0.0) * lasted if counted else None,
        behind=math.fsum([each.get(account, 0.0) for each in meter.waiting.values()]) * lasted,
    )
