"""Sweeps on a real Dask scheduler and workers, all started here and bound to loopback."""

import contextlib
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import Future

import pytest
from distributed import Client

from sim import MindError
from sim.lab import cluster
from sim.lab.trials import Outcome
from tests.lab.support import SMALL, dosadi, plan_of, started, sweep, table
from tests.supervision.support import PATIENCE, until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
VARY = "preset=none,aggressive"
SWEEP = ("sweep", "drought", *SMALL, "--vary", VARY, "--seeds", 5, "--days", 5)


@pytest.fixture
def dask(tmp_path, monkeypatch):
    """Starts `dask ARGUMENTS`, for as long as the test lasts."""
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    with contextlib.ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(
            started(
                "-m",
                "dask",
                *arguments,
                *LOOPBACK,
                program=sys.executable,
                output=subprocess.DEVNULL,
            )
        )


@pytest.fixture
def scheduler(dask, tmp_path):
    path = tmp_path / "scheduler.json"
    process = dask("scheduler", "--port", 0, "--scheduler-file", path)
    until(lambda: path.exists() and path.read_text().rstrip().endswith("}"))
    with Client(scheduler_file=path, set_as_default=False, timeout=PATIENCE) as client:
        process.address = client.scheduler.address
    assert process.address.startswith("tcp://127.0.0.1:")
    return process


@pytest.fixture
def silent_port():
    """Held, so that nothing else can be there, and not served."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_the_rows_are_the_same_though_a_worker_is_killed_midway(dask, scheduler, tmp_path):
    out = tmp_path / "dask"
    options = ("worker", scheduler.address, "--no-nanny", "--nthreads")
    victim, _ = dask(*options, 1, "--name", "victim"), dask(*options, 2)
    sweep(tmp_path / "here", plan_of(VARY, source="drought", seeds=5, days=5))
    with Client(scheduler.address, set_as_default=False, timeout=PATIENCE) as client:
        client.wait_for_workers(2, timeout=PATIENCE)
        workers = client.scheduler_info()["workers"]
        (address,) = (key for key, worker in workers.items() if worker["name"] == "victim")
        victim.send_signal(signal.SIGSTOP)  # so that it surely dies with a run in hand
        with started(*SWEEP, "--out", out, "--scheduler", scheduler.address) as process:
            until(lambda: table(out / "runs.csv") and client.processing()[address])
            assert len(table(out / "runs.csv")) < 10
            victim.kill()
            printed, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, errors
    assert "Against preset = none" in printed
    assert (out / "runs.csv").read_bytes() == (tmp_path / "here/runs.csv").read_bytes()


def test_it_waits_for_workers_and_says_when_the_scheduler_has_gone(scheduler, tmp_path):
    with started(*SWEEP, "--out", tmp_path / "out", "--scheduler", scheduler.address) as process:
        assert "has no workers" in process.stderr.readline()
        scheduler.kill()
        assert process.wait(PATIENCE) == 1
        (message,) = process.stderr.read().splitlines()
    assert "has stopped answering. 0 of 10 runs are done" in message


def test_an_unreachable_scheduler(silent_port, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    address = f"tcp://127.0.0.1:{silent_port}"
    result = dosadi(*SWEEP, "--out", tmp_path / "out", "--scheduler", address)
    assert result.code == 1
    assert result.err.startswith(f"dosadi: Cannot reach a Dask scheduler at '{address}'.")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "pigeon://127.0.0.1:{}"])
def test_what_is_no_address(address, silent_port, tmp_path):
    result = dosadi(*SWEEP, "--out", tmp_path, "--scheduler", address.format(silent_port))
    assert result.code == 2
    assert "tcp://HOST:" in result.err


def test_a_port_that_never_answers_as_a_scheduler_would(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as listening:
        address = f"127.0.0.1:{listening.getsockname()[1]}"
        result = dosadi(*SWEEP, "--out", tmp_path / "out", "--scheduler", address)
    assert result.code == 1
    assert "not its dashboard's" in result.err


def test_machines_that_differ_are_named(dask, scheduler, tmp_path, monkeypatch):
    arguments = (*SWEEP, "--out", tmp_path / "out", "--scheduler", scheduler.address)
    with monkeypatch.context() as patch:
        patch.setattr("importlib.metadata.version", lambda name: "2020.1.0")
        assert "and this machine has 2020.1.0" in dosadi(*arguments).err

    without_dosadi = "import sys; sys.modules['sim'] = None"
    worker = dask("worker", scheduler.address, "--no-nanny", "--preload", without_dosadi)
    result = dosadi(*arguments)
    assert (result.code, worker.poll()) == (1, None)
    assert "Install the same Dosadi on every worker. 0 of 10 runs are done" in result.err


def test_a_missing_extra(silent_port, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = dosadi(*SWEEP, "--out", tmp_path, "--scheduler", f"127.0.0.1:{silent_port}")
    assert result.code == 1
    assert "needs the extra 'cluster'" in result.err


def test_the_users_file_reaches_a_worker_that_cannot_read_it(dask, scheduler, tmp_path):
    mine = tmp_path / "mine.py"
    mine.write_text(
        "class Own(Exception): pass\n"
        "def steady(briefing): from parts import hands; return hands.HANDS\n"
        "def broken(briefing): raise Own('no')\n"
        "def dynamic(briefing): return __import__('later').HANDS\n"
    )
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/hands.py").write_text("from .nine import HANDS")
    (tmp_path / "parts/nine.py").write_text("HANDS = {'water_handling': 9}")
    plans = {name: plan_of(policy=f"{mine}:{name}") for name in ("steady", "broken", "dynamic")}
    mine.unlink()
    shutil.rmtree(tmp_path / "parts")
    dask("worker", scheduler.address, "--no-nanny", "--nthreads", 1)
    with contextlib.closing(cluster.DaskPool(scheduler.address, print)) as pool:
        there = sweep(tmp_path / "dask", plans["steady"], pool)
        with pytest.raises(MindError, match="raised Own: no") as caught:
            sweep(tmp_path / "broken", plans["broken"], pool)
        with pytest.raises(MindError, match=r"named 'later'.*travel to Dask's workers"):
            sweep(tmp_path / "dynamic", plans["dynamic"], pool)
    assert "def broken(briefing): raise Own('no')" in caught.value.frames
    assert there.outcomes == sweep(tmp_path / "here", plans["steady"]).outcomes != {}


def test_a_worker_with_another_copy_of_a_data_file_is_named(tmp_path):
    (data := tmp_path / "hands.csv").write_text("9")
    done, checked = Future(), Future()
    done.set_result(Outcome("", {}, {}, files={str(data): "of an older copy"}))
    cluster._pass_on(checked, done)
    with pytest.raises(MindError, match=r"worker has another .*hands\.csv"):
        checked.result()
