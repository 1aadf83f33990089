"""Saves and checkpoints are finished in the background, one after another, in the order asked."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from sim.core.errors import StorageError

T = TypeVar("T")


class _Job(NamedTuple):
    future: Future[Any]
    done: Callable[[Any], object]
    failed: Callable[[StorageError], object]


class Writer:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(max_workers=1, thread_name_prefix="save")
        self._jobs: deque[_Job] = deque()

    @property
    def backlog(self) -> int:
        return len(self._jobs)

    def submit(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[StorageError], object],
    ) -> Future[T]:
        """Queue a write. `collect` calls `done` or `failed`, so they run in the run's thread."""
        future = self._pool.submit(work)
        self._jobs.append(_Job(future, done, failed))
        return future

    def collect(self, block: bool = False) -> None:
        while self._jobs and (block or self._jobs[0].future.done()):
            job = self._jobs.popleft()
            try:
                result = job.future.result()
            except StorageError as error:
                job.failed(error)
            else:
                job.done(result)

    def close(self) -> None:
        self.collect(block=True)
        self._pool.shutdown()
