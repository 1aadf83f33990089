"""The commands of a run, its scenario's and its operator's, and how far it has got through them."""

import bisect
from collections.abc import Iterator, Sequence

import attrs

from sim.commands import Command, Entry, Lockdown

_NEVER = 2**62


@attrs.define
class Journal:
    timeline: Sequence[Entry]
    """The scenario's commands."""
    entries: list[Entry] = attrs.Factory(list)
    """The operator's."""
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

    def holds(self, command: Command, by: str, since: int) -> bool:
        return any(e.tick >= since and e.by == by and e.command == command for e in self.entries)

    def past(self) -> list[Entry]:
        """Both kinds of command so far, in the order in which they acted."""
        past = [*self.timeline[: self._scripted], *self.entries[: self.applied]]
        return sorted(past, key=lambda entry: entry.tick)

    def lockdown_entry(self) -> Entry | None:
        """The command that began the present lockdown: when, by whom and why."""
        began = None
        for entry in self.past():
            if isinstance(entry.command, Lockdown):
                began = (began or entry) if entry.command.on else None
        return began


def _tick_of(entries: Sequence[Entry], index: int) -> int:
    return entries[index].tick if index < len(entries) else _NEVER
