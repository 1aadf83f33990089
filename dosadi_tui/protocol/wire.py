"""Messages between the screen and the worker that it started, over their private socket pair."""

import pickle
import socket
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

HEADER = struct.Struct("!Q")
FAULT = "That hit a fault in Dosadi"


class Call(NamedTuple):
    """Run `function(desk, *args)` in the worker. Functions travel by name."""

    number: int
    function: Callable[..., object]
    args: tuple[object, ...]


class Reply(NamedTuple):
    number: int
    value: Any = None
    error: Exception | None = None


class WantFrame(NamedTuple):
    """Answered when something has changed, so a paused run costs nothing and nothing queues up."""

    gap: float
    """Seconds to leave after the frame before, unless the operator did something."""


def pack(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(data)) + data


def receive(channel: socket.socket) -> Any:
    """Wait for one whole message. Raises `EOFError` once the other end has gone."""
    (size,) = HEADER.unpack(_exactly(channel, HEADER.size))
    return pickle.loads(_exactly(channel, size))


def _exactly(channel: socket.socket, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        try:
            part = channel.recv(size - len(data))
        except ConnectionError:
            part = b""
        if not part:
            raise EOFError
        data += part
    return data
