"""Nothing prints "on" until it is in force: every kind of target, in every state."""

import json
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from dosadi_tui.client import runs
from dosadi_tui.protocol.clock import Rewind
from dosadi_tui.protocol.commands import Give
from sim.commands import Praise
from sim.simulation import Simulation
from sim.supervision import TaskSupervisor
from tests.cli.live import headless, in_an_empty_folder, kill, listed, start  # noqa: F401
from tests.lab.support import dosadi
from tests.runs import DAY
from tests.supervision.support import kinds, until
from tests.worker.support import served


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """On a busy machine too, a run answers for itself."""
    monkeypatch.setattr(runs, "LATCH_AFTER_SECONDS", 60)


def on_disk():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(target):
    before = on_disk()
    for position in ("on", "off", "status"):
        result = dosadi("lockdown", position, target)
        assert (target, result.code, result.out) == (target, 1, "")
        assert result.err.startswith("dosadi: ")
    assert on_disk() == before


@pytest.mark.parametrize("state", ["live", "branched", "folder removed", "stray log"])
def test_a_run_is_locked_by_any_of_its_names_until_it_has_ended(open_client, state, monkeypatch):
    monkeypatch.setenv("DOSADI_SAVES", "s")
    if state == "stray log":
        Path("s").mkdir()
        assert [dosadi("lockdown", way, "s").code for way in ("on", "off")] == [0, 0]
    client = open_client(days=2)
    folder = client.run.folder.path
    Path("link").symlink_to(folder)
    targets = ["founding-7", "s", "s/runs", folder, folder / "task_log.jsonl", "link"]
    with served(client.session) as owner:
        if state == "branched":
            owner.ask(Rewind(DAY))
            until(lambda: client.sim.day == 1)
            owner.ask(Give(Praise("ada_001")))
            targets.append(client.run.folder.path)
        elif state == "folder removed":
            shutil.rmtree("s")
        for target in targets:
            result = dosadi("lockdown", "on", target, "drill")
            assert result.out == f"Lockdown is on since day {client.sim.day} 00:00, by ada: drill\n"
            assert client.sim.world.lockdown
            assert dosadi("lockdown", "status", target).out == result.out
            assert dosadi("lockdown", "off", target).out == "Lockdown is off.\n"
            assert not client.sim.world.lockdown
    client.session.close()
    assert not list(Path().rglob("LOCKDOWN"))
    for target in targets:
        assert_refused(target)


@pytest.mark.parametrize(
    "target", ["founding-7", "no/such", "no/task_log.jsonl", "s/runs/*", "file"]
)
def test_what_never_existed_is_refused(target):
    Path("file").touch()
    assert_refused(target)


def test_where_agents_and_a_run_share_a_folder_both_are_locked(open_client, monkeypatch):
    monkeypatch.setenv("DOSADI_SAVES", "s")
    client, agents = open_client(days=0), TaskSupervisor("s")
    agents.monitor_loop("t", 0)
    with served(client.session):
        for position, on in (("on", True), ("off", False)):
            assert dosadi("lockdown", position, "s").code == 0
            assert (
                client.sim.world.lockdown == agents.get_supervision_status()["lockdown_mode"] == on
            )
        status = dosadi("lockdown", "status", "s").out
    assert status == "Agents: Lockdown is off.\nfounding-7: Lockdown is off.\n"


def test_among_several_runs_it_never_guesses():
    start("--paused"), start("--paused")
    result = dosadi("lockdown", "on", "s")
    assert (result.code, result.out, "founding-7, founding-7-2" in result.err) == (2, "", True)


@pytest.mark.parametrize("name", [(), ("",)])
def test_with_no_name_it_changes_nothing_and_gives_the_line_to_type(open_client, name):
    client = open_client()
    with served(client.session):
        result = dosadi("lockdown", "on", *name)
    assert (result.code, result.out, client.sim.world.lockdown) == (2, "", False)
    assert "dosadi lockdown on founding-7" in result.err


def test_a_frozen_run_is_locked_but_not_lifted_and_a_killed_one_is_refused(monkeypatch):
    name = start("--paused")
    worker = psutil.Process(listed()[name]["pid"])
    worker.suspend()
    with monkeypatch.context() as patch:
        patch.setattr(runs, "PATIENCE_SECONDS", 0.05)
        patch.setattr(runs, "LATCH_AFTER_SECONDS", 0.05)
        assert dosadi("lockdown", "on", name, "drill").out == "Lockdown is on, by ada: drill\n"
        assert dosadi("lockdown", "status", name).out == "Lockdown is on, by ada: drill\n"
        assert dosadi("lockdown", "off", name).code == 1
    worker.resume()
    assert dosadi("lockdown", "status", name).out.endswith("00:00, by ada: drill\n")
    kill(worker.pid)
    for target in (name, "s", *Path("s/runs").iterdir()):
        assert_refused(target)


@pytest.mark.parametrize("frozen", [False, True])
def test_a_headless_run_obeys_says_so_and_its_export_still_repeats(frozen, monkeypatch):
    with headless("--out", "hl", "--json", "--until", "lockdown") as process:
        if frozen:
            monkeypatch.setattr(runs, "LATCH_AFTER_SECONDS", 0.05)
            process.send_signal(signal.SIGSTOP)
        locked = dosadi("lockdown", "on", "hl", "drill")
        process.send_signal(signal.SIGCONT)
        assert locked.out.startswith("Lockdown is on")
        out, err = process.communicate(timeout=60)
    results = json.loads(out)
    assert "by ada: lockdown on" in err
    assert [(each["by"], each["do"]) for each in results["outside_commands"]] == [
        ("ada", "lockdown")
    ]
    assert results["lockdown"]
    assert kinds(Path("hl")).count("lockdown_engaged") == 1
    again = Simulation.new("hl/scenario.toml")
    again.advance(ticks=results["tick"])
    assert again.digest() == results["digest"]
    assert_refused("hl")


def test_hours_make_a_runs_lockdown_lift_itself_until_a_plain_one_cancels_that(open_client):
    client = open_client(days=2)
    with served(client.session):
        (name,) = [entry.name for entry in runs.registry.live_runs()]
        timed = dosadi("lockdown", "on", name, "--hours", "30")
        assert timed.out.endswith(", and lifts itself on day 3 06:00.\n")
        assert "never shortens" in dosadi("lockdown", "on", name, "--hours", "2h").err
        plain = dosadi("lockdown", "on", name, "a", "leak")
        assert ("countdown is cancelled" in plain.err, "lifts" in plain.out) == (True, False)
        assert plain.out.endswith(": a leak\n")
    client.sim.advance(2)
    assert client.sim.view.lockdown


def test_a_lockdown_that_has_no_reason_takes_one_later(open_client):
    with served(open_client().session):
        (name,) = [entry.name for entry in runs.registry.live_runs()]
        outs = [dosadi("lockdown", "on", name, *why).out for why in ([], ["a leak"], ["other"])]
    assert [out.endswith(": a leak\n") for out in outs] == [False, True, True]


@pytest.mark.parametrize("words", ["on . --hours 3", "off . --hours 3", "on . --hours nan"])
def test_hours_that_cannot_be_kept_are_refused_and_nothing_is_written(words):
    result = dosadi("lockdown", *words.split())
    assert (result.code != 0, result.out, on_disk()) == (True, "", {})
    assert "--hours" in result.err
