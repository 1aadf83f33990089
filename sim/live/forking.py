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
from sim.core.signals import ENDING_SIGNALS

PATIENCE_SECONDS = 300.0
"""Far longer than the largest save takes. A child that needs more is stuck, and is killed."""
_GO, _DONE, _FAILED = b"g", b"d", b"f"
_END = b"\0"
"""Neither JSON nor a message holds this byte, so a reply that was cut short cannot end so."""
_NUDGE_SECONDS = 0.5
_PIECE_BYTES = 1 << 20

_awaited: set[socket.socket] = set()
"""The channel to each child whose result is still wanted."""


def in_child(work: Callable[[], bytes]) -> Callable[[], bytes]:
    """Fork now. The function returned lets the child do `work`, and waits for its result.

    It raises `StorageError` if the work did, or if the child died or stuck. This raises `OSError`.
    """
    ours, theirs = socket.socketpair()
    with theirs:
        if not (pid := os.fork()):
            _be_the_child(theirs, work)

    _awaited.add(ours)

    def finish() -> bytes:
        with ours:
            reply = _reply_of(pid, ours)
        _awaited.discard(ours)
        # Where SIGCHLD is ignored there is no status to wait for, so the reply's last byte tells.
        with contextlib.suppress(OSError):
            if reply is None:
                os.kill(pid, signal.SIGKILL)
            # One that is stuck in a disk's driver outlasts even that.
            os.waitpid(pid, os.WNOHANG if reply is None else 0)
        if reply is None:
            raise StorageError("The process that was writing the run out is stuck, and was ended.")
        if reply.endswith(_END + _FAILED):
            raise StorageError(os.fsdecode(reply.removesuffix(_END + _FAILED)))
        if not reply.endswith(_END + _DONE):
            raise StorageError("The process that was writing the run out has died. Try again.")
        return reply.removesuffix(_END + _DONE)

    return finish


def give_up_on_children() -> None:
    """Make the work of every present child fail within a moment, however stuck it is."""
    _awaited.clear()


def _reply_of(pid: int, channel: socket.socket) -> bytes | None:
    """All that the child sends before it ends, or None if that is no longer waited for."""
    pieces, waited = [], 0.0
    channel.settimeout(_NUDGE_SECONDS)
    with contextlib.suppress(ConnectionError):
        channel.sendall(_GO)
    while channel in _awaited and waited < PATIENCE_SECONDS:
        try:
            pieces.append(channel.recv(_PIECE_BYTES))
        except TimeoutError:
            waited += _NUDGE_SECONDS  # Not by the clock, which runs on while both are suspended.
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGCONT)  # It may have been stopped, and its parent not.
        except OSError:
            return b""
        else:
            if not pieces[-1]:
                return b"".join(pieces)
    return None


def _be_the_child(channel: socket.socket, work: Callable[[], bytes]) -> NoReturn:
    code = 1
    try:
        # A collection would copy every page, and might close a file whose number is in use again.
        gc.disable()
        # A signal to the whole group stops the parent, which first waits for this work.
        for number in ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        # Were it to hold the parent's sockets open, a killed run would still look alive.
        # They are listed, since the highest number that a file may have can be 2**63 - 1.
        descriptors = {int(path.name) for path in Path("/dev/fd").iterdir()}
        for descriptor in descriptors - {0, 1, 2, channel.fileno()}:
            with contextlib.suppress(OSError):  # The listing's own is closed already.
                os.close(descriptor)
        if channel.recv(1):
            try:
                channel.sendall(work() + _END + _DONE)
            except StorageError as error:
                channel.sendall(os.fsencode(str(error)) + _END + _FAILED)
        code = 0
    finally:
        os._exit(code)
