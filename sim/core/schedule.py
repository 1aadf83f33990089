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
