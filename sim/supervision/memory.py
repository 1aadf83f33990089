"""The store of a simulation: plain data that is saved with the rest of the world."""

import attrs

from sim.supervision.events import Event


@attrs.define
class MemoryStore:
    """A simulation's lockdown, halts and event counts."""

    lockdown: bool = False
    halts: dict[str, str] = attrs.Factory(dict)
    """The reason for each halted id."""
    counts: dict[str, int] = attrs.Factory(dict)
    """How many events there have been of each type."""

    def switch(self, on: bool, event: Event) -> None:
        self.lockdown = on

    def halt_reason(self, target: str) -> str | None:
        return self.halts.get(target)

    def halt(self, target: str, reason: str) -> None:
        self.halts[target] = reason

    def forget(self, target: str) -> None:
        """Drop a halt without an event, as when its task has closed."""
        self.halts.pop(target, None)

    def record(self, event: Event) -> None:
        kind = event["event_type"]
        self.counts[kind] = self.counts.get(kind, 0) + 1
