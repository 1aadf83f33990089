"""The client's end of a connection to a worker."""

import asyncio
import contextlib
import socket
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, cast

from dosadi_tui.protocol import wire
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.protocol.lifecycle import Hello, RunStatus
from dosadi_tui.protocol.request import Request
from dosadi_tui.protocol.wire import WorkerGoneError
from sim.commands import Lockdown
from sim.live.latch import Throw, set_latch

T = TypeVar("T")

_LATCH_AFTER_SECONDS = 0.05


class Connection:
    """A client's connection to a worker.

    Use `ask` where waiting does no harm, and `call` from then on in an app.
    Both raise the `DosadiError` that the request's handler raised, or else `WorkerGoneError`.
    """

    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._reader = wire.MessageReader(channel, wire.AnswerMessage, wire.MAX_ANSWER_BYTES)
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[wire.AnswerMessage | None]] = {}
        self._sending = asyncio.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._ended = False
        self._farewell: wire.AnswerMessage | None = None
        self._name = self._latch = ""

    def ask(self, request: Request[T]) -> T:
        self.send(request)
        reply = self.receive(request)
        if isinstance(request, Hello) and isinstance(reply, RunStatus) and not request.read_only:
            self._name, self._latch = request.name, reply.latch
        return reply

    def send(self, request: Request[Any]) -> None:
        """The first half of `ask`, for a client with something to do in the meantime."""
        with contextlib.suppress(ConnectionError):  # `receive` reports it.
            self._channel.sendall(wire.pack_call(next(self._numbers), request))

    def receive(self, request: Request[T]) -> T:
        try:
            return _reply(request, self._reader.wait())
        except (EOFError, ConnectionError):
            return _reply(request, None)

    async def call(self, request: Request[T]) -> T:
        """A lockdown is confirmed promptly even while the worker is busy, by the run's latch."""
        if not (
            isinstance(request, Give)
            and isinstance(lock := request.command, Lockdown)
            and lock.on
            and self._latch
        ):
            return await self._call(request)
        answer = asyncio.ensure_future(self._call(request))
        await asyncio.wait([answer], timeout=_LATCH_AFTER_SECONDS)
        if not answer.done():
            throw = Throw(self._name, lock.reason, request.made, lock.hours)
            latched = asyncio.ensure_future(asyncio.to_thread(set_latch, Path(self._latch), throw))
            await asyncio.wait([answer, latched], return_when=asyncio.FIRST_COMPLETED)
            if latched.done() and not latched.exception() and answer.cancel():
                return cast(T, LockdownRow(active=True, by=self._name, reason=lock.reason))
            latched.cancel()
        return cast(T, await answer)

    async def _call(self, request: Request[T]) -> T:
        if self._ended:
            return _reply(request, self._farewell)
        loop = self._loop or self._listen()
        number = next(self._numbers)
        answer = self._waiting[number] = loop.create_future()
        with contextlib.suppress(OSError):  # Reading will come to the end too, and learn why.
            async with self._sending:
                await loop.sock_sendall(self._channel, wire.pack_call(number, request))
        return _reply(request, await answer)

    def wait_for_end(self) -> str:
        """Wait until the worker hangs up, and return its last words if it had any."""
        with contextlib.suppress(EOFError, OSError):
            while True:
                self._farewell = self._reader.wait()
        return (
            str(self._farewell.failure.error()) if self._farewell and self._farewell.failure else ""
        )

    def be_patient(self) -> None:
        """Drop the timeout that the channel came with."""
        self._channel.settimeout(None)

    def close(self) -> None:
        self._end()
        self._channel.close()

    def _listen(self) -> asyncio.AbstractEventLoop:
        self._loop = asyncio.get_running_loop()
        self._channel.setblocking(False)
        self._loop.add_reader(self._channel, self._read)
        return self._loop

    def _read(self) -> None:
        try:
            for answer in self._reader.read():
                if answer.number == wire.FAREWELL:
                    self._farewell = answer
                self._settle(answer.number, answer)
        except (OSError, EOFError, wire.WireError):
            self._end()

    def _settle(self, number: int, answer: wire.AnswerMessage | None) -> None:
        waiting = self._waiting.pop(number, None)
        if waiting and not waiting.done():
            waiting.set_result(answer)

    def _end(self) -> None:
        if self._loop and not (self._ended or self._loop.is_closed()):
            self._loop.remove_reader(self._channel)
            for number in list(self._waiting):
                self._settle(number, self._farewell)
        self._ended = True


def _reply(request: Request[T], answer: wire.AnswerMessage | None) -> T:
    if answer is None:
        raise WorkerGoneError("The simulation has stopped.")
    if answer.failure:
        raise answer.failure.error()
    reply: T = wire.restore(answer.reply, request.reply_type())
    return reply
