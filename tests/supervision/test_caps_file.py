"""A budget that the user plainly tried to set is never silently off."""

import pytest

from sim.core.errors import InputError
from sim.supervision import TaskSupervisor
from tests.supervision.support import kinds, write_caps

RIGHT = "config/system_caps.json"
BUDGET = '{"max_tokens_per_task": 50, "max_cost_per_task": 2.500}'


def put(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    ("name", "reported"),
    [
        ("Config/System_Caps.JSON", False),
        ("system_caps.json", True),
        ("config/system-caps.json", True),
        ("configs/system_caps.json.txt", True),
    ],
)
def test_a_misnamed_file_applies_to_running_and_new_agents(tmp_path, name, reported):
    running = TaskSupervisor(tmp_path)
    assert running.monitor_budget("t")["event"]["reason"].endswith("with no budget set")
    put(tmp_path / name, BUDGET)
    for task, guard in enumerate([running, TaskSupervisor(tmp_path)]):
        assert guard.monitor_budget(str(task), 51)["reason"] == "budget_exceeded"
        assert (name in str(guard.get_supervision_status()["caps_error"])) == reported
    assert ("caps_problem" in kinds(tmp_path)) == reported


@pytest.mark.parametrize(
    "spoil",
    [
        lambda folder: put(folder / RIGHT, '{"max_tokns_per_task": 50}'),
        lambda folder: put(folder / RIGHT, '{"budget": 50}'),
        lambda folder: put(folder / RIGHT, '{"max_tokens_per_task": 50,000}'),
        lambda folder: put(folder / "config/system_caps.yaml", "max_tokens_per_task: 50"),
        lambda folder: (folder / "config").symlink_to("nowhere"),
        lambda folder: [(folder / "config").mkdir(), (folder / RIGHT).symlink_to("nowhere")],
    ],
)
def test_an_unreadable_budget_refuses_spending_until_it_is_mended(tmp_path, spoil):
    guard = TaskSupervisor(tmp_path)
    spoil(tmp_path)
    assert [guard.monitor_budget("t", 20)["reason"] for _ in range(2)] == ["budget_unknown"] * 2
    assert "system_caps" in guard.get_supervision_status()["caps_error"]
    assert kinds(tmp_path) == ["caps_problem", "budget_unknown", "budget_unknown"]
    with pytest.raises(InputError, match="system_caps"):
        TaskSupervisor(tmp_path)
    (tmp_path / "config").rename(tmp_path / "old")
    put(tmp_path / RIGHT, BUDGET)
    result = guard.monitor_budget("t")
    assert (result["status"], result["tokens_spent"]) == ("ok", 40)
    assert kinds(tmp_path)[-2] == "caps_restored"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "within_limits"),
        ('{"max_token_per_task": 90}', "within_limits"),
        ('{"max_tokens_per_task": 50, "max_costs_per_task": 1}', "budget_unknown"),
    ],
)
def test_a_budget_in_force_outlasts_a_bad_edit(tmp_path, text, reason):
    write_caps(tmp_path, max_tokens_per_task=50)
    guard = TaskSupervisor(tmp_path)
    put(tmp_path / RIGHT, text)
    assert [guard.monitor_budget("t", 30)["reason"] for _ in "12"] == [reason, "budget_exceeded"]


def test_a_budget_in_a_second_file_is_not_passed_over(tmp_path):
    write_caps(tmp_path, max_loops_per_task=9)
    put(tmp_path / "system_caps.json", BUDGET)
    guard = TaskSupervisor(tmp_path)
    assert guard.monitor_loop("t", 9)["status"] == "ok"
    assert "Keep one of them" in guard.monitor_budget("t")["event"]["reason"]
