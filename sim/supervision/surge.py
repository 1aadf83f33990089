"""Telling a surge: more events within a window of time than a limit allows.

No cap on one task sees trouble that spreads as many small tasks. Only their rate gives it away.
Time is in any unit, and comes from the caller: ticks in the colony, seconds in a fleet.
"""

import attrs

BATCHES_PER_WINDOW = 60
CALM_SHARE = 0.5
"""A surge is over at this share of the limit, so that a rate near the limit is only one surge."""


@attrs.define
class Batch:
    """The events that came at about the same time."""

    start: float
    events: int


@attrs.define
class SurgeDetector:
    """Counts recent events. The limit and the window come with each call, as they may change.

    Events are counted in batches, so that the state stays small at any rate. A batch leaves the
    window with its first event: a count is never too high, and misses at most the events of the
    window's oldest sixtieth.
    """

    batches: list[Batch] = attrs.Factory(list)
    since: float | None = None
    """When the present surge began. None while there is none."""

    def record(self, now: float, limit: float, window: float) -> bool:
        """Count one event. True if it begins a surge, which is once until that has `ended`."""
        self.batches = self._recent(now, window)
        if self.batches and now - self.batches[-1].start < window / BATCHES_PER_WINDOW:
            self.batches[-1].events += 1
        else:
            self.batches.append(Batch(float(now), 1))
        if self.since is not None or self.count(now, window) <= limit:
            return False
        self.since = float(now)
        return True

    def ended(self, now: float, limit: float, window: float) -> bool:
        """End the surge if it has died down. True once for each surge."""
        if self.since is None or self.count(now, window) > limit * CALM_SHARE:
            return False
        self.since = None
        return True

    def count(self, now: float, window: float) -> int:
        """The events of the last `window`. It changes nothing."""
        return sum(batch.events for batch in self._recent(now, window))

    def _recent(self, now: float, window: float) -> list[Batch]:
        # A batch can lie in the future, if a wall clock was set back.
        return [batch for batch in self.batches if 0 <= now - batch.start < window]
