"""Several clients on one run, through the real loop and its real socket."""

import contextlib
import json
import os
import re
import shutil
import stat
from pathlib import Path

import pytest

from dosadi_tui.client import runs
from dosadi_tui.client.connection import Connection
from dosadi_tui.client.switch import RunSwitch
from dosadi_tui.protocol import registry, wire
from dosadi_tui.protocol.clock import GoTo
from dosadi_tui.protocol.commands import Give, ListFields
from dosadi_tui.protocol.lifecycle import Detach, Hello, Stop, version
from dosadi_tui.protocol.request import Query
from dosadi_tui.protocol.saves import Save
from dosadi_tui.protocol.tuning import GetTuning
from dosadi_tui.protocol.watching import NextFrame
from dosadi_tui.protocol.wire import RunEndedError
from dosadi_tui.worker.handlers import HANDLERS
from sim.commands import Lockdown, Praise
from sim.core.errors import DosadiError, StorageError
from sim.simulation import Simulation
from sim.supervision.state import Intervention
from tests.runs import DAY
from tests.supervision.support import until
from tests.worker.support import served


@pytest.fixture
def owner(client):
    with served(client.session) as connection:
        yield connection


@pytest.fixture
def join(owner):
    with contextlib.ExitStack() as stack:

        def joined(name, **more):
            connection, _ = runs.join(runs.find_run(None), name, **more)
            return stack.enter_context(contextlib.closing(connection))

        yield joined


def raw_socket():
    return registry.connect(registry.folder(), "founding-7", timeout=60)


def step_to(connection, day):
    """Returns the keys of the reports that it was sent on the way."""
    connection.ask(GoTo(day * DAY))
    return read_to(connection, day)


def read_to(connection, day):
    keys = set()
    while True:
        frame = connection.ask(NextFrame())
        keys |= {row.key for row in frame.reports}
        if frame.tick == day * DAY:
            return keys


def test_each_screen_gets_every_report_whenever_it_joins_or_asks(owner, join):
    early = join("early")
    early.ask(NextFrame())
    seen = step_to(owner, 2) | step_to(owner, 4)
    assert len(seen) >= 4
    assert read_to(early, 4) == read_to(join("late"), 4) == seen


def test_a_command_carries_its_author_and_the_others_are_told(client, owner, join):
    owner.ask(NextFrame())
    noor = join("noor")
    noor.ask(Give(Praise("ada_001")))
    hers, ours = noor.ask(NextFrame()), owner.ask(NextFrame())
    assert [entry.by for entry in client.sim.journal] == ["noor"]
    assert (hers.others, ours.others) == (("operator",), ("noor",))
    assert [notice.text[:14] for notice in hers.notices] == ["Ada is praised"]
    assert [notice.text for notice in ours.notices] == ["At day 0 00:00, by noor: praise Ada"]
    noor.close()
    until(lambda: owner.ask(NextFrame()).others == ())


def test_the_worker_refuses_a_read_only_viewer_all_but_queries(client, owner):
    changes = [kind.__name__ for kind in HANDLERS if not issubclass(kind, Query)]
    assert {"Give", "Intervene", "Stop", "Save", "TogglePause", "Hello"} <= set(changes)
    with raw_socket() as channel:
        viewer = Connection(channel)
        viewer.ask(Hello(version(), "ilse", read_only=True))
        assert viewer.ask(NextFrame()).read_only
        answers = wire.MessageReader(channel, wire.AnswerMessage, 10_000)
        for name in changes:
            channel.sendall(wire.pack(wire.CallMessage(1, name, {})))
            assert re.search("read-only|hello once", str(answers.wait().failure.error()))


def test_a_viewer_that_never_reads_holds_up_nobody(client, owner):
    with raw_socket() as frozen:
        Connection(frozen).ask(Hello(version(), "frozen"))
        frozen.sendall(wire.pack_call(2, GetTuning()) * 200)  # Megabytes of answers.
        assert step_to(owner, 2)
        assert owner.ask(Give(Lockdown(True))).active


@pytest.mark.parametrize(
    "garbage",
    [b"\xff\xfe\n", b"{}\n", b"7\n", b'["a", 1, 2]\n', b"[" * 100_000 + b"\n", b"x" * 9_000_000],
    ids=["bytes", "table", "number", "misshapen", "deep", "huge"],
)
def test_garbage_costs_its_own_connection_alone(owner, garbage):
    with raw_socket() as channel, contextlib.suppress(ConnectionError):
        channel.sendall(garbage)
        assert channel.recv(1) == b""
    assert owner.ask(Give(Lockdown(True))).active


def test_another_version_can_lock_and_stop_a_run_and_is_refused_the_rest(client, owner):
    """These lines are what every later version must still understand."""
    with raw_socket() as channel, channel.makefile("rw") as stream:

        def say(line):
            print(line, file=stream, flush=True)
            return json.loads(stream.readline())

        status = say('[1,"Hello",{"version":"other","name":"noor","newer":1}]')[1]
        assert (
            status.items()
            >= {"name": "founding-7", "scenario": "founding", "day": 0, "paused": True}.items()
        )
        for name in ("NextFrame", "SomethingNewer"):
            assert "another version" in say(f'[2,"{name}",{{}}]')[2][1][0]
        locked = say('[3,"Intervene",{"act":{"kind":"lockdown","on":true,"reason":"drill"}}]')[1]
        lasting = {"on": True, "since": "day 0 00:00", "by": "noor", "reason": "drill"}
        assert locked["lockdown"].items() >= lasting.items()
        assert Simulation.load(say('[4,"Stop",{}]')[1]).world.lockdown
    with pytest.raises(RunEndedError, match="stopped by noor"):
        owner.ask(NextFrame())


def test_a_run_that_cannot_be_saved_goes_on_until_it_is_saved_elsewhere(client, owner, tmp_path):
    (client.run.folder.path / "autosave-1.toml").mkdir()
    (client.run.folder.path / "autosave-2.toml").mkdir()
    with pytest.raises(StorageError, match="Cannot write"):
        owner.ask(Stop())
    assert owner.ask(Save(str(tmp_path / "elsewhere")))
    assert owner.ask(Stop()) == str(tmp_path / "elsewhere.toml")


def test_only_its_user_can_enter_the_sockets_folder_and_a_lost_entry_comes_back(owner):
    assert stat.S_IMODE(registry.folder().stat().st_mode) == 0o700
    shutil.rmtree(registry.folder())
    (entry,) = until(registry.live_runs)
    assert RunSwitch(entry).intervene(Intervention("lockdown", on=True), print).on


def test_a_folder_that_others_can_enter_is_not_used(client):
    registry.folder().mkdir()
    registry.folder().chmod(0o755)
    with served(client.session) as owner:
        assert "only you can enter" in owner.ask(NextFrame()).notices[0].text
        with pytest.raises(StorageError, match="Nothing could find this run again"):
            owner.ask(Detach())
    assert list(registry.folder().iterdir()) == []


@pytest.mark.parametrize("name", ["x" * 200, "absent"], ids=["long", "absent"])
def test_a_runtime_folder_that_cannot_hold_a_socket_has_a_short_stand_in(monkeypatch, name):
    runtime = Path(os.environ["XDG_RUNTIME_DIR"])
    (runtime / ("x" * 200)).mkdir()
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(runtime / name))
    assert registry.folder().parent == Path("/tmp")
    assert len(bytes(registry.socket_of(registry.folder(), "x" * 44))) <= 103


def test_a_reply_that_cannot_be_sent_is_a_fault_and_the_run_goes_on(owner, monkeypatch):
    monkeypatch.setitem(HANDLERS, ListFields, lambda *_: object())
    with pytest.raises(DosadiError, match="fault in Dosadi"):
        owner.ask(ListFields())
    assert owner.ask(Give(Lockdown(True))).active
