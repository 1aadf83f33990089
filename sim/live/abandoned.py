"""The future that a branch has replaced."""

import contextlib
import threading
from concurrent.futures import Future
from pathlib import Path

from sim.core.errors import StorageError
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.savefile import write_save


class AbandonedFuture:
    def __init__(self, capture: Future[Capture], path: Path) -> None:
        self.path = path
        self._first = capture
        self._played_out: Capture | None = None
        self._replay = threading.Thread(target=self._replay_to_frontier, daemon=True)

    @property
    def capture(self) -> Capture:
        return self._played_out or self._first.result()

    def write(self) -> None:
        """Write the abandoned future. After a `StorageError` it may be called again.

        A run that was saved in the middle of a replay holds its future as a journal only. That is
        written first, so that quitting need not wait, and again once it has been played out.
        """
        capture = self.capture
        try:
            write_save(self.path, capture)
        finally:
            if capture.tick < capture.frontier and self._replay.ident is None:
                self._replay.start()

    def wait(self) -> None:
        """Wait, after `write`, until `capture` stands at the end of that future."""
        if self._replay.is_alive():
            self._replay.join()

    def _replay_to_frontier(self) -> None:
        run = Simulation(self.capture)
        run.advance(ticks=run.frontier - run.tick)
        self._played_out = run.capture()
        with contextlib.suppress(StorageError):  # The first file holds the same future.
            write_save(self.path, self._played_out)
