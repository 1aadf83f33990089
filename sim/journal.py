"""The commands of a run, its scenario's and its operator's, and how far it has got through them."""

import bisect
from collections.abc import Iterable, Iterator, Sequence

import attrs

from sim.commands import Command, Entry, Lockdown, Quarantine

_NEVER = 2**62
LOCKDOWN = "lockdown"
"""The switch of the whole colony. A quarantine's switch is called by its work type."""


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

    def is_held(self, switch: str) -> bool:
        """Whether only a new command can lift it, so that throwing it again adds nothing."""
        entry = _thrown(self.entries[: self.applied]).get(switch)
        return bool(entry and entry.until_lifted) and switch in self.staying_on()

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
        thrown = _thrown(self.entries[: self.applied]).get(switch)
        return entry is self.timeline[self._scripted - 1] and bool(thrown and thrown.until_lifted)

    def thrown(self) -> dict[str, Entry]:
        """The switches that are on, each with the command that keeps it so."""
        return _thrown(self.past())

    def staying_on(self, tick: int | None = None) -> set[str]:
        """Those of `thrown` that are on all the way to `tick`, past or future, or else for good."""
        end = _NEVER if tick is None else tick
        ahead = merged(self.timeline, self.entries)[len(self.past()) :]
        lifted = {switch_of(e.command) for e in ahead if e.tick <= end and not is_throw(e.command)}
        return {switch for switch, entry in self.thrown().items() if entry.tick <= end} - lifted

    def lockdown_entry(self) -> Entry | None:
        """The command that began the present lockdown: when, by whom and why."""
        began = None
        for entry in self.past():
            if isinstance(entry.command, Lockdown):
                began = (began or entry) if entry.command.on else None
        return began


def switch_of(command: Command) -> str:
    """The switch that a command throws or lifts. Empty for any other command."""
    if isinstance(command, Quarantine):
        return command.work_type
    return LOCKDOWN if isinstance(command, Lockdown) else ""


def is_throw(command: Command) -> bool:
    """Whether it puts a lockdown or a quarantine on."""
    return isinstance(command, Lockdown | Quarantine) and command.on


def merged(timeline: Sequence[Entry], journal: Sequence[Entry]) -> list[Entry]:
    """Both in the order in which they act, without the timeline's lifts that are overruled."""
    both = [*((each, True) for each in timeline), *((each, False) for each in journal)]
    acting, held = [], set[str]()
    for entry, scripted in sorted(both, key=lambda pair: pair[0].tick):
        switch = switch_of(entry.command)
        if is_throw(entry.command):
            if entry.until_lifted and not scripted:
                held.add(switch)
        elif switch in held:
            if scripted:
                continue
            held.remove(switch)
        acting.append(entry)
    return acting


def _thrown(entries: Iterable[Entry]) -> dict[str, Entry]:
    thrown: dict[str, Entry] = {}
    for entry in entries:
        switch = switch_of(entry.command)
        if not is_throw(entry.command):
            thrown.pop(switch, None)
        elif switch not in thrown or entry.until_lifted > thrown[switch].until_lifted:
            thrown[switch] = entry
    return thrown


def _tick_of(entries: Sequence[Entry], index: int) -> int:
    return entries[index].tick if index < len(entries) else _NEVER
