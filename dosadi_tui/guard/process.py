"""Running the command so that signals, the terminal and its exit status act as without a guard.

It stays in the guard's process group, so the terminal's signals reach it by themselves. Only one
that was sent to the guard alone is passed on.
"""

import asyncio
import contextlib
import os
import resource
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from signal import Signals
from typing import NoReturn

from sim.core.signals import ENDING_SIGNALS

_PASSED_ON = (*ENDING_SIGNALS, Signals.SIGALRM, Signals.SIGTSTP, Signals.SIGCONT, Signals.SIGWINCH)


class _Witness:
    """A second process in the group, which tells whether a signal was sent to all of it.

    If the guard is killed outright, it kills the command too, and calls `on_orphaned`.
    """

    def __init__(self, command: int, on_orphaned: Callable[[], object]) -> None:
        self._line, theirs = socket.socketpair()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        self._pid = os.fork()
        if not self._pid:
            try:
                self._line.close()
                _testify(theirs, command, on_orphaned)
            finally:
                os._exit(0)
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        theirs.close()

    def saw(self, number: int) -> bool:
        try:
            if is_stopped := os.WIFSTOPPED(os.waitpid(self._pid, os.WNOHANG | os.WUNTRACED)[1]):
                os.kill(self._pid, signal.SIGCONT)  # The guard alone was continued.
            self._line.send(bytes([number]))
            return self._line.recv(1) == b"\1" and not is_stopped
        except OSError:
            return False

    def dismiss(self) -> None:
        with contextlib.suppress(OSError):
            if not os.waitpid(self._pid, os.WNOHANG)[0]:
                os.kill(self._pid, signal.SIGKILL)
                os.waitpid(self._pid, 0)
        self._line.close()


def _testify(line: socket.socket, command: int, on_orphaned: Callable[[], object]) -> None:
    with contextlib.suppress(OSError):
        while asked := line.recv(1):
            if seen := asked[0] in signal.sigpending():
                signal.sigwait([asked[0]])
            line.send(bytes([seen]))
    with contextlib.suppress(OSError):
        os.kill(command, signal.SIGKILL)
    time.sleep(0.05)  # The guard's other files, and so their locks, may close after this line.
    on_orphaned()


async def run_command(
    command: Sequence[str], environment: Mapping[str, str], on_orphaned: Callable[[], object]
) -> int:
    """The command's exit status, or minus its fatal signal. Raises `OSError` if it cannot start."""
    loop, received = asyncio.get_running_loop(), asyncio.Queue[int]()
    for number in (*_PASSED_ON, Signals.SIGCHLD):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup. The command inherits it.
            loop.add_signal_handler(number, received.put_nowait, number)
    child = subprocess.Popen(command, env=environment, close_fds=False)
    witness = _Witness(child.pid, on_orphaned)
    with contextlib.suppress(ValueError, OSError):  # Each call in flight takes two files.
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most % 2**63, 10_240), most))
    has_stopped = False
    while True:
        ended, status = os.waitpid(child.pid, os.WNOHANG | os.WUNTRACED)
        if ended and not os.WIFSTOPPED(status):
            witness.dismiss()
            child.returncode = os.waitstatus_to_exitcode(status)
            return child.returncode
        if ended and (os.WSTOPSIG(status) == signal.SIGTSTP or _is_in_foreground()):
            _take_default_action(Signals.SIGTSTP)  # The shell waits for the guard to stop.
            has_stopped = True
        sent = await received.get()
        has_stopped &= sent != signal.SIGCONT
        # The ctrl+z that stopped both may be read only now, when the witness has forgotten it.
        is_spent = sent == signal.SIGCHLD or (has_stopped and sent == signal.SIGTSTP)
        if not is_spent and not witness.saw(sent):
            with contextlib.suppress(PermissionError):
                os.kill(child.pid, sent)


def die_of(number: int) -> NoReturn:
    """End by the signal that ended the command, so that a shell's loop stops on ctrl+c."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _take_default_action(number)
    os._exit(128 + number)


def _take_default_action(number: int) -> None:
    before = None if number == signal.SIGKILL else signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    signal.signal(number, before)


def _is_in_foreground() -> bool:
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:  # noqa: PTH123
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
