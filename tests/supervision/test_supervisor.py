import asyncio
import json
import logging
import os
import pickle
import re
import uuid
from datetime import UTC, datetime

import pytest

from sim import supervision
from sim.core.errors import InputError, StorageError
from sim.supervision import TaskSupervisor
from tests.supervision.support import kinds, logged, output_of


def errors(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno == logging.ERROR]


def write_caps(folder, content):
    (folder / "config").mkdir(exist_ok=True)
    (folder / "config/system_caps.json").write_bytes(content)


def test_the_log_holds_what_the_caller_got(tmp_path):
    event = TaskSupervisor(tmp_path / "new").monitor_loop("t", 1)["event"]
    assert logged(tmp_path / "new") == [event]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", event["timestamp"])
    assert uuid.UUID(event["event_id"]).version == 4


def test_status(tmp_path):
    supervisor = TaskSupervisor(tmp_path)
    supervisor.monitor_loop("t", 1)
    supervisor.monitor_loop("t", 4)
    status = json.loads(json.dumps(TaskSupervisor(tmp_path).get_supervision_status()))
    assert status.pop("timestamp").endswith("Z")
    assert status == {
        "status": "active",
        "lockdown_mode": False,
        "system_caps": {"max_loops_per_task": 3, "max_delegation_depth": 2, "max_reflections": 3},
        "event_counts": {"total": 3, "loop_monitored": 1, "loop_exceeded": 1, "task_halted": 1},
        "halted": {"t": "loop_exceeded"},
        "log_file": str(tmp_path / "task_log.jsonl"),
        "log_error": None,
        "caps_error": None,
        "lockdown_folder": None,
    }
    assert supervisor.get_supervision_status()["event_counts"]["lockdown_enforced"] == 0


def test_importing_is_light_and_creates_nothing(tmp_path):
    code = """if True:
        import sys
        from sim.supervision import *
        get_supervision_status()
        unwanted = ("textual", "rich", "sim.colony", "sim.council", "dosadi_tui", "asyncio")
        print([name for name in sys.modules if name.startswith(unwanted)])
    """
    environment = {k: v for k, v in os.environ.items() if k != "DOSADI_SUPERVISOR_DIR"}
    assert output_of(code, cwd=tmp_path, env=environment) == "[]"
    assert list(tmp_path.iterdir()) == []


def test_the_plain_functions_share_the_folder_in_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("DOSADI_SUPERVISOR_DIR", str(tmp_path))
    supervision.halt_task("a", "manual_halt")
    assert supervision.monitor_delegation("a", 0)["reason"] == "task_halted"
    supervision.resume_task("a")
    assert supervision.monitor_reflection("a", 4)["status"] == "warned"
    supervision.log_supervision_event({"event_type": "mine"})
    assert (
        supervision.get_supervision_status()["event_counts"]["total"] == len(logged(tmp_path)) == 5
    )


@pytest.mark.parametrize("name", ["../../up", "a/b", "x" * 5000, "任务\n\0\ud800"], ids=ascii)
def test_any_id_can_be_halted(tmp_path, name):
    TaskSupervisor(tmp_path / "in").halt_task(name, "why")
    other = pickle.loads(pickle.dumps(TaskSupervisor(tmp_path / "in")))
    assert other.monitor_loop(name, 0)["reason"] == "task_halted"
    assert other.get_supervision_status()["halted"] == {name: "why"}
    assert os.listdir(tmp_path) == ["in"]  # noqa: PTH208


def test_console_output_goes_through_the_logger(tmp_path, caplog, capsys):
    caplog.set_level(logging.INFO, "sim.supervision")
    supervisor = TaskSupervisor(tmp_path)
    supervisor.monitor_loop("t\x1b[2J", 0)
    supervisor.monitor_delegation("a", 3)
    assert caplog.record_tuples == [
        ("sim.supervision", 20, "loop_monitored t�[2J: Loop count 0 is within maximum 3"),
        (
            "sim.supervision",
            30,
            "delegation_depth_exceeded a: Delegation depth 3 exceeds maximum 2",
        ),
    ]
    assert capsys.readouterr().out == ""


def test_what_json_cannot_hold_is_logged_as_text_with_a_warning(tmp_path, caplog):
    loop = []
    loop.append(loop)
    odd = {"at": datetime(2025, 1, 2, tzinfo=UTC), "nan": float("nan"), "set": {1}, "loop": loop}
    supervisor = TaskSupervisor(tmp_path)
    supervisor.log_supervision_event({"event_type": "odd", "fine": [1], **odd, (1, 2): "key"})
    supervisor.monitor_loop("t", 0, context={"error": KeyError("x")})
    first, second = logged(tmp_path)
    assert first.items() >= {"at": "2025-01-02T00:00:00+00:00", "nan": "nan", "set": [1]}.items()
    assert (first["loop"], first["fine"], first["(1, 2)"]) == ("[[...]]", [1], "key")
    assert first["converted_fields"] == [*odd, "(1, 2)"]
    assert "JSON cannot hold" in caplog.text
    assert (second["error"], second["converted_fields"]) == ("KeyError('x')", ["error"])


def test_a_failing_memory_changes_no_answer(tmp_path, caplog):
    supervisor = TaskSupervisor(tmp_path, memory=lambda entry: 1 / 0)
    assert supervisor.monitor_delegation("a", 3)["reason"] == "delegation_depth_exceeded"
    assert len(errors(caplog)) == 1


def test_an_async_memory_works_inside_and_outside_a_loop(tmp_path):
    remembered = []

    async def memory(entry):
        remembered.append(entry["task_id"])

    async def agent():
        supervisor.monitor_loop("inside", 2)
        await asyncio.sleep(0)

    supervisor = TaskSupervisor(tmp_path, memory=memory)
    supervisor.monitor_loop("outside", 2)
    asyncio.run(agent())
    assert remembered == ["outside", "inside"]


@pytest.mark.parametrize(
    "content",
    [
        b'{"max_loops_per_task": 7, "max_delegation_depth": 5}',
        b'\xef\xbb\xbf{\r\n"MAX_LOOPS_PER_TASK": 7.0, "max_reflections": "auto"}\r\n',
        '{"system_caps": {"max_loops_per_task": 7, "max_reflections": null}}'.encode("utf-16"),
    ],
)
def test_arguments_win_over_the_caps_file(tmp_path, content):
    write_caps(tmp_path, content)
    supervisor = TaskSupervisor(tmp_path, max_delegation_depth=0)
    assert supervisor.monitor_loop("t", 7)["status"] == "ok"
    assert supervisor.monitor_reflection("a", 8)["event"]["max_reflections"] == 7
    assert supervisor.monitor_delegation("a", 1)["status"] == "error"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{\n"max_loops_per_task": }', "line 2"),
        ('{\n"max_loops_per_task":\xa09}'.encode(), "Line 2 has a no-break space"),
        (b'{"max_loop_per_task": 1}', "Did you mean 'max_loops_per_task'"),
        (b'{"max_loops_per_task": -1}', "max_loops_per_task must be from 0"),
        (b'{"max_loops_per_task": NaN}', "max_loops_per_task must be"),
        (b'{"max_delegation_depth": "2"}', "max_delegation_depth must be a whole number"),
        (b'{"max_reflections": 1, "max_reflections": 2}', "set twice"),
        (b'{"max_tokens_per_task": 50.000}', "Write 50 or 50000"),
        (b'{"max_cost_per_task": 50.000}', "Write 50 or 50000"),
        (b'{"max_seconds_per_task": 3.600}', "Write 3.6 or 3600"),
        (b'{"max_cost_per_task": 1e999}', "max_cost_per_task must be"),
        (b"[3]", "expected an object"),
        pytest.param(b"[" * 50_000, "Write it as", id="deep"),  # Pythons differ on why
    ],
)
def test_a_bad_caps_file_is_refused_by_name(tmp_path, content, words):
    write_caps(tmp_path, content)
    with pytest.raises(InputError, match=f"system_caps.json.*{words}") as refusal:
        TaskSupervisor(tmp_path)
    assert [event["reason"] for event in logged(tmp_path)] == [str(refusal.value)]


@pytest.mark.parametrize(
    "arguments", [{"max_loops_per_task": 2.5}, {"max_reflections": -1}, {"max_log_bytes": 0}]
)
def test_bad_limits_are_refused(tmp_path, arguments):
    with pytest.raises(InputError, match="must be"):
        TaskSupervisor(tmp_path, **arguments)


def test_an_edit_applies_at_once_and_a_bad_one_is_reported_once(tmp_path, caplog):
    supervisor = TaskSupervisor(tmp_path)
    write_caps(tmp_path, b'{"max_loops_per_task": 9}')
    assert supervisor.monitor_loop("t", 9)["status"] == "ok"
    (tmp_path / "config/system_caps.json").unlink()
    assert supervisor.monitor_loop("t", 9)["status"] == "ok"
    write_caps(tmp_path, b"{oops")
    assert [supervisor.monitor_loop("t", n)["status"] for n in (9, 10)] == ["ok", "error"]
    gone, bad = errors(caplog)
    assert ("is gone" in gone, "is not JSON" in bad) == (True, True)


def test_an_unwritable_log_is_reported_once_and_everything_still_holds(tmp_path, caplog):
    (tmp_path / "task_log.jsonl").mkdir()
    supervisor = TaskSupervisor(tmp_path)
    reasons = [supervisor.monitor_loop("t", count)["reason"] for count in (1, 4, 1)]
    assert reasons == ["within_limits", "loop_exceeded", "task_halted"]
    (tmp_path / "LOCKDOWN").touch()
    assert supervisor.monitor_loop("u", 0)["reason"] == "lockdown_mode_active"
    status = supervisor.get_supervision_status()
    assert errors(caplog) == [status["log_error"]]
    assert status["event_counts"]["total"] == 5

    (tmp_path / "task_log.jsonl").rmdir()
    supervisor.monitor_loop("u", 0)
    supervisor.monitor_loop("u", 0)
    assert [event.get("events_lost_before") for event in logged(tmp_path)] == [5, None]
    assert supervisor.get_supervision_status()["log_error"] is None


def test_with_no_folder_at_all_halts_and_lockdown_hold_in_this_process(tmp_path, caplog):
    (tmp_path / "file").touch()
    supervisor = TaskSupervisor(tmp_path / "file/folder")
    supervisor.monitor_loop("t", 4)
    assert supervisor.monitor_loop("t", 0)["reason"] == "task_halted"
    assert len(errors(caplog)) == 1
    supervisor.set_lockdown(True)
    assert "Other processes will not see the lockdown" in errors(caplog)[1]
    assert supervisor.monitor_loop("u", 0)["reason"] == "lockdown_mode_active"
    supervisor.set_lockdown(False)
    supervisor.resume_task("t")
    assert supervisor.monitor_loop("t", 0)["status"] == "ok"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda marker: marker.write_bytes(b"\xff\0"),
        lambda marker: marker.write_text('{"on": false}'),
        lambda marker: marker.mkdir(),
        lambda marker: marker.symlink_to("nowhere"),
        os.mkfifo,
    ],
)
def test_a_marker_that_cannot_be_read_is_a_lockdown(tmp_path, spoil):
    supervisor = TaskSupervisor(tmp_path)
    spoil(tmp_path / "LOCKDOWN")
    assert supervisor.monitor_loop("t", 0)["reason"] == "lockdown_mode_active"
    assert supervisor.get_supervision_status()["lockdown_mode"] is True
    assert supervisor.set_lockdown(False)
    assert supervisor.monitor_loop("t", 0)["status"] == "ok"


def test_an_empty_halt_marker_still_holds_and_is_listed(tmp_path):
    supervisor = TaskSupervisor(tmp_path)
    supervisor.halt_task("t", "why")
    next((tmp_path / ".supervisor/halts").iterdir()).write_text("")
    assert supervisor.monitor_loop("t", 0)["reason"] == "task_halted"
    assert list(supervisor.get_supervision_status()["halted"]) == ["t"]


def test_a_folder_that_cannot_be_searched_is_a_lockdown(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    supervisor = TaskSupervisor(tmp_path / "loop")
    assert supervisor.monitor_loop("t", 0)["reason"] == "lockdown_mode_active"


def test_a_lockdown_that_cannot_be_lifted_is_not_logged_as_lifted(tmp_path):
    (tmp_path / "LOCKDOWN/inside").mkdir(parents=True)
    with pytest.raises(StorageError, match="Cannot remove"):
        TaskSupervisor(tmp_path).set_lockdown(False)
    assert kinds(tmp_path) == []
