"""`dosadi lockdown` and the plain forms of `dosadi watch`."""

import signal
import subprocess
import threading

import pytest
import typer
from typer.testing import CliRunner

from dosadi_tui.cli import lockdown, watch
from dosadi_tui.protocol.clock import Rewind
from dosadi_tui.protocol.lifecycle import Intervene
from sim.core.errors import DosadiError, StorageError
from sim.supervision import TaskSupervisor, folder
from sim.supervision.state import Intervention
from tests.runs import DAY
from tests.supervision.support import PATIENCE, kinds, logged, python, until, write_caps
from tests.worker.support import served

WATCH = "import sys; from dosadi_tui.cli.main import main; main(['watch', *sys.argv[1:]])"
MESSY = (
    b'\xef\xbb\xbf{"event_type": "first", "timestamp": "2025-04-11T21:00:00"}\r\n'
    b"\r\n"
    b"not json\n"
    b"[1, 2]\n"
    b"\xff\xfe\n" + b"[" * 100_000 + b"\n"
    b'{"EVENT_TYPE": "Odd", "Risk_Level": "HIGH", "agent_id": 7, "reason": "caf\xe9\\u001b[2J"}\n'
    b"{}\n"
    b'{"event_type": "hal'
)


def dosadi(*arguments):
    app = typer.Typer()
    app.command("lockdown")(lockdown.command)
    app.command("watch")(watch.command)
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_on_status_off(tmp_path):
    supervisor = TaskSupervisor(tmp_path)
    assert dosadi("lockdown", "status", tmp_path).stdout == "Lockdown is off.\n"
    assert list(tmp_path.iterdir()) == []
    assert "Is it the right folder?" in dosadi("lockdown", "on", tmp_path, "bill", "shock").stderr
    assert supervisor.monitor_loop("t", 0)["reason"] == "lockdown_mode_active"
    assert "already on" in dosadi("lockdown", "ON", tmp_path / "task_log.jsonl").stderr
    since = logged(tmp_path)[0]["timestamp"]
    status = dosadi("lockdown", "status", tmp_path)
    assert status.output == f"Lockdown is on since {since}, by ada: bill shock\n"
    assert dosadi("lockdown", "off", tmp_path, "--reason", "fixed").output == "Lockdown is off.\n"
    assert supervisor.monitor_loop("t", 0)["status"] == "ok"
    assert kinds(tmp_path)[:3] == ["lockdown_engaged", "lockdown_enforced", "lockdown_lifted"]
    assert logged(tmp_path)[2].items() >= {"by": "ada", "reason": "fixed"}.items()


def test_a_lockdown_from_above_is_named_and_cannot_be_lifted_below(tmp_path):
    below = tmp_path / "fleet"
    supervisor = TaskSupervisor(below)
    supervisor.monitor_loop("t", 0)
    assert dosadi("lockdown", "on", tmp_path).stderr == ""
    assert dosadi("lockdown", "status", below).stdout.startswith(
        f"Lockdown is on for all of {tmp_path} "
    )
    assert f"The lockdown of {tmp_path} holds" in dosadi("watch", below, "--once").stderr
    with pytest.raises(StorageError, match=f"dosadi lockdown off {tmp_path}$"):
        dosadi("lockdown", "off", below)
    assert kinds(below) == ["loop_monitored"]


@pytest.mark.parametrize("place", [".", "deep/fleet"])
@pytest.mark.parametrize("results", ["sweep.json ledger.jsonl", "runs/x/.supervisor/run.lock"])
def test_results_beside_agents_leave_their_switch_working(tmp_path, results, place):
    for name in results.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(DosadiError):
        dosadi("lockdown", "on", tmp_path)
    supervisor = TaskSupervisor(tmp_path / place)
    supervisor.monitor_loop("t", 0)
    dosadi("lockdown", "on", tmp_path)
    assert supervisor.monitor_loop("t", 0)["reason"] == "lockdown_mode_active"


def test_bad_caps_are_told_before_any_agent_has_met_them(tmp_path):
    write_caps(tmp_path, max_token_per_task=5)
    for command in (("lockdown", "status", tmp_path), ("watch", tmp_path, "--once")):
        assert "Did you mean 'max_tokens_per_task'" in dosadi(*command).stderr


def test_a_mistyped_folder_is_not_created(tmp_path):
    with pytest.raises(DosadiError, match="typo does not exist"):
        dosadi("lockdown", "on", tmp_path / "typo")
    assert list(tmp_path.iterdir()) == []


def test_the_switch_works_with_a_broken_log_and_broken_caps(tmp_path):
    (tmp_path / "task_log.jsonl").mkdir()
    (tmp_path / "config").mkdir()
    (tmp_path / "config/system_caps.json").write_text("{")
    result = dosadi("lockdown", "on", tmp_path)
    assert result.stdout.startswith("Lockdown is on")
    assert result.stderr.count("Cannot write") == 1


def test_a_lockdown_that_does_not_hold_is_a_failure(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(folder, "_place", refuse)
    with pytest.raises(StorageError, match="read-only"):
        dosadi("lockdown", "on", tmp_path)
    assert kinds(tmp_path) == []


def test_once_prints_what_it_can_and_counts_the_rest(tmp_path):
    (tmp_path / "task_log.jsonl").write_bytes(MESSY)
    result = dosadi("watch", tmp_path, "--once")
    assert [line.split() for line in result.stdout.splitlines()] == [
        ["2025-04-11T21:00:00.000Z", "unknown", "first", "-"],
        ["-", "high", "odd", "7", "caf��[2J"],
        ["{}"],
    ]
    assert result.stderr.startswith("6 lines skipped")


def test_once_says_when_it_leaves_earlier_lines_out(tmp_path):
    supervisor = TaskSupervisor(tmp_path, max_log_bytes=600)
    for number in range(9):
        supervisor.monitor_loop(f"t{number}", 0)
    newest = dosadi("watch", tmp_path, "--once", "-n", 3)
    assert [line.split()[3] for line in newest.stdout.splitlines()] == ["t6", "t7", "t8"]
    assert "--all" in newest.stderr
    whole = dosadi("watch", tmp_path, "--once", "--all")
    assert (len(whole.stdout.splitlines()), whole.stderr) == (9, "")


def test_once_with_no_log_yet(tmp_path):
    result = dosadi("watch", tmp_path / "later", "--once")
    assert result.stdout == ""
    assert "does not exist yet" in result.stderr


def test_piped_it_follows_until_interrupted(tmp_path):
    supervisor = TaskSupervisor(tmp_path / "later", max_log_bytes=1)
    # A shell's background jobs start with interrupts ignored.
    code = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {WATCH}"
    with python(code, supervisor.folder, stderr=subprocess.PIPE) as watcher:
        try:
            assert "Waiting" in watcher.stderr.readline()
            for name in ("one", "two"):
                supervisor.monitor_loop(name, 0)
                assert f" {name} " in watcher.stdout.readline()
            watcher.send_signal(signal.SIGINT)
            assert watcher.wait(PATIENCE) == 0
        finally:
            watcher.kill()


def test_piped_it_follows_a_live_run_to_its_branch(open_client):
    client = open_client(days=2)
    first = client.run.folder.path
    with served(client.session) as owner, python(WATCH, first) as watcher:
        (limit := threading.Timer(PATIENCE, watcher.kill)).start()
        try:
            owner.ask(Intervene(Intervention("halt", target="ada_001", reason="before")))
            assert any("before" in line for line in watcher.stdout)
            owner.ask(Rewind(DAY))
            until(lambda: client.sim.day == 1)
            owner.ask(Intervene(Intervention("lockdown", on=True, reason="on the branch")))
            assert client.run.folder.path != first
            assert any("on the branch" in line for line in watcher.stdout)
        finally:
            limit.cancel()
            watcher.kill()


def test_a_reader_that_leaves_early_causes_no_traceback(tmp_path):
    (tmp_path / "task_log.jsonl").write_text("{}\n" * 10_000)
    with python(WATCH, tmp_path, "--all", stderr=subprocess.PIPE) as watcher:
        watcher.stdout.close()
        assert (watcher.stderr.read(), watcher.wait(PATIENCE)) == ("", 0)
