"""Which folder the plain functions use, and how far a lockdown reaches."""

import os
from pathlib import Path

import pytest

from sim import supervision
from sim.core.errors import StorageError
from sim.supervision import TaskSupervisor, finding, functions, monitor_loop
from tests.supervision.support import kinds, output_of, write_caps

LOCKED = "lockdown_mode_active"
CHILD = "from sim.supervision import monitor_loop; print(monitor_loop('c', 0)['reason'])"
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture
def start_in(tmp_path, monkeypatch):
    """Be a new process in a folder, which is returned."""

    def start(name):
        (folder := tmp_path / name).mkdir(parents=True, exist_ok=True)
        monkeypatch.setattr(functions, "_shared", {})
        monkeypatch.setenv(finding.FOLDER_VARIABLE, "")
        monkeypatch.setenv("PWD", str(folder))
        monkeypatch.chdir(folder)
        return folder

    return start


def answer():
    return monitor_loop("t", 1)["reason"]


def test_an_agent_further_down_shares_the_log_caps_and_halts(start_in):
    top = start_in("p")
    write_caps(top, max_loops_per_task=0)
    below = start_in("p/x/y")
    assert [answer(), answer()] == ["loop_exceeded", "task_halted"]
    assert (kinds(top)[0], list(below.iterdir())) == ("loop_exceeded", [])


def test_a_folder_that_becomes_a_supervisors_later_reaches_those_below(start_in, monkeypatch):
    monkeypatch.setattr("sim.supervision.caps._SEARCH_SECONDS", 0)
    top = start_in("p/x").parent
    assert answer() == "within_limits"
    TaskSupervisor(top).set_lockdown(True)
    assert monitor_loop("t", 0)["event"]["lockdown_folder"] == str(top)
    assert supervision.get_supervision_status()["lockdown_folder"] == str(top)
    TaskSupervisor(top).set_lockdown(False)
    write_caps(top, max_loops_per_task=0)
    assert answer() == "loop_exceeded"


def test_locking_a_part_of_a_fleet_stops_that_part_and_leaves_it_in_the_fleet(start_in):
    top = start_in("p")
    answer()
    part = start_in("p/x")
    TaskSupervisor(part).set_lockdown(True)
    assert (answer(), kinds(top)[-1]) == (LOCKED, "lockdown_enforced")
    assert TaskSupervisor(top).monitor_loop("t", 0)["status"] == "ok"


@pytest.mark.parametrize("named", ["", "../logs"])
def test_neither_another_directory_nor_a_child_process_escapes(start_in, monkeypatch, named):
    elsewhere, top = start_in("far/away"), start_in("p")
    monkeypatch.setenv(finding.FOLDER_VARIABLE, named)
    answer()
    TaskSupervisor(top / named).set_lockdown(True)
    monkeypatch.chdir(elsewhere)
    assert (answer(), output_of(CHILD)) == (LOCKED, LOCKED)


def test_logging_elsewhere_or_coming_through_a_link_is_no_escape(start_in, monkeypatch):
    outside, top = start_in("outside"), start_in("p/x").parent
    (top / "LOCKDOWN").touch()
    monkeypatch.setenv(finding.FOLDER_VARIABLE, str(outside))
    assert answer() == LOCKED
    (top / "out").symlink_to(outside)
    (outside / "in").symlink_to(top / "x")
    for path in (top / "out", outside / "in", top / "not/yet"):
        assert TaskSupervisor(path).monitor_loop("t", 0)["reason"] == LOCKED
    assert TaskSupervisor(top / "../outside").monitor_loop("t", 0)["status"] == "ok"
    start_in("p/out")
    assert answer() == LOCKED


def test_each_switch_stays_on_until_it_is_lifted_itself(tmp_path):
    top, below = TaskSupervisor(tmp_path), TaskSupervisor(tmp_path / "x")
    assert [top.set_lockdown(True), below.set_lockdown(True), top.set_lockdown(False)] == [True] * 3
    assert below.monitor_loop("t", 0)["reason"] == LOCKED
    top.set_lockdown(True)
    with pytest.raises(StorageError, match="still holds"):
        below.set_lockdown(False)
    assert below.monitor_loop("t", 0)["reason"] == LOCKED
    top.set_lockdown(False)
    assert below.monitor_loop("t", 0)["status"] == "ok"


@as_root
@pytest.mark.parametrize("given_away", ["p", "p/LOCKDOWN"])
def test_what_a_stranger_put_above_is_not_trusted(start_in, tmp_path, caplog, given_away):
    top = start_in("p/x").parent
    top.chmod(0o1777 if given_away != "p" else 0o755)
    write_caps(top, max_loops_per_task=0)
    (top / "LOCKDOWN").touch()
    os.chown(tmp_path / given_away, 4321, -1)
    assert (answer(), kinds(Path())) == ("within_limits", ["loop_monitored"])
    assert f"Not using the supervisor's folder {top}" in caplog.text


@as_root
def test_what_root_makes_in_a_users_folder_is_that_users(tmp_path):
    os.chown(tmp_path, 4321, -1)
    TaskSupervisor(tmp_path).halt_task("t", "why")
    assert {path.stat().st_uid for path in tmp_path.rglob("*")} == {4321}


def test_a_log_is_agents_once_one_has_written_in_it(tmp_path):
    log = tmp_path / "task_log.jsonl"
    assert not finding.is_agents_folder(tmp_path)
    log.write_text('{"tick": 0, "timestamp": "2100-01-01T00:00:00.000Z"}\n' * 9000)
    assert not finding.is_agents_log(log)
    TaskSupervisor(tmp_path).monitor_loop("t", 0, context={"tick": 0})
    assert finding.is_agents_log(log)
