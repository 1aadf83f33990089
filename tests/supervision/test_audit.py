import fcntl
import json
from pathlib import Path

import pytest

from sim.supervision import TaskSupervisor, counts, disk
from sim.supervision.audit import AuditLog
from tests.supervision.support import logged


@pytest.fixture
def path(tmp_path):
    return tmp_path / "task_log.jsonl"


def test_rotation_keeps_every_line_in_order(path):
    log = AuditLog(path, max_bytes=20)  # each line is 9 bytes
    for number in range(5):
        log.append({"n": number})
    log.append({"n": "far longer than a whole file may be"})
    names = sorted(part.name.removeprefix(path.name) for part in path.parent.iterdir())
    assert names == ["", ".000001", ".000002", ".000003"]
    assert [event["n"] for event in logged(path.parent)][:5] == [0, 1, 2, 3, 4]


def test_half_a_line_left_by_a_crash_does_not_spoil_the_next(path):
    path.write_text('{"n": ')
    AuditLog(path).append({"n": 1})
    assert path.read_text() == '{"n": \n{"n": 1}\n'


def test_a_suspended_writer_does_not_stop_the_others(path, monkeypatch):
    monkeypatch.setattr(disk, "PATIENCE_SECONDS", 0.01)
    with path.open("w") as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        assert AuditLog(path).append({"n": 1})
    assert logged(path.parent) == [{"n": 1}]


def test_a_failed_rotation_is_reported_once_and_loses_nothing(path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "rename", refuse)
    failures = []
    log = AuditLog(path, max_bytes=1, on_failure=failures.append)
    assert all(log.append({"n": number}) for number in range(3))
    assert failures == [f"Cannot rotate {path}: permission denied. It will keep growing."]


def test_each_outage_is_reported_once(path):
    failures = []
    log = AuditLog(path, on_failure=failures.append)
    for outage in (1, 2):
        path.mkdir()
        assert not any(log.append({"event_type": "x"}) for _ in range(3))
        assert len(failures) == outage
        path.rmdir()
        assert log.append({"event_type": "x"})
        path.unlink()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_every_lost_throw_of_the_switch_is_reported(tmp_path, path, caplog):
    path.symlink_to("/dev/full")
    supervisor = TaskSupervisor(tmp_path)
    supervisor.monitor_loop("t", 0)
    supervisor.set_lockdown(True)
    assert "The event lockdown_engaged is missing from the log" in caplog.text


@pytest.mark.parametrize(
    ("folder_mode", "file_mode"),
    [(0o755, 0o600), (0o1777, 0o600), (0o770, 0o660), (0o2750, 0o640)],
    ids=oct,
)
def test_files_are_private_unless_the_folder_is_a_groups(tmp_path, folder_mode, file_mode):
    tmp_path.chmod(folder_mode)
    for older in ("task_log.jsonl", "task_log.jsonl.000001"):
        (tmp_path / older).write_text("{}\n")
        (tmp_path / older).chmod(0o666)
    supervisor = TaskSupervisor(tmp_path, max_log_bytes=1, surge_delegations=9)
    supervisor.monitor_delegation("a", 0)
    supervisor.monitor_budget("t", 1)
    supervisor.monitor_loop("t", 4)
    supervisor.set_lockdown(True)
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in tmp_path.rglob("*")}
    assert modes == {
        (False, file_mode),
        (True, {0o600: 0o700, 0o660: 0o770, 0o640: 0o750}[file_mode]),
    }


def total(folder):
    return TaskSupervisor(folder).get_supervision_status()["event_counts"]["total"]


def fill(folder, count):
    supervisor = TaskSupervisor(folder, max_log_bytes=50_000)
    for number in range(count):
        supervisor.monitor_loop(f"t{number}", 0)


def test_counting_reads_only_the_tail_and_monitors_write_only_the_log(tmp_path, monkeypatch):
    fill(tmp_path, 600)
    assert not (tmp_path / ".supervisor").exists()
    assert total(tmp_path) == 600
    note = (tmp_path / ".supervisor/counts.json").read_bytes()
    fill(tmp_path, 70)  # enough to rotate the file that was counted in part
    parsed = []
    monkeypatch.setattr(counts, "parse", lambda line: parsed.append(line) or json.loads(line))
    assert total(tmp_path) == 670
    assert len(parsed) == 70
    assert (tmp_path / ".supervisor/counts.json").read_bytes() == note


def test_counts_follow_a_log_that_was_emptied_and_grew_again(path):
    fill(path.parent, 180)
    assert total(path.parent) == 180
    path.write_text("junk\n" + '{"event_type": "other"}\n' * 3000 + '{"half')
    assert total(path.parent) == 3000


@pytest.mark.parametrize("mark", ["[", "3", '{"offset": -1}', '{"counts": {"a": "b"}}', '{"x": 1}'])
def test_a_damaged_note_costs_only_a_reread(path, mark):
    fill(path.parent, 3)
    (path.parent / ".supervisor").mkdir()
    (path.parent / ".supervisor/counts.json").write_text(f'{{"{path.stat().st_ino}": {mark}}}')
    assert total(path.parent) == 3
