"""Running the rows that a sweep still lacks, on any pool."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from time import sleep

from sim.core.errors import DosadiError
from sim.core.text import printable
from sim.lab.ledger import Ledger
from sim.lab.pools import Pool
from sim.lab.row_answers import paid_answers
from sim.lab.trials import Outcome, run_with
from sim.minds.binding import Minds
from sim.minds.errors import MindError

_GLANCE_SECONDS = 0.1
_LAST_REPLIES_SECONDS = 5.0
"""How long an interrupted sweep waits for the replies that it has already asked for."""


def run_missing(
    ledger: Ledger,
    pool: Pool,
    carry_on: Callable[[], bool] = lambda: True,
    on_failure: Callable[[int, str], object] = lambda row, why: None,
) -> None:
    """Try each missing run once, until `carry_on`, asked about ten times a second, says no.

    A row that fails stays missing, and so is tried again on a resume. A `MindError` ends
    the sweep, for a fault in the user's code or server would fail the other rows too.
    """
    waiting = deque(ledger.missing)
    running: dict[Future[Outcome], int] = {}
    try:
        while (waiting or running) and carry_on():
            for _ in range(min(len(waiting), pool.capacity() - len(running))):
                row = waiting.popleft()
                running[_start(ledger, pool, row)] = row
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
    finally:
        ledger.budget.close()
        paying = [each for each, row in running.items() if ledger.plan.variant_of(row).asks_a_model]
        while wait(paying, _GLANCE_SECONDS).not_done and carry_on():
            pass
        wait(paying, _LAST_REPLIES_SECONDS)


def _start(ledger: Ledger, pool: Pool, row: int) -> Future[Outcome]:
    """A run that asks a language model stays in this process, where it mostly waits.

    So all such runs count against one budget, and each answer is in the folder as soon as it comes.
    """
    trial = ledger.plan.trial(row)
    if not ledger.plan.variant_of(row).asks_a_model:
        return pool.submit(trial)
    minds = Minds(ledger.budget, paid_answers(ledger.folder, row))
    future: Future[Outcome] = Future()

    def run() -> None:
        try:
            future.set_result(run_with(trial, minds))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _explain(error: Exception) -> str:
    if isinstance(error, BrokenExecutor):
        return "Its process was killed, perhaps for want of memory."
    if isinstance(error, CancelledError):
        return "It was cancelled."
    named = str(error) if isinstance(error, DosadiError) else f"{type(error).__name__}: {error}"
    return printable(named, 400)
