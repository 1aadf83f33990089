"""The real program in a real pseudo-terminal, read through a terminal emulator."""

import contextlib
import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import psutil
import pyte

from dosadi_tui.ui.keyboard import PAUSE_SECONDS

PATIENCE_SECONDS = 60
DOSADI = str(Path(sys.executable).with_name("dosadi"))
_TAKE_THE_TERMINAL = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"


class Terminal:
    def __init__(self, *command, size=(100, 30), **environment):
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.resize(*size)
        self.modes = termios.tcgetattr(self.slave)
        self.output = b""
        self._started = []
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [sys.executable, "-S", "-c", _TAKE_THE_TERMINAL, *map(str, command)],
            stdin=self.slave,
            env=inherited | environment,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.descendants()
        self.process.kill()
        self.process.wait()
        for process in self._started:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.hang_up()
        os.close(self.slave)

    def descendants(self):
        with contextlib.suppress(psutil.Error):
            found = psutil.Process(self.process.pid).children(recursive=True)
            self._started += found
            return found
        return []

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def type(self, text):
        if text == "y":  # A person reads the question first. Three keys at once count as a paste.
            time.sleep(2 * PAUSE_SECONDS)
        os.write(self.master, text.encode())

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def until(self, wanted):
        """Read until a pattern is on screen, or a function is true. Returns the match."""
        found = wanted if callable(wanted) else lambda: re.search(wanted, self.text)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := found()):
            assert time.monotonic() < deadline, f"No {wanted!r} in:\n{self.text}"
            self.read(0.05)
        return result

    def read(self, seconds):
        watched = [] if self.master is None else [self.master]
        if not select.select(watched, [], [], seconds)[0]:
            return False
        data = os.read(self.master, 1 << 16)
        self.output += data
        # The emulator knows no keyboard protocol, and would print these sequences.
        self._stream.feed(re.sub(rb"\x1b\[[<>=][\d;]*u", b"", data))
        return True

    def exit_code(self):
        self.until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    def is_restored(self):
        """Back on the normal screen, with the cursor shown and the modes as they were."""
        return termios.tcgetattr(self.slave) == self.modes and all(
            self.output.rfind(undo) > self.output.rfind(do)
            for do, undo in [(b"\x1b[?1049h", b"\x1b[?1049l"), (b"\x1b[?25l", b"\x1b[?25h")]
        )


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
