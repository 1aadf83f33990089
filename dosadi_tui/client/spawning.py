"""Starting a worker's process. This imports little, so that it can be the first thing done."""

import socket
import subprocess
import sys
import tempfile


class IdleWorker:
    """A worker that imports the engine, and waits to be told on `channel` which run to open."""

    def __init__(self) -> None:
        self.channel, theirs = socket.socketpair()
        self.stderr = tempfile.TemporaryFile()  # noqa: SIM115 - its owner closes it
        self.has_owner = False
        # In a session of its own, no signal from the terminal reaches it. It learns that the
        # screen has gone, however that happened, when its socket closes.
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "dosadi_tui.worker", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self.stderr,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def end_if_unused(self) -> None:
        if not self.has_owner:
            self.process.kill()
            self.process.wait()
            self.channel.close()
            self.stderr.close()
