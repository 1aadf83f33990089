"""The worker's loop: a slice of simulation, then whatever the screen has asked for."""

import contextlib
import gc
import inspect
import select
import signal
import socket
import sys
import time
from typing import Any

from dosadi_tui.worker.session import Desk, Later
from dosadi_tui.worker.pacing import Pacer
from dosadi_tui.protocol.wire import FAULT, Call, Reply, WantFrame, pack, receive
from sim.core.errors import DosadiError
from sim.live.live_run import LiveRun

_WAIT_RUNNING_SECONDS = 0.025
_WAIT_PAUSED_SECONDS = 0.2
_WAIT_ON_SAVE_SECONDS = 0.01
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


class Loop:
    def __init__(self, channel: socket.socket, desk: Desk) -> None:
        self._channel = channel
        self._desk = desk
        self._unfinished: dict[int, Later[object]] = {}
        self._wanted: WantFrame | None = None
        self._framed_at = 0.0
        self.stopping = False

    def run(self) -> None:
        """Until told to stop. Raises `EOFError` or `ConnectionError` once the screen has gone."""
        wait = 0.0
        while not self.stopping:
            while select.select([self._channel], [], [], wait)[0]:
                self._take(receive(self._channel))
                wait = 0
            for number, later in list(self._unfinished.items()):
                self._resume(number, later)
            self._send_frame()
            if self._desk.work():
                wait = 0
            elif self._unfinished:
                wait = _WAIT_ON_SAVE_SECONDS
            else:
                at_rest = self._desk.pacer.paused and not (self._desk.changed and self._wanted)
                wait = _WAIT_PAUSED_SECONDS if at_rest else _WAIT_RUNNING_SECONDS

    def _take(self, message: Call | WantFrame) -> None:
        if isinstance(message, WantFrame):
            self._wanted = message
        else:
            self._resume(message.number, self._answer(message))

    def _answer(self, call: Call) -> Later[object]:
        value = call.function(self._desk, *call.args)
        return (yield from value) if inspect.isgenerator(value) else value

    def _resume(self, number: int, later: Later[object]) -> None:
        try:
            next(later)
        except StopIteration as finished:
            reply = Reply(number, finished.value)
        except DosadiError as error:
            reply = Reply(number, error=error)
        except Exception as fault:  # A mistake of ours in one request must not cost the run.
            reply = Reply(number, error=DosadiError(f"{FAULT}: {fault!r}. The run goes on."))
        else:
            self._unfinished[number] = later
            return
        self._unfinished.pop(number, None)
        self._channel.sendall(pack(reply))

    def _send_frame(self) -> None:
        desk, now = self._desk, time.monotonic()
        if self._wanted and (
            desk.urgent or (desk.changed and now - self._framed_at >= self._wanted.gap)
        ):
            self._wanted, self._framed_at = None, now
            self._channel.sendall(pack(desk.frame()))


def main(channel: socket.socket) -> None:
    # Saves are packed in a thread, which must hand back quickly whenever a key is waiting.
    sys.setswitchinterval(0.001)
    # Checkpoints keep many records alive, which the collector would scan again and again.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    start, speed, paused = receive(channel)
    try:
        desk = Desk(LiveRun.open(start), Pacer(speed, paused))
    except DosadiError as error:
        channel.sendall(pack(Reply(0, error=error)))
        return
    loop = Loop(channel, desk)

    def stop(*_: Any) -> None:
        loop.stopping = True

    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, stop)
    # After any other failure the state is in doubt, and must not replace a good autosave.
    with contextlib.suppress(EOFError, ConnectionError):
        channel.sendall(pack(Reply(0, desk.frame())))
        loop.run()
    try:
        desk.close()
    except DosadiError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])))
