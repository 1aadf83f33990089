"""What is due when, as plain data that saves like any other state."""

import heapq

import attrs


@attrs.define
class Schedule:
    """A heap of `(tick, sequence, kind, subject)`. Entries of one tick keep their order."""

    entries: list[tuple[int, int, str, str]] = attrs.Factory(list)
    sequence: int = 0

    def add(self, tick: int, kind: str, subject: str = "") -> None:
        self.sequence += 1
        heapq.heappush(self.entries, (tick, self.sequence, kind, subject))

    @property
    def next_tick(self) -> int:
        return self.entries[0][0]

    def pop(self) -> tuple[str, str]:
        _, _, kind, subject = heapq.heappop(self.entries)
        return kind, subject

    def due(self, kind: str, subject: str) -> int | None:
        """The tick of such an entry, if there is one."""
        return next((each[0] for each in self.entries if each[2:] == (kind, subject)), None)

    def cancel(self, kind: str, subject: str) -> None:
        # The heap's order is part of the digest, so it is left alone unless something goes.
        if self.due(kind, subject) is not None:
            self.entries = sorted(each for each in self.entries if each[2:] != (kind, subject))
