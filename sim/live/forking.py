"""Work on a frozen copy of this process, so that the process itself need not wait for it."""

import gc
import os
import signal
import socket
from collections.abc import Callable
from typing import NoReturn

from sim.core.errors import StorageError

_GO, _DONE, _FAILED = b"g", b"d", b"f"


def in_child(work: Callable[[], bytes]) -> Callable[[], bytes]:
    """Fork now. The function returned lets the child do `work`, and waits for its result.

    It raises `StorageError` if the work did, or if the child died. This raises `OSError`.
    """
    ours, theirs = socket.socketpair()
    with theirs:
        if not (pid := os.fork()):
            _be_the_child(theirs, work)

    def finish() -> bytes:
        try:
            with ours, ours.makefile("rb") as stream:
                ours.sendall(_GO)
                outcome, result = stream.read(1), stream.read()
        except OSError:
            outcome = result = b""
        if os.waitpid(pid, 0)[1] or not outcome:
            raise StorageError("The process that was writing the run out has died. Try again.")
        if outcome == _FAILED:
            raise StorageError(os.fsdecode(result))
        return result

    return finish


def _be_the_child(channel: socket.socket, work: Callable[[], bytes]) -> NoReturn:
    code = 1
    try:
        # A collection would copy every page, and might close a file whose number is in use again.
        gc.disable()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # Were it to hold the parent's sockets open, a killed run would still look alive.
        os.closerange(3, channel.fileno())
        os.closerange(channel.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        if channel.recv(1):
            try:
                channel.sendall(_DONE + work())
            except StorageError as error:
                channel.sendall(_FAILED + os.fsencode(str(error)))
        code = 0
    finally:
        os._exit(code)
