"""The tree of tasks, approvals and the bell."""

import contextlib
import json

import pytest

from dosadi_tui.client.switch import find_switch
from dosadi_tui.watch.app import WatchApp
from dosadi_tui.watch.bell import notification
from dosadi_tui.watch.tally import LogTally
from sim.supervision import TaskSupervisor
from sim.supervision.approvals import ApprovalRequest
from sim.supervision.state import Intervention
from tests.ui.driving import asynchronous, press, screen_text, until
from tests.ui.mouse import click_on
from tests.watch.test_app import shows, watching


def tree_of(folder, halted=(), locked_out=()):
    tally = LogTally()
    tally.take((folder / "task_log.jsonl").read_bytes().splitlines())
    return [
        (row.branch + row.name, row.state, row.spent("tokens") and row.spent("tokens").figures("/"))
        for row in tally.tasks.rows(halted, locked_out, [])
    ]


def test_children_stand_under_their_parents_and_share_their_fate(tmp_path):
    supervisor = TaskSupervisor(tmp_path, max_tokens_per_task=90)
    supervisor.monitor_budget("alone", 1)
    assert tree_of(tmp_path) == []
    for task, parent in (("job/a", "job"), ("b", "job"), ("deep", "job/a")):
        supervisor.monitor_budget(task, 10, parent=parent)
    assert tree_of(tmp_path, {"job/a"}, {"b"}) == [
        ("job", "running", "30/90"),
        ("├ a", "halted", "20/90"),
        ("│ └ deep", "halted", "10/90"),
        ("└ b", "held", "10/90"),
        ("alone", "running", "1/90"),
    ]
    supervisor.log_supervision_event({"event_type": "task_finished", "task_id": "job"})
    assert [state for _, state, _ in tree_of(tmp_path)] == ["finished"] * 4 + ["running"]


def test_a_circle_in_a_foreign_log_loses_no_task(tmp_path):
    events = [{"event_type": "task_started", "task_id": a, "parent": b} for a, b in ("ab", "ba")]
    (tmp_path / "task_log.jsonl").write_text("\n".join(map(json.dumps, events)))
    assert [name for name, _, _ in tree_of(tmp_path)] == ["b", "└ a"]


@asynchronous
async def test_a_yes_approves_exactly_the_call_that_is_shown(tmp_path, monkeypatch):
    rings = []
    monkeypatch.setattr(WatchApp, "bell", lambda _: rings.append(1))
    supervisor = TaskSupervisor(tmp_path, max_tokens_per_task=5)
    supervisor.monitor_budget("old", 9, parent="job")

    def hold(tool, arguments="{}"):
        request = ApprovalRequest(tmp_path, "job", tool, arguments)
        return stack.enter_context(contextlib.closing(request))

    with contextlib.ExitStack() as stack:
        async with watching(tmp_path, size=(80, 44)) as pilot:  # Urgent rows come first, and wrap.
            await until(pilot, shows(pilot, r"job +■ halted +9/5"))
            assert not rings
            supervisor.monitor_budget("new", 9)
            await until(pilot, lambda: rings)
            first = hold("first")
            await until(pilot, "1 to approve")
            await press(pilot, "a")
            await until(pilot, "wants to run first")
            first.close()
            second = hold("second", "[/] \x1b[2J " + "x" * 9000 + " the end")
            await until(pilot, lambda: len(rings) == 3)
            await press(pilot, "y")
            await until(pilot, "waits no longer")
            await press(pilot, "a")
            await until(pilot, "wants to run second")
            assert r"\x1b[2J" in screen_text(pilot.app)
            await press(pilot, "enter", "G")
            await until(pilot, "the end")
            assert second.answer() is None
            await press(pilot, "y")
            await until(pilot, "job had second approved by ada")
            third = hold("third")
            await until(pilot, "third?")
            await press(pilot, "a", "d")
            await until(pilot, "had third denied")
            fourth = hold("fourth")
            await until(pilot, "fourth?")
            await press(pilot, "a")
            await click_on(pilot, "d Deny")
            await until(pilot, "had fourth denied")
            assert [each.answer() for each in (second, third, fourth)] == [True, False, False]


@asynchronous
async def test_a_wait_for_approval_ends_with_its_call_though_the_log_does_not_say_so(tmp_path):
    dead, living = (ApprovalRequest(tmp_path, task, "rm", "{}") for task in ("dead", "living"))
    waiting = {"event_type": "approval_waiting", "risk_level": "high", "tool": "rm"}
    lines = [json.dumps(waiting | {"task_id": task}) + "\n" for task in ("dead", "living")]
    (tmp_path / "task_log.jsonl").write_text("".join(lines))
    with contextlib.closing(living):
        async with watching(tmp_path) as pilot:
            await until(pilot, "2 urgent")
            dead.close()
            await until(pilot, "1 urgent")
            rows = pilot.app.view.alerts.kept.values()
            assert [row.subject for row in rows if row.over] == ["dead"]


def test_a_notification_carries_no_sequence_but_its_own(monkeypatch):
    monkeypatch.delenv("VTE_VERSION", raising=False)
    assert notification("a\a\x1b\x9cb") == "\x1b]9;Dosadi: a���b\a"


@pytest.mark.parametrize(
    ("key", "question", "act"),
    [
        ("l", "Lift the lockdown?", Intervention("lockdown", on=True)),
        ("u", "Resume wild?", Intervention("halt", target="wild", reason="loop_exceeded")),
    ],
    ids=["lockdown", "halt"],
)
@asynchronous
async def test_what_is_thrown_again_while_the_question_is_open_stays(tmp_path, key, question, act):
    supervisor = TaskSupervisor(tmp_path)
    supervisor.monitor_loop("wild", 4)
    supervisor.set_lockdown(act.on)
    async with watching(tmp_path) as pilot:
        await until(pilot, "LOCKDOWN ACTIVE" if act.on else "■ halted")
        await press(pilot, "2", key)
        await until(pilot, question)
        await pilot.pause(0.02)  # A file's time is that coarse.
        find_switch(str(tmp_path)).intervene(act, lambda _: None)
        await press(pilot, "y")
        await until(pilot, "thrown again meanwhile")
    status = supervisor.get_supervision_status()
    assert (status["lockdown_mode"], list(status["halted"])) == (act.on, ["wild"])
