"""The future that a branch has replaced."""

import contextlib
import threading
from pathlib import Path

from sim.core.errors import StorageError
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.savefile import write_save


class AbandonedFuture:
    def __init__(self, capture: Capture, path: Path) -> None:
        self.capture = capture
        self.path = path
        self._replay = threading.Thread(target=self._replay_to_frontier, daemon=True)

    def write(self) -> Path:
        """Raises `StorageError`.

        A run that was saved in the middle of a replay holds its future as a journal only. That is
        written first, so that quitting need not wait, and again once it has been played out.
        """
        try:
            write_save(self.path, self.capture)
        finally:
            if self.capture.tick < self.capture.frontier:
                self._replay.start()
        return self.path

    def wait(self) -> None:
        """After `write`: until `capture` stands at the end of that future."""
        if self._replay.is_alive():
            self._replay.join()

    def _replay_to_frontier(self) -> None:
        run = Simulation(self.capture)
        run.advance(ticks=run.frontier - run.tick)
        self.capture = run.capture()
        with contextlib.suppress(StorageError):  # the first file holds the same future
            write_save(self.path, self.capture)
