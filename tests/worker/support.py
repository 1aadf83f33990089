"""A real run in the test's own process: asked directly, or served by the real loop."""

import contextlib
import inspect
import json
import math
import socket
import threading
import time

import pytest

from dosadi_tui.client.connection import Connection
from dosadi_tui.protocol import wire
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.lifecycle import Hello, version
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.handlers import HANDLERS
from dosadi_tui.worker.pacing import Pacer
from dosadi_tui.worker.server import Server
from dosadi_tui.worker.session import Session
from sim.commands import describe
from sim.live.live_run import LiveRun
from sim.models import NEWEST_MODEL
from sim.storage.start import StartOptions

under_both_models = pytest.mark.parametrize("model", [1, 2])


@pytest.fixture(autouse=True)
def model():
    """Used by every test, so that `under_both_models` can mark a whole module."""
    return NEWEST_MODEL


@pytest.fixture
def open_client(tmp_path, monkeypatch, model):
    """Opens a small colony, paused, and returns its first client. The current folder is empty."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    sessions = []

    def opened(source=None, days=0, population=24, breakpoints=(), model=model, **settings):
        start = StartOptions(
            source, 7, population, settings=settings, breakpoints=breakpoints, model=model
        )
        sessions.append(Session(LiveRun.open(start), Pacer(math.inf, paused=True)))
        sessions[-1].sim.advance(days)
        return Client(sessions[-1], Hello(version(), "operator"))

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
    return wire.restore(json.loads(wire.pack(wire.AnswerMessage(1, value)))[1], kind)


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
def served(session):
    """Yields the owner's connection to the real loop, which runs in a thread and lists the run."""
    server, (ours, theirs) = Server(session), socket.socketpair()
    server.add(theirs, owner=True)

    def serve():
        while not session.ending:
            server.turn()
        server.close(session.ending)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        with contextlib.closing(Connection(ours)) as connection:
            connection.ask(Hello(version(), "operator"))
            yield connection
    finally:
        thread.join()
