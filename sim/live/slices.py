"""Advancing a run for a few milliseconds at a time, whatever its population."""

from collections.abc import Sequence
from time import perf_counter

from sim.breakpoints import Breakpoint
from sim.core.clock import TICKS_PER_DAY
from sim.simulation import Simulation

COLONIST_TICKS_A_STEP = 4_000_000
"""About a millisecond and a half of work, between two looks at the clock."""


def advance_for(
    run: Simulation, goal: int, seconds: float, until: Sequence[Breakpoint] = ()
) -> Breakpoint | None:
    """Advance towards tick `goal` for about `seconds`, or until a breakpoint trips.

    It waits no longer than that for an outside answer, either.
    """
    deadline = perf_counter() + seconds
    step = min(TICKS_PER_DAY, COLONIST_TICKS_A_STEP // run.settings.colony.population)
    while run.tick < goal:
        left = max(0.0, deadline - perf_counter())
        tripped = run.advance(ticks=min(step, goal - run.tick), until=until, patience=left)
        if tripped or perf_counter() >= deadline:
            return tripped
    return None
