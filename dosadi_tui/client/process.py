"""Opening a run in a worker's process, and seeing that process off."""

import subprocess
from collections.abc import Callable

from dosadi_tui.client.connection import Connection
from dosadi_tui.client.spawning import IdleWorker
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.lifecycle import Hello, Open, version
from dosadi_tui.protocol.watching import NextFrame
from dosadi_tui.protocol.wire import WorkerGoneError

_BRIEF_SECONDS = 1


class WorkerProcess:
    """A worker's process. It begins at once, and founds the colony while Textual is imported."""

    def __init__(self, opening: Open, idle: IdleWorker | None = None) -> None:
        self.opening = opening
        idle = idle or IdleWorker()
        idle.has_owner = True
        self._process, self._stderr = idle.process, idle.stderr
        self._has_opened = False
        self.pid = self._process.pid
        self.connection = Connection(idle.channel)
        self.connection.send(opening)

    def wait_until_open(self) -> None:
        """Wait for the run to open. If it cannot, raise what the worker raised."""
        try:
            self.connection.receive(self.opening)
            self.connection.ask(Hello(version(), "operator"))
        except WorkerGoneError:
            raise WorkerGoneError(self.why_gone()) from None
        self._has_opened = True

    def first_frame(self) -> Frame:
        self.wait_until_open()
        return self.connection.ask(NextFrame())

    def why_gone(self) -> str:
        self.connection.close()
        code = self._process.wait()
        if code > 0:
            return f"The simulation's process failed ({self._last_words()})."
        how = f"was killed by signal {-code}" if code else "was told to stop"
        return f"The simulation's process {how}."

    def close(self, slow: Callable[[], object] = lambda: None) -> str:
        """Let the worker save and exit, and wait for it. Returns its last words, if it failed.

        `slow` is called if that takes long enough to need explaining.
        """
        if self._stderr.closed:
            return ""
        self.connection.close()
        if not self._has_opened:  # It has nothing to save, and may be stuck in the user's file.
            self._process.kill()
        try:
            self._process.wait(_BRIEF_SECONDS)
        except subprocess.TimeoutExpired:
            slow()
        with self._stderr:
            return self._last_words() if self._process.wait() > 0 else ""

    def _last_words(self) -> str:
        self._stderr.seek(0)
        last = self._stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
        return last or "The run may not be saved, and the disk may be too full to say why"
