"""Child tasks: what they spend counts against every ancestor, and an ancestor's halt stops them."""

import random
import time

import pytest

from sim.supervision import TaskSupervisor
from tests.supervision.support import write_caps


def test_sub_agents_share_their_parents_cap(tmp_path):
    guard = TaskSupervisor(tmp_path, max_tokens_per_task=5000)
    reasons = [guard.monitor_budget(f"sub-{n}", 1500, parent="lead")["reason"] for n in range(5)]
    assert reasons == ["within_limits"] * 3 + ["budget_exceeded", "task_halted"]
    assert guard.get_supervision_status()["halted"] == {"lead": "budget_exceeded"}
    assert guard.monitor_budget("lead")["tokens_spent"] == 7500
    assert guard.monitor_loop("sub-0", 1)["reason"] == "task_halted"
    assert guard.monitor_delegation("x", 0, context={"task_id": "sub-1"})["reason"] == "task_halted"
    assert guard.monitor_budget("other", 1)["status"] == "ok"


def test_every_task_totals_its_subtree_across_supervisors(tmp_path):
    chance = random.Random(3)
    parents = {0: None} | {task: chance.randrange(task) for task in range(1, 12)}
    for task in range(1, 12):
        TaskSupervisor(tmp_path).monitor_budget(str(task), parent=str(parents[task]))
    guard, expected = TaskSupervisor(tmp_path), dict.fromkeys(parents, 0)
    for _ in range(100):
        task, tokens = chance.randrange(12), chance.randrange(1000)
        guard.monitor_budget(str(task), tokens)
        while task is not None:
            expected[task] += tokens
            task = parents[task]
    assert {task: guard.monitor_budget(str(task))["tokens_spent"] for task in parents} == expected


@pytest.mark.parametrize("childs_cap", [None, 70, 10_000])
def test_a_parent_is_held_to_its_own_cap_whatever_its_childs_is(tmp_path, childs_cap):
    TaskSupervisor(tmp_path, max_tokens_per_task=150).monitor_budget("lead")
    child = TaskSupervisor(tmp_path, max_tokens_per_task=childs_cap)
    results = [child.monitor_budget(name, 60, parent="lead") for name in "abc"]
    assert [each["status"] for each in results] == ["ok", "ok", "error"]
    assert results[-1]["event"]["reason"] == "Token count 180 exceeds maximum 150 of lead"


def test_raising_the_cap_in_the_file_frees_the_children(tmp_path):
    write_caps(tmp_path, max_calls_per_task=1)
    guard = TaskSupervisor(tmp_path)
    guard.monitor_budget("lead", 1)
    assert guard.monitor_budget("sub", 1, parent="lead")["reason"] == "budget_exceeded"
    write_caps(tmp_path, max_calls_per_task=10)
    guard.resume_task("lead")
    assert guard.monitor_budget("sub", 1)["calls_spent"] == 2
    assert guard.monitor_budget("sub")["status"] == "ok"


def test_a_child_runs_out_of_its_parents_time(tmp_path, monkeypatch):
    TaskSupervisor(tmp_path, max_seconds_per_task=60).monitor_budget("lead")
    child = TaskSupervisor(tmp_path)
    child.monitor_budget("sub", parent="lead")
    later = time.time_ns() + 61 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    assert child.monitor_loop("sub", 1)["reason"] == "budget_exceeded"


@pytest.mark.parametrize("parent", ["a", "c", "", 7])
def test_a_circle_or_a_bad_parent_is_refused_before_anything_is_counted(tmp_path, parent):
    guard = TaskSupervisor(tmp_path)
    guard.monitor_budget("b", parent="a")
    guard.monitor_budget("c", parent="b")
    with pytest.raises(ValueError, match="parent"):
        guard.monitor_budget("a", 5, parent=parent)
    assert guard.monitor_budget("a")["tokens_spent"] == 0
