"""`dosadi guard` and `dosadi approve` as a user runs them. The agent is small, to start quickly."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from dosadi_tui.cli.main import main
from dosadi_tui.guard.calls import Call
from dosadi_tui.guard.checkpoint import Checkpoint, GuardSettings
from sim.supervision import TaskSupervisor
from sim.supervision.approvals import held_calls
from tests.guard.conftest import PATIENCE, until

GUARD = [str(Path(sys.executable).with_name("dosadi")), "guard"]
AGENT = """
import os, sys, urllib.request as u
for _ in range(int(sys.argv[1])):
    try:
        u.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", b'{"model": "m"}').read()
        print(200, flush=True)
    except u.HTTPError as error:
        print(error.code, flush=True)
sys.exit(7)
"""
COUNTER = """
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, wanted := [signal.SIGINT, signal.SIGUSR1])
print(os.getpid(), sys.stdin.readline().strip(), flush=True)
while True:
    print(signal.sigwait(wanted).name, flush=True)
"""


def python(code, *arguments):
    return [sys.executable, "-S", "-c", code, *arguments]


@pytest.fixture
def start(vendors, tmp_path):
    started = []

    def run(*words):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(
            subprocess.Popen([*GUARD, *words], cwd=tmp_path, text=True, process_group=0, **pipes)
        )
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()


def dosadi(capsys, *words):
    with pytest.raises(SystemExit) as ending:
        main(list(map(str, words)))
    return ending.value.code, "".join(capsys.readouterr())


@pytest.mark.parametrize(("inner_flags", "child"), [([], "in"), (["--dir", "other"], "out/in")])
def test_a_guard_in_a_guard_charges_each_once_and_exits_as_its_command_does(
    start, vendors, tmp_path, monkeypatch, inner_flags, child
):
    monkeypatch.setenv("HTTP_PROXY", vendors.address)
    inner = [*GUARD, *inner_flags, "--task", "in", "--", *python(AGENT, "3")]
    process = start("--dir", "fleet", "--task", "out", "--max-calls", "2", "--", *inner)
    assert process.communicate(timeout=PATIENCE)[0].split() == ["200", "200", "402"]
    assert process.returncode == 7
    assert [request.raw_path for request, _ in vendors.requests] == ["/v1/chat/completions"] * 2
    supervisor = TaskSupervisor(tmp_path / "fleet")
    assert [supervisor.monitor_budget(task)["tokens_spent"] for task in ("out", child)] == [
        200,
        200,
    ]
    assert f'"task_id": "{child}"' in (log := (tmp_path / "fleet/task_log.jsonl").read_text())
    assert '"parent": "out"' in log


def test_guards_on_one_task_share_its_cap_and_a_killed_ones_calls_hold_no_room(
    start, vendors, tmp_path
):
    flags = "--dir", "fleet", "--task", "t", "--max-calls", "2", "--", *python(AGENT, "1")
    vendors.paused = True
    killed, kept = start(*flags), start(*flags)
    until(lambda: vendors.active == 2)
    # This one is in the test's process, so that it is known to have asked before the kill.
    supervisor = TaskSupervisor(tmp_path / "fleet", max_calls_per_task=2)
    third = Checkpoint(supervisor, GuardSettings("t", shares_task=True))

    async def is_admitted(patience):
        with contextlib.suppress(TimeoutError):
            call = Call("chat/completions", b"{}", is_metered=True)
            async with asyncio.timeout(patience), third.admitted(third.own, call, ""):
                return True
        return False

    async def before_and_after_the_kill():
        before = await is_admitted(0)
        killed.kill()
        return before, await is_admitted(PATIENCE)

    assert asyncio.run(before_and_after_the_kill()) == (False, True)
    vendors.paused = False
    assert kept.communicate(timeout=PATIENCE)[0] == "200\n"


def test_each_signal_reaches_the_command_once_and_its_fate_is_the_guards(start):
    process = start(*python(COUNTER))
    print("typed", file=process.stdin, flush=True)
    pid, echo = process.stdout.readline().split()
    assert echo == "typed"
    guard = psutil.Process(process.pid)
    until(lambda: len(guard.children()) == 2)
    for send in (os.killpg, os.kill):  # As the terminal does, and as `kill` does.
        send(process.pid, signal.SIGINT)
        assert process.stdout.readline() == "SIGINT\n"
        os.kill(process.pid, signal.SIGUSR1)
        assert process.stdout.readline() == "SIGUSR1\n"
    both = [guard, psutil.Process(int(pid))]
    os.killpg(process.pid, signal.SIGTSTP)
    until(lambda: all(each.status() == "stopped" for each in both))
    process.send_signal(signal.SIGCONT)
    until(lambda: all(each.status() != "stopped" for each in both))
    process.terminate()
    printed, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, printed) == (-signal.SIGTERM, "")
    assert "made no call through the guard" in errors


def test_a_missing_command_ends_as_in_a_shell(start):
    assert start("./missing").wait(PATIENCE) == 127


def test_a_call_is_listed_approved_denied_and_gone_with_a_killed_guard(
    start, vendors, tmp_path, capsys
):
    folder, arguments = tmp_path / "fleet", '{"path": "a\x1b[2J\u202eb"}\n' + "x" * 5000
    vendors.tools = [("delete_file", arguments)]
    flags = ["--dir", "fleet", "--task", "t", "--approve", "send, delete_*"]
    process = start(*flags, "--", *python(AGENT, "3"))
    for flags, status in (([], "200\n"), (["--deny"], "423\n")):
        until(lambda: held_calls(folder))
        assert r"a\x1b[2J\u202eb" in (listed := dosadi(capsys, "approve", folder)[1])
        assert "x" * 5000 in listed
        (row,) = json.loads(dosadi(capsys, "approve", folder, "--json")[1])
        assert row == {"id": row["id"], "task": "t", "tool": "delete_file", "arguments": arguments}
        assert dosadi(capsys, "approve", folder, row["id"], *flags)[0] == 0
        assert process.stdout.readline() == status
        assert dosadi(capsys, "approve", folder, row["id"])[0] == 2
    for _ in range(3):  # A call is held before it is told of, so wait for the telling.
        assert any("delete_file waits for approval" in line for line in process.stderr)
    assert len(held_calls(folder)) == 1
    process.kill()
    assert process.communicate(timeout=PATIENCE)[0] == ""
    assert not list(folder.rglob("*.waiting"))
    assert "Ended with signal 9" in (folder / "task_log.jsonl").read_text()


@pytest.mark.parametrize(
    "flag", ["--max-cost=-1", "--max-cost=nan", "--max-parallel=0", "--price=dear", "--approve="]
)
def test_a_bad_flag_is_named(vendors, capsys, flag):
    code, said = dosadi(capsys, "guard", flag, "--", "true")
    assert (code, flag.partition("=")[0] in said) == (2, True)


def test_a_missing_extra_gives_the_line_that_installs_it(vendors, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "dosadi_tui.guard.checkpoint", None)
    assert "needs the extra 'guard'" in dosadi(capsys, "guard", "--", "true")[1]
