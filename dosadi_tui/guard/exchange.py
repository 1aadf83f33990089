"""One call on its way out, and its reply on the way back."""

import hashlib

import aiohttp
import attrs
from aiohttp import web
from aiohttp.abc import AbstractStreamWriter
from multidict import CIMultiDict

from dosadi_tui.guard.calls import BYTES_A_TOKEN, Call
from dosadi_tui.guard.checkpoint import Caller, Checkpoint
from dosadi_tui.guard.prices import Usage
from dosadi_tui.guard.refusals import RefusalError
from dosadi_tui.guard.replies import Reply


@attrs.define(eq=False)
class Exchange:
    """What a call asks, what has come of its reply, and how far each has got."""

    request: web.BaseRequest
    caller: Caller
    call: Call
    reply: Reply = attrs.Factory(Reply)
    status: int = 0
    headers: CIMultiDict[str] = attrs.Factory(CIMultiDict[str])
    is_sent: bool = False
    is_delivered: bool = False
    is_counted: bool = False
    """Whether its tool calls have been counted as repeats."""
    response: web.StreamResponse | None = None
    """Once the agent has had the status."""

    def fingerprint(self) -> bytes:
        about = self.caller.task, self.request.method, self.request.raw_path
        return hashlib.blake2b(ascii(about).encode() + self.call.body).digest()

    def spent(self) -> Usage:
        """What the reply says that it used. If it was cut short or does not say, a guess."""
        call, reply = self.call, self.reply
        if usage := reply.usage():
            return usage
        if not call.is_metered or call.in_background or self.status >= 300:
            return Usage(0, 0)
        return Usage(len(call.body) // BYTES_A_TOKEN, 0).plus_guess(reply.output_bytes)

    async def pass_on(self) -> None:
        """Give the agent what is ready of the reply."""
        data, self.reply.ready = self.reply.ready, bytearray()
        if self.response is None:
            self.response = web.StreamResponse(status=self.status, headers=self.headers)
            await self.response.prepare(self.request)
        await self.response.write(data)

    async def finish(self) -> web.StreamResponse:
        """Give the agent all the rest."""
        rest = self.reply.ready + self.reply.withheld
        if self.response is None:
            self.response = web.Response(status=self.status, headers=self.headers, body=rest)
            await self.response.prepare(self.request)
            await self.response.write_eof()
        else:
            await self.response.write_eof(bytes(rest))
        self.is_delivered = True
        return self.response


class CheckedBody(aiohttp.Payload):
    """A body that looks at the switch once more when its connection is made, and it is written."""

    def __init__(self, exchange: Exchange, checkpoint: Checkpoint) -> None:
        super().__init__(exchange.call.body)
        self._size = len(exchange.call.body)
        self._exchange, self._checkpoint = exchange, checkpoint
        self.stopped: RefusalError | bool = False

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return self._exchange.call.body.decode(encoding, errors)

    async def write(self, writer: AbstractStreamWriter) -> None:
        # The headers go out with the body, and without `drain` nothing here yields.
        with self._checkpoint.delaying_lockdowns():
            try:
                self.stopped = not self._checkpoint.is_clear(self._exchange.caller)
            except RefusalError as refusal:
                self.stopped = refusal
            if self.stopped:
                raise ConnectionAbortedError
            self._exchange.is_sent = True
            await writer.write(self._exchange.call.body, drain=False)  # type: ignore[call-arg]
