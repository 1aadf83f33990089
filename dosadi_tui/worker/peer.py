"""The worker's end of one connection. It never waits for the other end."""

import contextlib
import inspect
import math
import socket
from collections import deque
from time import monotonic

from dosadi_tui.protocol import wire
from dosadi_tui.protocol.request import Request
from dosadi_tui.worker.client import Client, Later
from dosadi_tui.worker.handlers import HANDLERS, REQUESTS
from sim.core.errors import DosadiError, quote

FAULT = "That hit a fault in Dosadi"
_MOST_UNANSWERED = 1000
_TURN_SECONDS = 0.001
"""How long one client's calls are begun for, before the others have their turn."""


class Peer:
    """The worker's end of one client's connection.

    Its methods raise `OSError`, `EOFError` or `WireError` once the connection is of no use.
    """

    def __init__(self, channel: socket.socket, client: Client) -> None:
        channel.setblocking(False)
        self.channel = channel
        self.client = client
        self.heard_at = monotonic()
        self._reader = wire.MessageReader(channel, wire.CallMessage, wire.MAX_CALL_BYTES)
        self._calls: deque[wire.CallMessage] = deque()
        self._unanswered: dict[int, Later[bytes]] = {}
        self._unsent = bytearray()

    @property
    def backed_up(self) -> bool:
        """Whether it has yet to take what it was sent. Until then, its calls are left unread."""
        return bool(self._unsent)

    def exchange(self) -> None:
        """The channel is ready: send what is waiting, or else read, and begin on the calls."""
        if self._unsent:
            self._flush()
        elif not self._calls:
            self._calls += self._reader.read()
            self.heard_at = monotonic()
        self._begin_calls()

    def resume(self) -> float:
        """Go on with the calls that take a while. Returns the seconds that they can be left for."""
        waits = [self._step(number, later) for number, later in list(self._unanswered.items())]
        self._begin_calls()
        return 0 if self._calls and not self._unsent else min(waits, default=math.inf)

    def close(self, farewell: str = "") -> None:
        if farewell:
            self._unsent += wire.pack_failure(wire.FAREWELL, wire.RunEndedError(farewell))
            with contextlib.suppress(OSError):
                self._flush()
        self.channel.close()
        self.client.leave()

    def _begin_calls(self) -> None:
        deadline = monotonic() + _TURN_SECONDS
        while self._calls and not self._unsent:
            if len(self._unanswered) >= _MOST_UNANSWERED:
                raise wire.WireError("Too many calls are waiting for their answers.")
            call = self._calls.popleft()
            self._step(call.number, self._handle(call))
            if monotonic() > deadline:
                return

    def _handle(self, call: wire.CallMessage) -> Later[bytes]:
        kind = REQUESTS.get(call.request, Request)
        self.client.check_allowed(kind)
        if kind is Request:
            raise DosadiError(f"This run knows no request {quote(call.request)}.")
        self.client.session.take_latch()
        reply = HANDLERS[kind](self.client, wire.restore(call.fields, kind))
        if inspect.isgenerator(reply):
            reply = yield from reply
        return wire.pack(wire.AnswerMessage(call.number, reply))

    def _step(self, number: int, later: Later[bytes]) -> float:
        self._unanswered[number] = later
        try:
            return next(later)
        except StopIteration as finished:
            answer = finished.value
        except DosadiError as error:
            answer = wire.pack_failure(number, error)
        except Exception as fault:  # A mistake of ours in one request must not cost the run.
            answer = wire.pack_failure(number, DosadiError(f"{FAULT}: {fault!r}. The run goes on."))
        del self._unanswered[number]
        self._unsent += answer
        self._flush()
        return math.inf

    def _flush(self) -> None:
        with contextlib.suppress(BlockingIOError):
            del self._unsent[: self.channel.send(self._unsent)]
