"""One surge detector for all the processes that share a folder."""

import contextlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from sim.core.files import reason
from sim.supervision import disk, layout
from sim.supervision.surge import Batch, SurgeDetector


class SurgeFile:
    """The shared detector's file. While it cannot be used, this process counts on its own."""

    def __init__(self, folder: Path, on_failure: Callable[[str], object]) -> None:
        self._name = str(folder / layout.SURGE)
        self._on_failure = on_failure
        self._detector = SurgeDetector()
        self._failed = False

    @contextlib.contextmanager
    def detector(self) -> Iterator[SurgeDetector]:
        """The detector, which nobody else can change meanwhile. Changes to it are saved."""
        with contextlib.ExitStack() as stack:
            try:
                file = stack.enter_context(disk.LockedFile(self._name))
                saved = file.read()
                if not self._failed:
                    self._detector = _restore(saved)
            except OSError as error:
                self._report(error)
            else:
                stack.callback(self._save, file)
            yield self._detector

    def _save(self, file: disk.LockedFile) -> None:
        batches = [(batch.start, batch.events) for batch in self._detector.batches]
        try:
            file.write(json.dumps({"batches": batches, "since": self._detector.since}))
        except OSError as error:
            self._report(error)
        else:
            self._failed = False

    def _report(self, error: OSError) -> None:
        known, self._failed = self._failed, True
        if not known:
            self._on_failure(
                f"Cannot write {self._name}: {reason(error)}. Until that is mended, "
                "the surge alert counts only this process's delegations."
            )


def _restore(saved: bytes) -> SurgeDetector:
    """A new or damaged file starts the count again, which costs one window."""
    try:
        note = json.loads(saved.decode())
        batches = [Batch(float(start), int(events)) for start, events in note["batches"]]
        return SurgeDetector(batches, note["since"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return SurgeDetector()
