"""Packs and writes saves in the background, one after another, so that the run need not wait."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import attrs

from sim.core.errors import StorageError
from sim.live.notices import Notice


@attrs.frozen
class _Job:
    future: Future[Path]
    success: str
    automatic: bool


class Writer:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(max_workers=1, thread_name_prefix="save")
        self._jobs: list[_Job] = []
        self.last_autosave: Path | None = None
        self.autosave_failing = False

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def submit(self, write: Callable[[], Path], success: str = "", automatic: bool = False) -> None:
        self._jobs.append(_Job(self._pool.submit(write), success, automatic))

    def collect(self, block: bool = False) -> list[Notice]:
        """What became of the finished writes. Autosaves that keep failing are mentioned once."""
        if block:
            wait([job.future for job in self._jobs])
        notices = []
        while self._jobs and self._jobs[0].future.done():
            job = self._jobs.pop(0)
            try:
                path = job.future.result()
            except StorageError as error:
                if not (job.automatic and self.autosave_failing):
                    notices.append(Notice(f"{'Autosave failed. ' * job.automatic}{error}", "error"))
                self.autosave_failing |= job.automatic
                continue
            if job.automatic:
                self.last_autosave, self.autosave_failing = path, False
            if job.success:
                notices.append(Notice(job.success))
        return notices

    def close(self) -> None:
        self._pool.shutdown()
