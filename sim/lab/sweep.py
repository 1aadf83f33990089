"""Running the rows that a sweep still lacks, on any pool."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from time import sleep

import attrs

from sim.core.errors import DosadiError
from sim.core.text import printable
from sim.lab.ledger import Ledger
from sim.lab.pools import Pool
from sim.lab.trials import Outcome
from sim.minds.errors import MindError

_GLANCE_SECONDS = 0.1


def run_missing(
    ledger: Ledger,
    pool: Pool,
    carry_on: Callable[[], bool] = lambda: True,
    on_failure: Callable[[int, str], object] = lambda row, why: None,
) -> None:
    """Until each has been tried once, or `carry_on`, asked about ten times a second, says no.

    A row that fails stays missing, and so is tried again on a resume. A `MindError` ends
    the sweep, for a fault in the user's code or server would fail the other rows too.
    """
    waiting = deque(ledger.missing)
    running: dict[Future[Outcome], int] = {}
    while (waiting or running) and carry_on():
        for _ in range(min(len(waiting), pool.capacity() - len(running))):
            row = waiting.popleft()
            trial = attrs.evolve(ledger.plan.trial(row), budget=attrs.evolve(ledger.budget))
            running[pool.submit(trial)] = row
        if not running:
            sleep(_GLANCE_SECONDS)
        for future in wait(running, _GLANCE_SECONDS, FIRST_COMPLETED).done:
            row = running.pop(future)
            try:
                outcome = future.result()
            except MindError as error:
                raise MindError(f"{ledger.plan.describe(row)}: {error}", error.frames) from None
            except Exception as error:  # whatever else goes wrong in one run, the others go on
                pool.capacity()  # raises if it is the pool that has failed
                if carry_on():  # else the signal that stops the sweep may have ended its worker
                    on_failure(row, _explain(error))
            else:
                ledger.add(row, outcome)


def _explain(error: Exception) -> str:
    if isinstance(error, BrokenExecutor):
        return "Its process was killed, perhaps for want of memory."
    if isinstance(error, CancelledError):
        return "It was cancelled."
    named = str(error) if isinstance(error, DosadiError) else f"{type(error).__name__}: {error}"
    return printable(named, 400)
