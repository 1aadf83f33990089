"""Keeping Python's garbage collector from holding the worker up.

Left alone, it now and then scans every colonist, and at 100,000 of them no key is answered for half
a second. Here it sees only what the last slice has made, and scans the rest on a slow schedule.
"""

import gc
from time import monotonic

_TIME_PER_SCAN = 1000
"""A full scan is made once this many times its own cost has passed."""


class Collector:
    def __init__(self, first_cost: float) -> None:
        self._due = monotonic() + _TIME_PER_SCAN * first_cost
        self._generation = 0

    def collect_if_due(self, generation: int) -> None:
        """A run that has been replaced is full of cycles and may be large, so it goes at once."""
        if generation != self._generation or monotonic() >= self._due:
            began, self._generation = monotonic(), generation
            gc.unfreeze()
            gc.collect()
            self._due = began + _TIME_PER_SCAN * (monotonic() - began)
        gc.freeze()
