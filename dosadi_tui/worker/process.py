"""The worker's process: it opens the run that its first client asks for, and serves it."""

import contextlib
import gc
import signal
import socket
import sys

from dosadi_tui.protocol import wire
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.worker.pacing import Pacer
from dosadi_tui.worker.server import Server
from dosadi_tui.worker.session import Session
from sim.core.errors import DosadiError
from sim.live.live_run import LiveRun

_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def main(channel: socket.socket) -> None:
    # Saves are packed in a thread, which must hand back quickly whenever a key is waiting.
    sys.setswitchinterval(0.001)
    # Checkpoints keep many records alive, which the collector would scan again and again.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    call = wire.MessageReader(channel, wire.Call, wire.MAX_CALL_BYTES).wait()
    request = wire.restore(call.fields, Open)
    try:
        session = Session(LiveRun.open(request.start), Pacer(request.speed, request.paused))
    except DosadiError as error:
        channel.sendall(wire.pack(wire.Answer(call.number, failure=wire.Failure.of(error))))
        return
    server = Server(session)

    def stop(*_: object) -> None:
        server.stopping = True

    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, stop)
    with contextlib.suppress(ConnectionError):
        channel.sendall(wire.pack(wire.Answer(call.number)))
    server.add(channel, owner=True)
    # After a crash in here the state is in doubt, and must not replace a good autosave.
    with contextlib.closing(server):
        server.serve()
        try:
            session.close()
        except DosadiError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])))
