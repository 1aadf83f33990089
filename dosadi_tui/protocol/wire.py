"""How requests and replies travel: one line of JSON each, matched by number."""

import functools
import json
import socket
from collections import deque
from enum import StrEnum
from pathlib import Path
from types import NoneType
from typing import Any, Generic, NamedTuple, TypeVar

import attrs
import cattrs

from dosadi_tui.protocol.request import Request
from sim import MindError
from sim.commands import Command, from_table, to_table
from sim.core.errors import (
    DosadiError,
    InputError,
    StorageError,
    UnknownSourceError,
    WouldLiftError,
)

T = TypeVar("T")

MAX_CALL_BYTES = 8_000_000
"""The longest real call marks every kept report as read."""
MAX_ANSWER_BYTES = 500_000_000
_READ_BYTES = 1 << 16
FAREWELL = 0
"""The number of the one answer that nobody has asked for: why the run has ended."""


class WireError(DosadiError):
    """The other end sent something that is no message, so its connection cannot be used."""


class WorkerGoneError(DosadiError):
    """The connection to the worker has ended."""


class RunEndedError(WorkerGoneError):
    """The run was brought to an end in good order."""


class CallMessage(NamedTuple):
    number: int
    request: str
    """The name of its class."""
    fields: Any


class Failure(NamedTuple):
    kind: str
    args: tuple[str, ...]

    @classmethod
    def of(cls, error: DosadiError) -> "Failure":
        kind = next(kind for kind in _ERRORS.values() if isinstance(error, kind))
        source = [error.source] if isinstance(error, UnknownSourceError) else []
        frames = [error.frames] if isinstance(error, MindError) else []
        return cls(kind.__name__, (str(error), *source, *frames))

    def error(self) -> DosadiError:
        return _ERRORS.get(self.kind, DosadiError)(*self.args)


class AnswerMessage(NamedTuple):
    number: int
    reply: Any = None
    failure: Failure | None = None


# The most particular come first.
_ERRORS: dict[str, type[DosadiError]] = {
    kind.__name__: kind
    for kind in (
        RunEndedError,
        UnknownSourceError,
        InputError,
        StorageError,
        MindError,
        WouldLiftError,
        DosadiError,
    )
}


def pack_call(number: int, request: Request[Any]) -> bytes:
    return pack(CallMessage(number, type(request).__name__, request))


def pack_failure(number: int, error: DosadiError) -> bytes:
    return pack(AnswerMessage(number, failure=Failure.of(error)))


def pack(message: CallMessage | AnswerMessage) -> bytes:
    return json.dumps(message, default=_plain, separators=(",", ":")).encode() + b"\n"


def restore(plain: object, kind: type[T]) -> T:
    """The typed value that parsed JSON stands for."""
    try:
        return _converter().structure(plain, kind)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise WireError(f"A message is not of the expected form: {error}.") from None


class MessageReader(Generic[T]):
    """Cuts what arrives on a channel into messages of one kind."""

    def __init__(self, channel: socket.socket, kind: type[T], limit: int) -> None:
        self._channel, self._kind, self._limit = channel, kind, limit
        self._unfinished = bytearray()
        self._whole: deque[T] = deque()

    def read(self) -> list[T]:
        """Read once, and return the messages that are now whole. Raises `EOFError` at the end."""
        if not (data := self._channel.recv(_READ_BYTES)):
            raise EOFError
        self._unfinished += data
        if len(self._unfinished) > self._limit:
            raise WireError(f"A message is over the limit of {self._limit:,} bytes.")
        if b"\n" not in data:
            return []
        *lines, self._unfinished = self._unfinished.split(b"\n")
        try:
            return [restore(json.loads(line), self._kind) for line in lines]
        except (ValueError, RecursionError):
            raise WireError("A message is not JSON.") from None

    def wait(self) -> T:
        """The next message, for a caller that can wait for it."""
        while not self._whole:
            self._whole += self.read()
        return self._whole.popleft()


def _plain(value: Any) -> object:
    if isinstance(value, Command):
        return to_table(value)
    return str(value) if isinstance(value, Path) else attrs.asdict(value, recurse=False)


def _exactly(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{type(value).__name__} in place of {kind.__name__}")
    return value


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(detailed_validation=False)
    # Left to itself it would call `bool`, and so read the text "off" as true.
    for kind in (bool, str, NoneType):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(StrEnum, lambda word, kind: kind(word))
    converter.register_structure_hook(Command, lambda table, _: from_table(table))
    return converter
