"""The server on loopback, which relays each call and its reply past the checkpoint."""

import asyncio
import contextlib
import hmac
import logging
import secrets
import socket
import traceback
from collections.abc import AsyncIterator, Mapping
from http import HTTPStatus
from urllib.parse import quote, unquote

import aiohttp
import attrs
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy

from dosadi_tui.guard.calls import read_call
from dosadi_tui.guard.checkpoint import POLL_SECONDS, Checkpoint
from dosadi_tui.guard.exchange import CheckedBody, Exchange
from dosadi_tui.guard.refusals import (
    MOST_BYTES,
    LoggedRefusalError,
    RefusalError,
    too_large,
    unreadable,
)
from dosadi_tui.guard.replies import Reply, StreamedReply, WholeReply
from dosadi_tui.guard.tool_checks import ToolChecks
from dosadi_tui.guard.upstreams import LOOPBACK, ROUTE, Upstream
from sim.core.text import printable

TASK_HEADER = "X-Dosadi-Task"

_OF_ONE_HOP = (
    *("Connection", "Keep-Alive", "Proxy-Authorization", "Proxy-Connection", "TE", "Trailer"),
    *("Transfer-Encoding", "Upgrade", "Expect", "Host", "Content-Length", "Accept-Encoding"),
    TASK_HEADER,
)
_UNPACKED = ("gzip", "deflate", "br", "zstd", "identity")
"""aiohttp unpacks these, or fails."""
_CONNECT_SECONDS = 30
_RETRY_SECONDS = 30
"""How long a reply that was given up is kept, for its client's next try."""
_MOST_GIVEN_UP = 32


class Proxy:
    """Use `listening`, and give clients the `port` and the `secret`."""

    def __init__(
        self, checkpoint: Checkpoint, upstreams: Mapping[str, Upstream], *, names_itself: bool
    ) -> None:
        """One that `names_itself` is in a guard with another folder, which lists it as a child."""
        self.secret = secrets.token_hex(16)
        self.port = 0
        self.requests = 0
        self._checkpoint = checkpoint
        self._tools = ToolChecks(checkpoint)
        self._upstreams = upstreams
        self._names_itself = names_itself
        self._given_up: dict[bytes, Exchange] = {}

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        # aiohttp would log a malformed request with its path and its headers, which are secret.
        silent = logging.Logger("dosadi.guard", logging.CRITICAL)
        server = web.Server(self._answer, handler_cancellation=True, access_log=None, logger=silent)
        runner = web.ServerRunner(server, shutdown_timeout=0.01)
        listener = socket.create_server((LOOPBACK, 0))
        self.port = listener.getsockname()[1]
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            skip_auto_headers=("Accept", "Content-Type", "User-Agent"),
        ) as self._session:
            await runner.setup()
            await web.SockSite(runner, listener, backlog=socket.SOMAXCONN).start()
            try:
                yield
            finally:
                await runner.cleanup()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        route = ROUTE.fullmatch(request.rel_url.raw_path)
        if not route or not hmac.compare_digest(ascii(route[1]), ascii(self.secret)):
            message = "This is not the address in OPENAI_BASE_URL or ANTHROPIC_BASE_URL."
            return RefusalError(HTTPStatus.NOT_FOUND, "not_found", message).response("openai")
        self.requests += 1
        vendor, path, exchange = route[3], route[4], None
        name = printable(unquote(request.headers.get(TASK_HEADER, "")).strip(), 200)
        caller = self._checkpoint.caller(name)
        try:
            call = read_call(request.method, path, await _body_of(request), request.content_type)
            exchange = Exchange(request, caller, call)
            if earlier := self._earlier_try(exchange):
                exchange = attrs.evolve(earlier, request=request)
            else:
                await self._fetch(exchange, self._upstreams[vendor], path)
            return await self._deliver(exchange)
        except ConnectionError:
            raise  # The agent has gone.
        except Exception as error:
            refusal = error if isinstance(error, RefusalError) else _own_fault(error)
            if not isinstance(refusal, LoggedRefusalError):
                self._checkpoint.log(
                    caller, "call_refused", "high", str(refusal), code=refusal.code
                )
            if exchange is None or exchange.response is None:
                return refusal.response(vendor)
            if exchange.reply.is_stream and not refusal.may_retry:
                await exchange.response.write(refusal.stream_event(vendor))
            elif request.transport:  # The client must not take a part for the whole.
                request.transport.close()
            return exchange.response

    async def _fetch(self, exchange: Exchange, upstream: Upstream, path: str) -> None:
        """Send the call once it may go, read its reply to the end, and book it."""
        checkpoint, caller, call = self._checkpoint, exchange.caller, exchange.call
        address = upstream.origin
        while not exchange.status:
            async with checkpoint.admitted(caller, call, address):
                body = CheckedBody(exchange, checkpoint)
                try:
                    async with self._send(exchange, upstream, path, body) as answer:
                        await self._receive(exchange, answer)
                except (aiohttp.ClientError, TimeoutError, ValueError) as error:
                    if not (transport := exchange.request.transport) or transport.is_closing():
                        raise  # It is the agent that has gone.
                    if isinstance(body.stopped, RefusalError):
                        raise body.stopped from None
                    if not body.stopped:
                        exchange.status = exchange.status or HTTPStatus.BAD_GATEWAY.value
                        raise _failure(upstream, error) from None
                finally:
                    if call.counts and exchange.is_sent:
                        checkpoint.book(caller, call, exchange.spent(), address, exchange.status)

    def _send(
        self, exchange: Exchange, upstream: Upstream, path: str, body: CheckedBody
    ) -> contextlib.AbstractAsyncContextManager[aiohttp.ClientResponse]:
        request, headers = exchange.request, _forwarded(exchange.request.headers)
        if upstream.authorization:
            headers["Authorization"] = upstream.authorization
        if upstream.guard_task and self._names_itself:
            headers[TASK_HEADER] = quote(self._checkpoint.own.task)
        exchange.is_sent = not exchange.call.body  # Otherwise it is once its body is written.
        return self._session.request(
            request.method,
            upstream.url_of(path, request.rel_url.raw_query_string),
            headers=headers,
            data=body if exchange.call.body else None,
            allow_redirects=False,
            proxy=upstream.proxy,
        )

    async def _receive(self, exchange: Exchange, answer: aiohttp.ClientResponse) -> None:
        """Read on also during a lockdown, so that the vendor does not give up on the reply."""
        checkpoint, caller = self._checkpoint, exchange.caller
        exchange.status, exchange.headers = answer.status, _forwarded(answer.headers)
        is_held = False
        exchange.reply = reply = self._reader_for(exchange, answer.content_type)
        while not answer.content.at_eof():
            try:
                async with asyncio.timeout(POLL_SECONDS if is_held else None):
                    data = await answer.content.readany()
            except TimeoutError:
                data = b""
            reply.feed(data)
            reply.check_size()
            if reply.ready and not answer.content.at_eof():
                was_held, is_held = is_held, not checkpoint.is_clear(caller, paid=True)
                if not is_held:
                    await exchange.pass_on()
                elif not was_held:
                    checkpoint.note_held(caller)
        reply.end()
        # Pricing it can wait until the agent has it. Its estimate stands until then.
        if not self._tools.have_a_say_on(reply.tool_calls) and checkpoint.is_clear(
            caller, paid=True
        ):
            await exchange.finish()

    def _reader_for(self, exchange: Exchange, content_type: str) -> Reply:
        call, checkpoint = exchange.call, self._checkpoint
        if 300 <= exchange.status < 400 and "Location" in exchange.headers:
            # The client would follow it, with the prompt, to where the guard sees nothing.
            message = f"The server redirects ({exchange.status}), which the guard never follows."
            raise RefusalError(HTTPStatus.BAD_GATEWAY, "redirect", message)
        needs = {"needs_usage": checkpoint.needs_usage, "needs_tools": checkpoint.needs_tools}
        is_file = content_type.startswith(("audio/", "image/", "video/")) or call.is_media
        if exchange.status >= 300 or not (
            call.is_metered or (needs["needs_tools"] and not is_file)
        ):
            return Reply()
        if "Content-Encoding" in exchange.headers:
            if any(needs.values()):
                raise unreadable("its compression is not one that the guard knows")
            return Reply()
        if content_type == "text/event-stream" or (call.streams and "json" not in content_type):
            return StreamedReply(call, **needs)
        return WholeReply(call, **needs)

    async def _deliver(self, exchange: Exchange) -> web.StreamResponse:
        """Give the agent the rest of a reply that has ended, once nothing holds it."""
        checkpoint, caller, reply = self._checkpoint, exchange.caller, exchange.reply
        if exchange.response is not None and exchange.is_delivered:
            return exchange.response
        is_new = exchange.call.is_metered
        try:
            await checkpoint.wait_until_clear(caller, paid=True)
            if reply.tool_calls:
                if is_new and not exchange.is_counted:
                    exchange.is_counted = True
                    self._tools.count_repeats(caller, reply.tool_calls)
                await self._tools.seek_approval(caller, reply.tool_calls, new=is_new)
                await checkpoint.wait_until_clear(caller, paid=True)
        except asyncio.CancelledError:
            self._keep_for_next_try(exchange)
            raise
        return await exchange.finish()

    def _keep_for_next_try(self, exchange: Exchange) -> None:
        """A client that times out sends its call again, which must not be paid for twice."""
        if exchange.response is None and len(self._given_up) < _MOST_GIVEN_UP:
            key = exchange.fingerprint()
            self._given_up[key] = exchange
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._forget, key, exchange)

    def _forget(self, key: bytes, exchange: Exchange) -> None:
        if self._given_up.get(key) is exchange:
            del self._given_up[key]

    def _earlier_try(self, exchange: Exchange) -> Exchange | None:
        is_retry = exchange.request.headers.get("X-Stainless-Retry-Count", "0") != "0"
        return self._given_up.pop(exchange.fingerprint(), None) if is_retry else None


async def _body_of(request: web.BaseRequest) -> bytes:
    if request.headers.get("Upgrade", "").lower() == "websocket":
        message = "The guard cannot hold what passes through a WebSocket. Use HTTP."
        raise RefusalError(HTTPStatus.NOT_IMPLEMENTED, "websocket", message)
    if (request.content_length or 0) > MOST_BYTES:
        raise too_large("request", HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    body = bytearray()
    try:
        while data := await request.content.readany():
            body += data
            if len(body) > MOST_BYTES:
                raise too_large("request", HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    except web.RequestPayloadError:
        message = "The request's body cannot be unpacked."
        raise RefusalError(HTTPStatus.BAD_REQUEST, "bad_body", message) from None
    return bytes(body)


def _forwarded(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    kept = headers.copy()
    for name in _OF_ONE_HOP:
        kept.popall(name, None)
    if kept.get("Content-Encoding", "").lower() in _UNPACKED:
        del kept["Content-Encoding"]
    return kept


def _own_fault(error: Exception) -> RefusalError:
    """It is not tried again, as each try might be paid for."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    message = f"The guard failed on a call: {type(error).__name__} in {place.name}:{place.lineno}."
    return RefusalError(HTTPStatus.INTERNAL_SERVER_ERROR, "guard_failed", message)


def _failure(upstream: Upstream, error: Exception) -> RefusalError:
    """The error's own words are left out, as they may quote an address, a header or a reply."""
    cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else None
    why = (cause and cause.strerror) or type(error).__name__
    by_proxy = " by the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY" * bool(upstream.proxy)
    message = f"The call to {upstream.name}{by_proxy} failed: {why}."
    return RefusalError(HTTPStatus.BAD_GATEWAY, "upstream_failed", message, may_retry=True)
