"""Pictures of a small fleet's log. After an intended change, look, then --snapshot-update."""

import contextlib
import itertools
import time
from datetime import timedelta
from pathlib import Path

import pytest

from dosadi_tui.watch.app import WatchApp
from sim.supervision import TaskSupervisor
from sim.supervision.approvals import ApprovalRequest
from sim.supervision.follow import Follower
from tests.ui.driving import until


@pytest.fixture
def fleet(tmp_path, monkeypatch):
    minutes = itertools.count()
    monkeypatch.setattr("dosadi_tui.watch.tally.QUIET_AFTER", timedelta.max)
    monkeypatch.setattr("dosadi_tui.watch.tasks.QUIET_AFTER", timedelta.max)
    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as frozen:
        frozen.setattr(time, "time_ns", lambda: 0)
        frozen.setattr(
            "sim.supervision.supervisor.stamp",
            lambda: {"timestamp": f"2020-03-02T09:{next(minutes):02}:00.000Z", "event_id": "e"},
        )
        guard = TaskSupervisor(
            "fleet", max_tokens_per_task=50_000, max_cost_per_task=0.5, surge_delegations=2
        )
        guard.monitor_loop("crawl", 1, context={"agent_id": "scout"})
        guard.monitor_budget("crawl", 12_000, 0.0375)
        for _ in range(3):
            guard.monitor_budget("essay", 9000, 0.21, context={"agent_id": "writer"})
            guard.monitor_delegation("planner", 0)
        guard.monitor_reflection("planner", 3)
    with Path("fleet/task_log.jsonl").open("a") as log:
        log.write('{"level": "error", "msg": "upstream [503]"}\n')
        log.write('{"level": "info", "msg": "retrying"}\n')
    with contextlib.closing(Follower(Path("fleet"), 1000)) as follower:
        yield follower


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
def test_the_watcher(snap_compare, fleet, size):
    async def drive(pilot):
        await until(pilot, "■ halted")

    assert snap_compare(WatchApp(fleet, "dark"), terminal_size=size, run_before=drive)


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
def test_a_tree_of_tasks(snap_compare, fleet, size, monkeypatch):
    stamp = {"timestamp": "2020-03-02T10:00:00.000Z", "event_id": "e"}
    monkeypatch.setattr("sim.supervision.supervisor.stamp", lambda: stamp)
    monkeypatch.setattr(time, "time_ns", lambda: 0)
    guard = TaskSupervisor("fleet", max_cost_per_task=2)
    for child in ("researcher", "janitor"):
        guard.monitor_budget(f"job/{child}", 41_000, 0.45, "job", context={"model": "gpt-4o"})

    async def drive(pilot):
        await until(pilot, "delete_file?")

    with contextlib.closing(ApprovalRequest(Path("fleet"), "job/janitor", "delete_file", "{}")):
        assert snap_compare(WatchApp(fleet, "dark"), terminal_size=size, run_before=drive)
