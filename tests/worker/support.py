"""A real run in the test's own process: asked directly, or served by the real loop."""

import contextlib
import inspect
import json
import math
import socket
import threading
import time

import pytest

from dosadi_tui.protocol import wire
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.handlers import HANDLERS
from dosadi_tui.worker.pacing import Pacer
from dosadi_tui.worker.server import Server
from dosadi_tui.worker.session import Session
from sim.commands import describe
from sim.live.live_run import LiveRun
from sim.storage.start import Start

under_both_models = pytest.mark.parametrize("model", [1, 2])


@pytest.fixture(autouse=True)
def model():
    """Used by every test, so that `under_both_models` can mark a whole module."""
    return 1


@pytest.fixture
def open_client(tmp_path, monkeypatch, model):
    """Opens a small colony, paused, and returns its first client. The current folder is empty."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    sessions = []

    def opened(source=None, days=0, population=24, breakpoints=(), model=model, **settings):
        start = Start(
            source, 7, population, settings=settings, breakpoints=breakpoints, model=model
        )
        sessions.append(Session(LiveRun.open(start), Pacer(math.inf, paused=True)))
        sessions[-1].sim.advance(days)
        return Client(sessions[-1])

    yield opened
    for session in sessions:
        session.close()


@pytest.fixture
def client(open_client):
    return open_client()


def ask(client, request):
    """The reply as a screen would get it. The run moves only if the handler waits for it."""
    reply = HANDLERS[type(request)](client, over_the_wire(request, type(request)))
    if inspect.isgenerator(later := reply):
        try:
            while True:
                time.sleep(min(next(later), client.session.work()))
        except StopIteration as finished:
            reply = finished.value
    return over_the_wire(reply, request.reply_type())


def over_the_wire(value, kind):
    return wire.restore(json.loads(wire.pack(wire.Answer(1, value)))[1], kind)


def frame_of(client):
    return over_the_wire(client.cursor.next_frame(), Frame)


def told(client):
    return " ".join(notice.text for notice in frame_of(client).notices)


def journal(client):
    return [describe(entry.command) for entry in client.sim.journal]


def settle(client):
    """Work until a rewind or a step is over."""
    while not client.session.work():
        pass
    return client


@contextlib.contextmanager
def served(session, connections=1):
    """Yields sockets to the real loop, which runs in a thread. The first is the owner's."""
    server = Server(session)
    pairs = [socket.socketpair() for _ in range(connections)]
    for at, (_, theirs) in enumerate(pairs):
        server.add(theirs, owner=at == 0)
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        yield [ours for ours, _ in pairs]
    finally:
        for ours, _ in pairs:
            ours.close()
        thread.join()
        server.close()
