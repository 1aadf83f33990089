"""Every request has a handler, and both it and its reply survive the wire."""

import importlib
import math
import pkgutil
import socket
from collections.abc import Generator
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import attrs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dosadi_tui import protocol
from dosadi_tui.protocol import wire
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.lifecycle import Open, Stop
from dosadi_tui.protocol.request import Request
from dosadi_tui.worker.handlers import HANDLERS
from sim.commands import Command, Lockdown, Set, Shock
from sim.core.errors import UnknownSourceError
from sim.storage.start import StartOptions
from tests.worker.support import over_the_wire

MODULES = [
    importlib.import_module(f"{protocol.__name__}.{found.name}")
    for found in pkgutil.iter_modules(protocol.__path__)
]
KINDS = [
    each
    for module in MODULES
    if not module.__name__.endswith(".request")
    for each in vars(module).values()
    if attrs.has(each) and each.__module__ == module.__name__ and issubclass(each, Request)
]


def values_of(kind):
    """Any value of the type, with every optional field filled in too."""
    if kind is str:
        return st.text(st.characters(), max_size=4) | st.just("\n\udcff")
    if kind is float:
        return st.floats(allow_nan=False)
    if kind is Path:
        return st.just(Path("a b/水"))
    if kind is Command:
        return st.sampled_from([Lockdown(False, "drill"), Shock("Water", 2.5), Set("a.b", [1])])
    if kind is StartOptions:
        return st.just(
            StartOptions("drought", 10**30, configs=(Path("a.yaml"),), settings={"a": [1]})
        )
    if attrs.has(kind) or hasattr(kind, "_fields"):
        return st.builds(kind, **{n: values_of(t) for n, t in get_type_hints(kind).items()})
    parts = get_args(kind)
    if get_origin(kind) is tuple:
        if parts[-1] is ...:
            return st.lists(values_of(parts[0]), max_size=2).map(tuple)
        return st.tuples(*map(values_of, parts))
    return st.one_of(*map(values_of, parts)) if type(None) in parts else st.from_type(kind)


def test_every_request_has_a_handler_that_takes_it_and_returns_its_reply():
    assert set(KINDS) == {*HANDLERS, Open}
    for kind, handler in HANDLERS.items():
        _, taken, returned = get_type_hints(handler).values()
        reply = get_args(returned)[2] if get_origin(returned) is Generator else returned
        assert (taken, reply or type(None)) == (kind, kind.reply_type())


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
@settings(max_examples=5, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_a_request_and_its_reply_arrive_as_they_left(kind, data):
    for each in (kind, kind.reply_type()):
        value = data.draw(values_of(each))
        assert repr(over_the_wire(value, each)) == repr(value)


def test_a_gap_in_a_curve_stays_a_gap():
    assert math.isnan(over_the_wire((math.nan,), tuple[float, ...])[0])


def test_a_refusal_keeps_its_kind():
    failure = over_the_wire(wire.Failure.of(UnknownSourceError("No such", "x")), wire.Failure)
    error = failure.error()
    assert (type(error), str(error), error.source) == (UnknownSourceError, "No such", "x")


def test_text_is_not_taken_for_a_switch():
    with pytest.raises(wire.WireError):
        wire.restore({"force": "off"}, Stop)
    with pytest.raises(wire.WireError, match="true or false"):
        wire.restore({"command": {"do": "lockdown", "on": "off"}}, Give)


def test_messages_are_whole_however_the_bytes_are_cut():
    sent = [wire.CallMessage(1, "A", {"text": "a\nb"}), wire.CallMessage(2, "B", {})]
    ours, theirs = socket.socketpair()
    with ours, theirs:
        reader, read = wire.MessageReader(theirs, wire.CallMessage, limit=100), []
        for byte in b"".join(map(wire.pack, sent)):
            ours.send(bytes([byte]))
            read += reader.read()
    assert read == sent
