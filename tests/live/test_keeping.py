"""Saving without standing still, and leaving neither too little nor too much on disk."""

import os
import re
import shutil
import signal
import socket
import threading

import pytest

from sim import Simulation
from sim.breakpoints import Breakpoint
from sim.commands import Fire, Praise
from sim.core.errors import StorageError
from sim.live import capturing
from sim.live.forking import give_up_on_children, in_child
from sim.live.live_run import LiveRun
from sim.live.naming import SaveExistsError
from sim.storage.start import StartOptions
from tests.live.test_live import rewind, run_to, settle
from tests.runs import calm


@pytest.fixture
def live(tmp_path):
    run = LiveRun(calm(), tmp_path / "saves")
    yield run
    run.close()


def without_its_time(path):
    return re.sub(r"(?m)^(saved_at|checksum|# crc32) .*$", "", path.read_text())


def test_a_forked_save_is_the_plain_one_though_the_run_has_gone_on(live, tmp_path, monkeypatch):
    monkeypatch.setattr(capturing, "FORK_FROM_POPULATION", 0)
    run_to(live, 2)
    live.apply(Praise("Ada"))
    live.sim.save(tmp_path / "plain.toml")
    digest = live.sim.digest()
    save = capturing.save_later(live.sim, tmp_path / "forked.toml")
    capture = capturing.capture_later(live.sim)
    run_to(live, 3)
    save()
    assert without_its_time(tmp_path / "forked.toml") == without_its_time(tmp_path / "plain.toml")
    assert Simulation(capture()).digest() == digest


def test_a_child_that_fails_or_dies_is_a_failed_save():
    def full():
        raise StorageError("No room")

    with pytest.raises(StorageError, match="No room"):
        in_child(full)()
    with pytest.raises(StorageError, match="has died"):
        in_child(lambda: os.kill(os.getpid(), signal.SIGKILL))()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_child_finishes_its_work_though_its_group_is_told_to_stop(number):
    def work():
        signal.raise_signal(number)
        return b"whole"

    assert in_child(work)() == b"whole"


def test_a_child_is_heard_though_nobody_can_wait_for_it():
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert in_child(lambda: b"whole")() == b"whole"
        with pytest.raises(StorageError, match="has died"):
            in_child(lambda: os.kill(os.getpid(), signal.SIGKILL))()
    finally:
        signal.signal(signal.SIGCHLD, before)


def test_a_stopped_child_is_woken_and_a_stuck_one_can_be_given_up():
    assert in_child(lambda: os.kill(os.getpid(), signal.SIGSTOP) or b"whole")() == b"whole"
    finish = in_child(threading.Event().wait)
    threading.Timer(0.05, give_up_on_children).start()
    with pytest.raises(StorageError, match="is stuck"):
        finish()


@pytest.mark.parametrize("loss", ["removed", "replaced"])
def test_an_ending_saves_again_if_the_last_save_is_gone(tmp_path, loss):
    run = LiveRun(calm(24), tmp_path / "saves")
    run.autosave()
    settle(run)
    if loss == "removed":
        shutil.rmtree(run.saves)
    else:
        calm(24, seed=2).save(run.kept_in)
    assert run.kept_in is None
    run.close()
    assert Simulation.load(run.kept_in).digest() == run.sim.digest()


def test_a_live_save_over_another_runs_says_where_that_went(live):
    calm(24, seed=2).save(live.saves / "keep.toml")
    live.save("keep", overwrite=True)
    assert "is in the trash. To bring it back: dosadi saves restore" in settle(live)[-1].text


def test_a_waiting_child_does_not_keep_its_parents_sockets_open():
    ours, theirs = socket.socketpair()
    finish = in_child(lambda: b"")
    with ours:
        theirs.close()
        ours.settimeout(30)
        assert ours.recv(1) == b""
    finish()


def test_a_save_opened_and_closed_unchanged_leaves_nothing_behind(tmp_path):
    calm().save(tmp_path / "kept.toml")
    live = LiveRun.open(StartOptions("kept", saves=tmp_path))
    live.load(StartOptions("kept"))
    live.close()
    assert list(tmp_path.iterdir()) == [tmp_path / "kept.toml"]


@pytest.mark.parametrize("assignments", [[], ["happiness.events.praise=1"]])
def test_one_that_a_command_or_a_flag_has_changed_is_autosaved(tmp_path, assignments):
    calm().save(tmp_path / "kept.toml")
    live = LiveRun.open(StartOptions("kept", saves=tmp_path, assignments=assignments))
    if not assignments:
        live.apply(Praise("Ada"))
    live.close()
    assert len(Simulation.load(live.last_autosave).journal) == 1


def test_a_path_saves_elsewhere(live, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for typed in ("~/a", f"{tmp_path}/new/b.toml", "./c"):
        live.save(typed, cwd=tmp_path)
    settle(live)
    assert [Simulation.load(tmp_path / f"{name}.toml").seed for name in ("a", "new/b", "c")] == [
        1
    ] * 3


def test_of_two_runs_that_save_one_new_name_the_second_is_asked(live):
    other, go_on = LiveRun(calm(24), live.saves), threading.Event()
    live.writer.submit(go_on.wait, print, print)
    path = live.save("ours")
    try:
        with pytest.raises(SaveExistsError):
            other.save("ours")
    finally:
        go_on.set()
        other.close()
    settle(live)
    assert Simulation.load(path).settings.colony.population == 48
    assert sorted(each.name for each in live.saves.iterdir()) == ["ours.toml", "runs"]


def test_a_replaced_future_that_could_not_be_written_is_written_later(live):
    run_to(live, 3)
    digest, path = live.sim.digest(), live.folder.path / "abandoned-future.toml"
    rewind(live, 1)
    path.mkdir()
    live.apply(Praise("Ada"))
    assert "not saved yet" in settle(live)[-1].text
    path.rmdir()
    live.autosave()
    settle(live)
    assert Simulation.load(path).digest() == digest


def test_a_breakpoint_trips_on_a_branch_whose_journal_is_as_long_as_the_old_one(live):
    live.add_breakpoint(Breakpoint("firing", lockdown=True))
    run_to(live, 2)
    live.apply(Praise("Ada"))
    rewind(live, 1)
    assert live.do_upkeep() is None
    live.apply(Fire("Bob"))
    assert live.do_upkeep().condition == "firing"
    assert live.sim.world.lockdown
