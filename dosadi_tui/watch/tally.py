"""What the watcher remembers of a log of any length. Every part of it is bounded."""

from collections import deque
from collections.abc import Iterable
from datetime import UTC, datetime

import attrs

from dosadi_tui.watch.entries import (
    KEPT_BYTES,
    QUIET_AFTER,
    BudgetUse,
    CountUse,
    LogEntry,
    entry_of,
    fields_of,
    kind_of,
    logged_risk,
    read_entry,
)
from dosadi_tui.watch.tasks import TaskTree
from sim.core.clock import TICKS_PER_DAY
from sim.core.records import risk_rank
from sim.supervision.events import SWITCH_EVENTS

KEPT_ALERTS = 2000
KEPT_SUBJECTS = 500
KEPT_TYPES = 200
OTHER_TYPES = "(other types)"


@attrs.frozen
class TypeCount:
    """A row of the Counts pane."""

    key: str
    count: int
    risk: str
    """The highest that an event of this type has had."""
    share: float
    """Of the commonest type's count."""


@attrs.frozen
class CapRow:
    """A task or an agent, by the count that is nearest its cap, or by one thing that it spends."""

    subject: str
    reading: CountUse | BudgetUse | None
    seen: str
    halted: bool
    quiet: bool = False
    """Whether it has not been heard from lately, as when it has finished."""
    no_budget: bool = False
    """Whether it spends with no cap on tokens, cost, time or calls."""

    @property
    def key(self) -> str:
        """Unique among the rows."""
        if isinstance(self.reading, BudgetUse):
            return repr((self.subject, self.reading.of))
        return self.subject

    @property
    def share(self) -> float:
        return self.reading.share if self.reading else 0.0

    @property
    def nearness(self) -> float:
        """How near it is to a cap, from 0 to 1, which is at the cap, past it, or halted."""
        return 1.0 if self.halted else self.share


@attrs.define
class _Latest:
    """The last entries about one task or agent."""

    named: LogEntry
    counted: dict[str, tuple[CountUse, LogEntry]] = attrs.Factory(dict)
    spent: LogEntry | None = None

    def readings(self) -> list[tuple[CountUse | BudgetUse | None, LogEntry]]:
        rows: list[tuple[CountUse | BudgetUse | None, LogEntry]] = []
        if self.counted:
            rows.append(max(self.counted.values(), key=lambda pair: pair[0].share))
        if self.spent:
            # Time always passes, so without a cap it is no news.
            rows += [
                (each, self.spent)
                for each in self.spent.spending
                if each.cap is not None or (each.used and each.of != "seconds")
            ]
        return rows or [(None, self.named)]


class LogTally:
    """The counts, alerts and latest figures of a log's lines so far."""

    def __init__(self) -> None:
        self.events = 0
        self.skipped = 0
        self.held: dict[str, None] = {}
        """Who has been refused since the lockdown began."""
        self.fresh_alerts: deque[LogEntry] = deque(maxlen=KEPT_ALERTS)
        self.tasks = TaskTree()
        self._earlier: deque[bytes | LogEntry] = deque(maxlen=KEPT_ALERTS)
        self._halted: frozenset[str] = frozenset()
        self._halted_rows: dict[str, CapRow] = {}
        self._counts: dict[str, int] = {}
        self._risks: dict[str, str] = {}
        self._latest: dict[str, _Latest] = {}
        self._tick = 0

    def take(self, lines: Iterable[bytes], *, earlier: bool = False) -> None:
        """Count lines. `earlier` ones come from before the rest, and change no task's row."""
        for line in lines:
            fields = fields_of(line)
            if fields is None:
                self.skipped += 1
                continue
            kind = kind_of(fields)
            risk = logged_risk(fields, kind)
            self._count(kind, risk)
            if not earlier:
                self._notice(entry_of(fields, line))
            elif risk != "low":
                # Most will be pushed out unseen, so only one too long to keep is read now.
                self._earlier.append(line if len(line) <= KEPT_BYTES else entry_of(fields, line))

    def take_earlier_alerts(self) -> list[LogEntry]:
        entries = [read_entry(each) if isinstance(each, bytes) else each for each in self._earlier]
        self._earlier.clear()
        return [entry for entry in entries if entry]

    def by_type(self) -> list[TypeCount]:
        """The gravest first, in an order that holds still while the counts move."""
        most = max(self._counts.values(), default=1)
        rows = [TypeCount(kind, n, self._risks[kind], n / most) for kind, n in self._counts.items()]
        return sorted(rows, key=lambda row: (-max(0, risk_rank(row.risk)), row.key))

    def standings(self, halted: frozenset[str]) -> list[CapRow]:
        """Nearest their caps first, then the most recent; the quiet last. Every halt is listed."""
        now = datetime.now(UTC)
        rows = [
            CapRow(
                subject,
                reading,
                entry.short_moment(),
                subject in halted,
                quiet=self._is_quiet(latest.named, now),
                no_budget=isinstance(reading, BudgetUse)
                and all(s.cap is None for s in entry.spending),
            )
            for subject, latest in reversed(self._latest.items())
            for reading, entry in latest.readings()
            if isinstance(reading, CountUse) or not self.tasks.shows(subject)
        ]
        if halted is not self._halted:  # There may be very many, so each one's row is made once.
            known, self._halted = self._halted_rows, halted
            self._halted_rows = {
                who: known.get(who) or CapRow(who, None, "", True) for who in sorted(halted)
            }
        rows.sort(key=lambda row: (row.quiet and not row.halted, -row.nearness, -row.share))
        at_cap = sum(row.halted or (row.nearness == 1 and not row.quiet) for row in rows)
        rows[at_cap:at_cap] = [
            row
            for who, row in self._halted_rows.items()
            if who not in self._latest and not self.tasks.shows(who)
        ]
        return rows

    def _is_quiet(self, last: LogEntry, now: datetime) -> bool:
        if last.tick is not None:
            return self._tick - last.tick > TICKS_PER_DAY
        return last.time is not None and now - last.time > QUIET_AFTER

    def _count(self, kind: str, risk: str) -> None:
        self.events += 1
        if kind not in self._counts and len(self._counts) >= KEPT_TYPES:
            kind = OTHER_TYPES
        self._counts[kind] = self._counts.get(kind, 0) + 1
        if risk_rank(risk) >= risk_rank(self._risks.get(kind, "")):
            self._risks[kind] = risk

    def _notice(self, entry: LogEntry) -> None:
        self._tick = self._tick if entry.tick is None else entry.tick
        if entry.risk != "low":
            self.fresh_alerts.append(entry)
        if entry.kind in SWITCH_EVENTS:
            self.held.clear()
        elif entry.kind == "lockdown_enforced" and entry.subject and len(self.held) < KEPT_SUBJECTS:
            self.held[entry.subject] = None
        self.tasks.notice(entry)
        for subject in entry.named:
            if entry.named[0].endswith(f"/{subject}"):
                continue  # The name that a guard's child task was given by its header.
            latest = self._latest[subject] = self._latest.pop(subject, _Latest(entry))
            latest.named = entry
            if subject == entry.subject and entry.count:
                latest.counted[entry.count.of] = entry.count, entry
            # What is spent is the task's, also in an event about its halted agent.
            if subject == entry.named[0] and entry.spending:
                latest.spent = entry
        while len(self._latest) > KEPT_SUBJECTS:
            del self._latest[next(iter(self._latest))]
