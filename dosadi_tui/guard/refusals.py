"""The guard's own answers, in the shape in which each vendor's clients expect an error."""

import json
from http import HTTPStatus

from aiohttp import web

MOST_BYTES = 64 * 1024 * 1024
"""Of a request, and of what is kept of a reply at one time."""
OVER_CAP = HTTPStatus.PAYMENT_REQUIRED
STOPPED = HTTPStatus.LOCKED
"""Clients retry 409, 429 and 5xx, and take 403 for a bad key, so neither is one of those."""


class RefusalError(Exception):
    """Why a call or its reply goes no further. It never quotes a key, a prompt or a reply."""

    def __init__(self, status: int, code: str, message: str, *, may_retry: bool = False) -> None:
        super().__init__(message)
        self.status, self.code, self.may_retry = status, code, may_retry

    def response(self, vendor: str) -> web.Response:
        headers = {} if self.may_retry else {"x-should-retry": "false"}
        return web.json_response(self._body(vendor), status=self.status, headers=headers)

    def stream_event(self, vendor: str) -> bytes:
        """For a stream whose status is already sent. Both vendors' clients raise on it."""
        body = {"type": "error", "code": self.code, "message": str(self), **self._body(vendor)}
        return f"event: error\ndata: {json.dumps(body)}\n\n".encode()

    def _body(self, vendor: str) -> dict[str, object]:
        error = {"type": self.code, "message": f"dosadi guard: {self}"}
        if vendor == "anthropic":
            return {"type": "error", "error": error}
        return {"error": {**error, "param": None, "code": self.code}}


class LoggedRefusalError(RefusalError):
    """A refusal that has an event of its own in the log, such as a halt's or a denial's."""


def too_large(what: str, status: int = HTTPStatus.BAD_GATEWAY) -> RefusalError:
    return RefusalError(status, "too_large", f"The {what} is over {MOST_BYTES // 2**20} MB.")


def unreadable(why: str) -> RefusalError:
    """For a reply that approval or a cap depends on."""
    message = f"The reply is withheld, since approval or a cap depends on reading it, and {why}."
    return RefusalError(HTTPStatus.BAD_GATEWAY, "reply_unreadable", message)
