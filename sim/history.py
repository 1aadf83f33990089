"""The recent past, for browsing. It is bounded, and nothing in the world depends on it."""

from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import Any

import attrs

from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WORK_NAMES
from sim.core.numbers import mean
from sim.core.records import Record
from sim.council.records import GraveyardRecord, HappinessChange, Vote
from sim.events import (
    CommandGiven,
    Event,
    Fired,
    LockdownEngaged,
    LockdownLifted,
    QuarantineEngaged,
    QuarantineLifted,
    Resigned,
    ShockBegan,
)
from sim.governance.judgement.records import Estimate, EstimateMark
from sim.governance.series import DayRecord

Caused = Event | Vote | HappinessChange | GraveyardRecord | Estimate | EstimateMark
"""The records that link to their causes."""

LEVEL = "level:"
"""It begins an id that can be acknowledged, of a risk that was reached with no event."""
DAYS_KEPT = 730
"""Past this many daily rows, every second one of the older half is dropped."""
SUMS_KEPT = 7300
"""The running sums of this many days are kept: twenty years'."""
SUMMED = (
    *("unmet", "strain", "queue", "incidents", "water", "food", "avg_happiness", "avg_performance"),
    *(
        "stress",
        "morale",
        *(f"{kind}_{work}" for kind in ("staff", "unmet") for work in WORK_NAMES),
    ),
)
"""The daily series that have running sums. Saves hold them in this order."""
_PARTS = 10_000
"""A daily figure has four decimals, so sums in ten-thousandths are exact."""
_AT_THE_START = (0,) * len(SUMMED)
_MILESTONES = {
    ShockBegan: "shock",
    Fired: "firing",
    Resigned: "firing",
    CommandGiven: "command",
    LockdownEngaged: "lockdown",
    LockdownLifted: "lifted",
    QuarantineEngaged: "quarantine",
    QuarantineLifted: "quarantine_lifted",
}
"""A stop is marked by its own events, since it may lift itself with no command."""


@attrs.frozen
class Milestone:
    """A moment worth showing on a timeline."""

    tick: int
    kind: str
    """`shock`, `firing`, `command`, `lockdown`, `lifted`, `quarantine` or `quarantine_lifted`."""
    text: str
    record_id: str


@attrs.define
class History:
    """Each kind of record, oldest first."""

    limit: int
    reports: deque[AdminLogEntry] = attrs.Factory(deque)
    votes: deque[Vote] = attrs.Factory(deque)
    alerts: deque[Event] = attrs.Factory(deque)
    """Events above low risk."""
    events: deque[Event] = attrs.Factory(deque)
    """All other events."""
    happiness: deque[HappinessChange] = attrs.Factory(deque)
    graves: deque[GraveyardRecord] = attrs.Factory(deque)
    milestones: deque[Milestone] = attrs.Factory(deque)
    days: list[DayRecord] = attrs.Factory(list)
    unread: set[str] = attrs.Factory(set)
    """The ids of flagged reports that nobody has opened."""
    acknowledged: set[str] = attrs.Factory(set)
    """The ids of the events and reports that somebody has acknowledged."""
    estimates: deque[Estimate] = attrs.Factory(deque)
    estimate_marks: deque[EstimateMark] = attrs.Factory(deque)
    milestones_ahead: list[Milestone] = attrs.field(factory=list, eq=False)
    """Those of the future that the last rewind left. `known_milestones` says which still hold."""
    sums: dict[int, tuple[int | None, ...]] = attrs.Factory(dict)
    """By day, each of `SUMMED` added up from day 1. None if any day has lacked that figure."""

    def __attrs_post_init__(self) -> None:
        if not self.sums:  # Older saves have none, but may still have the rows to make them from.
            for row in self.days:
                self._sum_up(row)

    def add(self, record: Record) -> None:
        if isinstance(record, AdminLogEntry):
            if record.flagged:
                self.unread.add(record.log_id)
            self._keep(self.reports, record)
        elif isinstance(record, Event):
            self._keep(self.events if record.risk == "low" else self.alerts, record)
            throws = isinstance(record, CommandGiven) and record.do in ("lockdown", "quarantine")
            if (kind := _MILESTONES.get(type(record))) and not throws:
                self.milestones.append(Milestone(record.tick, kind, record.text, record.id))
                if len(self.milestones) > self.limit:
                    self.milestones.popleft()
        elif isinstance(record, Estimate):
            self._keep(self.estimates, record)
        elif isinstance(record, EstimateMark):
            self._keep(self.estimate_marks, record)
        elif isinstance(record, HappinessChange):
            self._keep(self.happiness, record)
        elif isinstance(record, Vote):
            self._keep(self.votes, record)
        elif isinstance(record, GraveyardRecord):
            self._keep(self.graves, record)
        elif isinstance(record, DayRecord):
            self.days.append(record)
            self._sum_up(record)
            if len(self.days) > DAYS_KEPT:
                del self.days[1 : DAYS_KEPT // 2 : 2]

    def mean(self, series: str, since: int, until: int) -> float | None:
        """The mean of one of `SUMMED` over the days after day `since`, up to day `until`.

        None unless every one of those days is accounted for.
        """
        if (count := until - since) <= 0:
            return None
        before, after, column = self._sums_on(since), self._sums_on(until), SUMMED.index(series)
        first, last = before and before[column], after and after[column]
        if isinstance(first, int) and isinstance(last, int):
            return (last - first) / (count * _PARTS)
        rows = [row for row in self.days if since < row.day <= until and series in row.values]
        return mean(row.values[series] for row in rows) if len(rows) == count else None

    def known_milestones(self, now: int, frontier: int) -> list[Milestone]:
        """Those of the past, and those that a replay has yet to reach."""
        ahead = (each for each in self.milestones_ahead if now < each.tick <= frontier)
        return [*self.milestones, *ahead]

    def acknowledge(self, ids: set[str]) -> None:
        """Note those records and levels as seen. Records that are not kept are passed over."""
        self.unread -= ids
        kept: Iterator[Record] = chain(self.alerts, self.events, self.reports)
        self.acknowledged |= ids.intersection(record.id for record in kept)
        self.acknowledged |= {each for each in ids if each.startswith(LEVEL)}

    def records(self) -> Iterator[Record]:
        return chain(self._with_causes(), self.reports)

    def get(self, record_id: str) -> Record | None:
        """The record, unless it has aged out."""
        kind = record_id.partition(":")[0]
        shelves: dict[str, deque[Any]] = {
            "admin_log": self.reports,
            "vote": self.votes,
            "happiness": self.happiness,
            "grave": self.graves,
            "estimate": self.estimates,
            "mark": self.estimate_marks,
        }
        if kind in shelves:
            candidates: Iterator[Record] = reversed(shelves[kind])
        else:
            candidates = chain(reversed(self.alerts), reversed(self.events))
        return next((record for record in candidates if record.id == record_id), None)

    def effects_of(self, record_id: str) -> list[Record]:
        """The records that name this one among their causes, oldest first."""
        found = [r for r in self._with_causes() if any(c.id == record_id for c in r.caused_by)]
        return sorted(found, key=order_of)

    def copy(self) -> "History":
        """Cheap: the records are frozen, and so are shared."""
        shelves = attrs.asdict(self, recurse=False, filter=lambda field, _: field.name != "limit")
        return History(self.limit, **{name: shelf.copy() for name, shelf in shelves.items()})

    def _with_causes(self) -> Iterator[Caused]:
        shelves = self.alerts, self.events, self.votes, self.happiness, self.graves
        return chain(*shelves, self.estimates, self.estimate_marks)

    def _sums_on(self, day: int) -> tuple[int | None, ...] | None:
        return self.sums.get(day) if day else _AT_THE_START

    def _sum_up(self, row: DayRecord) -> None:
        if before := self._sums_on(row.day - 1):
            self.sums[row.day] = tuple(
                None if total is None or value is None else total + round(value * _PARTS)
                for total, value in zip(before, map(row.values.get, SUMMED), strict=True)
            )
            self.sums.pop(row.day - SUMS_KEPT, None)

    def _keep(self, shelf: deque[Any], record: Record) -> None:
        shelf.append(record)
        while len(shelf) > self.limit:
            gone = shelf.popleft().id
            self.unread.discard(gone)
            self.acknowledged.discard(gone)


def order_of(record: Record) -> tuple[int, int]:
    """A sort key that puts records in the order in which they happened."""
    serial = record.id.rpartition(":")[2]
    return record.tick, int(serial) if serial.isdecimal() else 0
