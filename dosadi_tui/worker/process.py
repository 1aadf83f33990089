"""The worker's process: it opens the run that its first client asks for, and serves it."""

import contextlib
import gc
import os
import signal
import socket
import sys
import time

from dosadi_tui.protocol import wire
from dosadi_tui.protocol.lifecycle import Open, version
from dosadi_tui.worker.server import Server
from dosadi_tui.worker.session import Session
from sim.core.errors import DosadiError, StorageError
from sim.core.signals import ENDING_SIGNALS

_OBJECTS_BETWEEN_COLLECTIONS = 10_000
_MOST_STDERR_BYTES = 1_000_000
_TIME_PER_SCAN = 1000
"""A full scan is made once this many times its own cost has passed."""


class Collector:
    """Keeps Python's garbage collector from holding the worker up.

    Left alone, it now and then scans all colonists, and at 100,000 no key is answered for half a
    second. Here it sees only what the last slice has made, and scans the rest on a slow schedule.
    """

    def __init__(self, first_cost: float) -> None:
        self._due = time.monotonic() + _TIME_PER_SCAN * first_cost
        self._generation = 0

    def collect_if_due(self, generation: int) -> None:
        """Scan everything if that is due, or if a run was replaced: it is full of cycles."""
        if generation != self._generation or time.monotonic() >= self._due:
            began, self._generation = time.monotonic(), generation
            gc.unfreeze()
            gc.collect()
            self._due = began + _TIME_PER_SCAN * (time.monotonic() - began)
        gc.freeze()


def main(channel: socket.socket) -> None:
    # Any other thread, such as an outside policy's, must hand back quickly when a key is waiting.
    sys.setswitchinterval(0.001)
    gc.freeze()
    gc.enable()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    version()  # The files that it is read from may be upgraded while the run goes on.

    call = wire.MessageReader(channel, wire.CallMessage, wire.MAX_CALL_BYTES).wait()
    request, began = wire.restore(call.fields, Open), time.monotonic()
    try:
        session = Session.open(request)
    except DosadiError as error:
        channel.sendall(wire.pack_failure(call.number, error))
        return
    collector, server = Collector(first_cost=time.monotonic() - began), Server(session)

    def stop(number: int, _: object) -> None:
        session.ending = f"It was sent {signal.Signals(number).name}."

    for number in ENDING_SIGNALS:
        signal.signal(number, stop)
    with contextlib.suppress(ConnectionError):
        channel.sendall(wire.pack(wire.AnswerMessage(call.number)))
    server.add(channel, owner=True)
    farewell = ""
    try:
        # After a crash in here the state is in doubt, and must not replace a good autosave.
        while not session.ending:
            collector.collect_if_due(session.run.generation)
            server.turn()
            _trim_stderr()
        session.close()
        farewell = f"The run {session.registration.name} has ended. {session.ending}"
    except StorageError as error:
        farewell = f"The run {session.registration.name} has ended. {error}"
        sys.exit(str(error))
    finally:
        server.close(farewell)


def _trim_stderr() -> None:
    """Empty the nameless file that takes what the user's code prints. Only its end is ever read."""
    with contextlib.suppress(OSError):
        if (status := os.fstat(2)).st_size > _MOST_STDERR_BYTES and not status.st_nlink:
            os.ftruncate(2, 0)
            os.lseek(2, 0, os.SEEK_SET)
