"""Where a sweep's runs are carried out, and the pool of this machine's processes."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, Protocol, TypeVar

from sim.core.errors import DosadiError
from sim.core.files import reason
from sim.lab.trials import Outcome, Trial, run_trial

T = TypeVar("T")


class Pool(Protocol):
    def capacity(self) -> int:
        """How many runs it should have at once. Raises `DosadiError` if it can take no more."""

    def submit(self, trial: Trial) -> Future[Outcome]: ...

    def close(self) -> None:
        """Give up whatever is unfinished."""


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalPool:
    """Local processes. Each has its own executor, so that its death fails one run and no other.

    With pebble or loky we would still need the lifeline, the signal mask and the safe path.
    """

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._context = multiprocessing.get_context("spawn")
        # Nothing is ever sent: workers end when this closes, however this process ends.
        self._lifeline, self._held_end = self._context.Pipe(duplex=False)
        self._lanes: dict[ProcessPoolExecutor, Future[Any]] = {}

    def capacity(self) -> int:
        return self._jobs

    def submit(self, trial: Trial) -> Future[Outcome]:
        return self.call(partial(run_trial, trial))

    def call(self, work: Callable[[], T]) -> Future[T]:
        """Do any work that pickles, in an idle process or else in a new one."""
        for lane in [lane for lane, latest in self._lanes.items() if latest.done()]:
            try:
                return self._start(lane, work)
            except BrokenExecutor:
                del self._lanes[lane]
                lane.shutdown()
        try:
            with _safe_path():
                lane = ProcessPoolExecutor(1, self._context, _hold_on, (self._lifeline,))
                return self._start(lane, work)
        except OSError as error:
            raise DosadiError(f"Cannot start a worker: {reason(error)}. Lower --jobs.") from None

    def close(self) -> None:
        self._held_end.close()
        for lane in self._lanes:
            lane.shutdown(cancel_futures=True)
        self._lifeline.close()

    def _start(self, lane: ProcessPoolExecutor, work: Callable[[], T]) -> Future[T]:
        # Ctrl+c reaches workers too. They inherit this mask, and so leave it to the sweep.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            self._lanes[lane] = lane.submit(work)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        return self._lanes[lane]


@contextlib.contextmanager
def _safe_path() -> Iterator[None]:
    """Keep the current folder off the import path of the processes that start meanwhile.

    `multiprocessing` starts them with `python -c`, where a user's `signal.py` would be imported
    in place of Python's own. It has no way to pass them `-P` but this variable.
    """
    if os.environ.get("PYTHONSAFEPATH"):
        yield
        return
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        del os.environ["PYTHONSAFEPATH"]


def _hold_on(lifeline: Connection) -> None:
    def wait() -> None:
        lifeline.poll(None)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
