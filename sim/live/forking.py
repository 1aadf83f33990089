"""Work on a frozen copy of this process, so that the process itself need not wait for it.

Other threads do not live on in the copy, so its work must take no lock that one of them may hold.
"""

import contextlib
import gc
import os
import signal
import socket
from collections.abc import Callable
from pathlib import Path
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
        # A signal to the whole group stops the parent, which first waits for this work.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        # Were it to hold the parent's sockets open, a killed run would still look alive.
        # They are listed, since the highest number that a file may have can be 2**63 - 1.
        descriptors = {int(path.name) for path in Path("/dev/fd").iterdir()}
        for descriptor in descriptors - {0, 1, 2, channel.fileno()}:
            with contextlib.suppress(OSError):  # The listing's own is closed already.
                os.close(descriptor)
        if channel.recv(1):
            try:
                channel.sendall(_DONE + work())
            except StorageError as error:
                channel.sendall(_FAILED + os.fsencode(str(error)))
        code = 0
    finally:
        os._exit(code)
