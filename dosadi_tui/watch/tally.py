"""What the watcher remembers of a log of any length. Every part of it is bounded."""

from collections import deque
from collections.abc import Iterable, Mapping

import attrs

from dosadi_tui.watch.entries import (
    KEPT_BYTES,
    Entry,
    Reading,
    entry_of,
    fields_of,
    kind_of,
    read_entry,
    risk_of,
)
from sim.supervision.events import RISK_LEVELS

KEPT_ALERTS = 2000
KEPT_SUBJECTS = 500
KEPT_TYPES = 200
OTHER_TYPES = "(other types)"

_RANK = {risk: rank for rank, risk in enumerate(RISK_LEVELS)}


@attrs.frozen
class TypeCount:
    key: str
    count: int
    risk: str
    """The highest that an event of this type has had."""
    share: float
    """Of the commonest type's count."""


@attrs.frozen
class Standing:
    """A task or an agent, by whichever of its latest counts is nearest its cap."""

    key: str
    reading: Reading | None
    seen: str
    halt: str | None

    @property
    def nearness(self) -> float:
        """From 0 to 1, which is at the cap or past it."""
        return 1.0 if self.halt is not None else _share(self.reading)


class Tally:
    def __init__(self) -> None:
        self.events = 0
        self.skipped = 0
        self.held: dict[str, None] = {}
        """Who has been refused since the lockdown began."""
        self.fresh_alerts: deque[Entry] = deque(maxlen=KEPT_ALERTS)
        self._earlier: deque[bytes | Entry] = deque(maxlen=KEPT_ALERTS)
        self._counts: dict[str, int] = {}
        self._risks: dict[str, str] = {}
        self._latest: dict[str, dict[str, Entry]] = {}

    def take(self, lines: Iterable[bytes], *, earlier: bool = False) -> None:
        """`earlier` lines come from before those already taken, so they change no standing."""
        for line in lines:
            fields = fields_of(line)
            if fields is None:
                self.skipped += 1
                continue
            kind = kind_of(fields)
            risk = risk_of(fields, kind)
            self._count(kind, risk)
            if not earlier:
                self._notice(entry_of(fields, line))
            elif risk != "low":
                # Most will be pushed out unseen, so only one too long to keep is read now.
                self._earlier.append(line if len(line) <= KEPT_BYTES else entry_of(fields, line))

    def take_earlier_alerts(self) -> list[Entry]:
        entries = [read_entry(each) if isinstance(each, bytes) else each for each in self._earlier]
        self._earlier.clear()
        return [entry for entry in entries if entry]

    def by_type(self) -> list[TypeCount]:
        """The gravest first, in an order that holds still while the counts move."""
        most = max(self._counts.values(), default=1)
        rows = [TypeCount(kind, n, self._risks[kind], n / most) for kind, n in self._counts.items()]
        return sorted(rows, key=lambda row: (-_RANK.get(row.risk, 0), row.key))

    def standings(self, halts: Mapping[str, str]) -> list[Standing]:
        """Nearest their caps first, then the most recent. Every halt is among them."""
        rows = []
        for subject, entries in reversed(self._latest.items()):
            nearest = max(entries.values(), key=lambda entry: _share(entry.reading))
            rows.append(
                Standing(subject, nearest.reading, nearest.short_moment(), halts.get(subject))
            )
        unseen = sorted(halts.keys() - self._latest.keys())
        rows += [Standing(subject, None, "", halts[subject]) for subject in unseen]
        return sorted(rows, key=lambda row: -row.nearness)

    def _count(self, kind: str, risk: str) -> None:
        self.events += 1
        if kind not in self._counts and len(self._counts) >= KEPT_TYPES:
            kind = OTHER_TYPES
        self._counts[kind] = self._counts.get(kind, 0) + 1
        if _RANK.get(risk, -1) >= _RANK.get(self._risks.get(kind, ""), -1):
            self._risks[kind] = risk

    def _notice(self, entry: Entry) -> None:
        if entry.risk != "low":
            self.fresh_alerts.append(entry)
        if entry.kind in ("lockdown_engaged", "lockdown_lifted"):
            self.held.clear()
        elif entry.kind == "lockdown_enforced" and entry.subject and len(self.held) < KEPT_SUBJECTS:
            self.held[entry.subject] = None
        if entry.reading and entry.subject:
            entries = self._latest[entry.subject] = self._latest.pop(entry.subject, {})
            entries[entry.reading.monitor] = entry
            if len(self._latest) > KEPT_SUBJECTS:
                del self._latest[next(iter(self._latest))]


def _share(reading: Reading | None) -> float:
    if reading is None:
        return 0.0
    return 1.0 if reading.count >= reading.cap else reading.count / reading.cap
