"""The commands of a run, its scenario's and its operator's, and how far it has got through them."""

import bisect
from collections.abc import Iterable, Iterator, Sequence

import attrs

from sim.commands import Command, Entry, Lockdown, Quarantine
from sim.core.clock import ticks

_NEVER = 2**62
LOCKDOWN = "lockdown"
"""The switch of the whole colony. A quarantine's switch is called by its work type."""


@attrs.define
class Journal:
    timeline: Sequence[Entry]
    """The scenario's commands."""
    entries: list[Entry] = attrs.Factory(list)
    """Those given during the run: by a person, an overseer or a breakpoint."""
    applied: int = 0
    """How many of `entries` have happened. After a rewind, the rest lie ahead."""
    _scripted: int = 0
    """How much of the timeline has happened."""

    @classmethod
    def at(
        cls, tick: int, timeline: Sequence[Entry], entries: Sequence[Entry], applied: int
    ) -> "Journal":
        scripted = bisect.bisect(timeline, tick, key=lambda entry: entry.tick)
        return cls(timeline, list(entries), applied, scripted)

    @property
    def next_tick(self) -> int:
        return min(_tick_of(self.timeline, self._scripted), _tick_of(self.entries, self.applied))

    def take_due(self, tick: int) -> Iterator[Entry]:
        """At one tick the timeline acts first: the operator only ever sees a finished tick."""
        while _tick_of(self.timeline, self._scripted) <= tick:
            self._scripted += 1
            yield self.timeline[self._scripted - 1]
        while _tick_of(self.entries, self.applied) <= tick:
            self.applied += 1
            yield self.entries[self.applied - 1]

    def add(self, entry: Entry) -> None:
        """It takes the place of any entries that lay ahead."""
        self.entries[self.applied :] = [entry]
        self.applied = len(self.entries)

    def is_held(self, switch: str, now: int) -> bool:
        """Whether only a new command can lift it, so that throwing it again adds nothing."""
        throws = _stops(self.entries[: self.applied], now).get(switch, [])
        held = any(each.until_lifted and end_of(each) == _NEVER for each in throws)
        return held and switch in self.staying_on(now)

    def holds(self, command: Command, by: str, since: int) -> bool:
        return any(e.tick >= since and e.by == by and e.command == command for e in self.entries)

    def past(self) -> list[Entry]:
        """Both kinds of command so far, in the order in which they acted."""
        return merged(self.timeline[: self._scripted], self.entries[: self.applied])

    def overrules(self, entry: Entry) -> bool:
        """Whether `entry`, just taken from the timeline, would lift what somebody has thrown."""
        switch = switch_of(entry.command)
        if not switch or is_throw(entry.command) or not self._scripted:
            return False
        throws = _stops(self.entries[: self.applied], entry.tick).get(switch, [])
        held = any(each.until_lifted and end_of(each) > entry.tick for each in throws)
        return held and entry is self.timeline[self._scripted - 1]

    def stops(self, now: int) -> dict[str, list[Entry]]:
        """The switches that are on, each with all its throws since it was last off."""
        return _stops(self.past(), now)

    def staying_on(self, now: int, tick: int | None = None) -> set[str]:
        """Those of `stops` that are on all the way to `tick`, past or future, or else for good."""
        end = _NEVER - 1 if tick is None else tick
        ahead = merged(self.timeline, self.entries)[len(self.past()) :]
        lifted = {switch_of(e.command) for e in ahead if e.tick <= end and not is_throw(e.command)}
        firmest = {
            switch: max(throws, key=lambda each: (end_of(each), each.until_lifted))
            for switch, throws in self.stops(now).items()
        }
        return {key for key, each in firmest.items() if each.tick <= end < end_of(each)} - lifted


def switch_of(command: Command) -> str:
    """The switch that a command throws or lifts. Empty for any other command."""
    if isinstance(command, Quarantine):
        return command.work_type
    return LOCKDOWN if isinstance(command, Lockdown) else ""


def is_throw(command: Command) -> bool:
    """Whether it puts a lockdown or a quarantine on."""
    return isinstance(command, Lockdown | Quarantine) and command.on


def end_of(throw: Entry) -> int:
    """The tick at which its hours are up. Without any, one that is never reached."""
    hours = throw.command.hours if isinstance(throw.command, Lockdown | Quarantine) else None
    return _NEVER if hours is None else throw.tick + ticks(hours / 24)


def merged(timeline: Sequence[Entry], journal: Sequence[Entry]) -> list[Entry]:
    """Both in the order in which they act, without the timeline's lifts that are overruled."""
    both = [*((each, True) for each in timeline), *((each, False) for each in journal)]
    acting, held_until = [], dict[str, int]()
    for entry, scripted in sorted(both, key=lambda pair: pair[0].tick):
        switch = switch_of(entry.command)
        if is_throw(entry.command):
            if entry.until_lifted and not scripted:
                held_until[switch] = max(end_of(entry), held_until.get(switch, 0))
        elif held_until.get(switch, 0) > entry.tick:
            if scripted:
                continue
            del held_until[switch]
        acting.append(entry)
    return acting


def _stops(entries: Iterable[Entry], now: int) -> dict[str, list[Entry]]:
    throws: dict[str, list[Entry]] = {}
    ends: dict[str, int] = {}
    for entry in entries:
        switch = switch_of(entry.command)
        if not is_throw(entry.command):
            ends[switch] = 0
        elif ends.get(switch, 0) > entry.tick:
            throws[switch].append(entry)
            ends[switch] = max(ends[switch], end_of(entry))
        else:
            throws[switch], ends[switch] = [entry], end_of(entry)
    return {switch: each for switch, each in throws.items() if ends[switch] > now}


def _tick_of(entries: Sequence[Entry], index: int) -> int:
    return entries[index].tick if index < len(entries) else _NEVER
