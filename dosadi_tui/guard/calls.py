"""What a request asks of a model, and whether the guard can count what that will spend."""

import json
import re
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

import attrs

from dosadi_tui.guard.refusals import RefusalError
from sim.core.text import printable

BYTES_A_TOKEN = 4

_METERED = re.compile(
    r"(v1/)?((.*/)?completions|responses(/compact)?|messages|complete|embeddings)"
)
_FREE = re.compile(r".*(count_tokens|input_tokens|moderations|tokenize)")
_MEDIA = re.compile(r"(v1/)?(images/\w+|audio/(speech|trans\w+)|videos(/.*)?)")
_DEFERRED = re.compile(
    r"(v1/)?((messages/)?batches|fine_tuning/jobs|(threads|evals)/(.*/)?runs(/.*)?|dreams|decisions"
    r"|(realtime|live|chatkit)/.*|(agents/)?(sessions|automations|deployments)(/.*)?)"
)
_STOPPING = re.compile(r".*/(cancel|pause|archive|hangup|reject)")
_OUTPUT_LIMITS = ("max_completion_tokens", "max_output_tokens", "max_tokens")


@attrs.frozen
class Call:
    """A request, as far as the guard reads it."""

    path: str
    """Such as `chat/completions`."""
    body: bytes
    """What is sent on."""
    model: str = ""
    is_metered: bool = False
    """Whether it has a model do work, and its reply says how many tokens that took."""
    is_media: bool = False
    """Whether it makes or reads pictures or sound, which is seldom priced by the token."""
    is_deferred: bool = False
    """Whether it starts work that goes on out of the guard's sight, as a batch does."""
    in_background: bool = False
    is_readable: bool = True
    streams: bool = False
    hides_usage: bool = False
    """Whether the guard asked for the stream's usage, which the client does not expect."""
    output_limit: int | None = None
    """The most tokens that it lets the model write, if it says."""

    @property
    def counts(self) -> bool:
        """Whether it is a call to a model, unlike a list of models or the upload of a file."""
        return self.is_metered or self.is_media


def read_call(method: str, raw_path: str, body: bytes, content_type: str) -> Call:
    parts = [part for part in re.split(r"[/\\]", unquote(raw_path).lower()) if part]
    if {".", ".."} & set(parts):
        raise RefusalError(HTTPStatus.BAD_REQUEST, "bad_path", "A path may not hold . or ..")
    path = "/".join(parts)
    if method != "POST" or _FREE.fullmatch(path) or _STOPPING.fullmatch(path):
        return Call(path, body)
    is_known = bool(_METERED.fullmatch(path))
    if not is_known and _DEFERRED.fullmatch(path):
        return Call(path, body, is_deferred=True)
    if _MEDIA.fullmatch(path):
        return Call(path, body, is_media=True)
    fields = _object_in(body) if is_known or "json" in content_type else None
    if fields is None:
        return Call(path, body, is_metered=is_known, is_readable=not is_known)
    # Other servers have other paths for the same work.
    if not is_known and not ("model" in fields and fields.keys() & {"messages", "input", "prompt"}):
        return Call(path, body)
    streams = bool(fields.get("stream"))
    options = fields.get("stream_options") or {}
    can_ask = streams and path.endswith("completions") and isinstance(options, dict)
    if hides_usage := can_ask and not options.get("include_usage"):
        fields["stream_options"] = {**options, "include_usage": True}
        body = json.dumps(fields, separators=(",", ":")).encode()
    limits = filter(None, (_count(fields.get(key)) for key in _OUTPUT_LIMITS))
    limit = 1 if path.endswith("embeddings") else next(limits, None)
    return Call(
        path,
        body,
        printable(str(fields.get("model") or ""), 200),
        is_metered=True,
        in_background=bool(fields.get("background")),
        streams=streams,
        hides_usage=hides_usage,
        output_limit=limit and limit * (_count(fields.get("n")) or 1),
    )


def _object_in(body: bytes) -> dict[str, Any] | None:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and 0 < value < 2**31 else None
