import math
import subprocess
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.supervision import TaskSupervisor, monitor_budget
from sim.supervision.spending import Spending
from tests.supervision.support import PATIENCE, logged, python, write_caps

SPENDER = """if True:
    import sys
    from sim.supervision import TaskSupervisor
    supervisor = TaskSupervisor(sys.argv[1])
    print("ready", flush=True)
    sys.stdin.read()
    for _ in range(500):
        supervisor.monitor_budget("shared", 3, 0.001)
"""


@pytest.mark.parametrize(
    ("cap", "amount"),
    [
        ({"max_tokens_per_task": 300}, {"tokens": 100}),
        ({"max_cost_per_task": 0.3}, {"cost": 0.1}),
        ({"max_cost_per_task": Decimal("0.3")}, {"cost": Fraction(1, 10)}),
    ],
)
def test_a_task_may_reach_its_cap_and_is_halted_past_it(tmp_path, cap, amount):
    results = [TaskSupervisor(tmp_path, **cap).monitor_budget("t", **amount) for _ in range(5)]
    assert [(r["status"], r["reason"], r["event"]["risk_level"]) for r in results] == [
        ("ok", "within_limits", "low"),
        ("ok", "within_limits", "low"),
        ("ok", "within_limits", "medium"),
        ("error", "budget_exceeded", "high"),
        ("error", "task_halted", "high"),
    ]
    assert TaskSupervisor(tmp_path).monitor_loop("t", 0)["reason"] == "task_halted"
    assert TaskSupervisor(tmp_path, **cap).monitor_budget("another", **amount)["status"] == "ok"


def test_a_first_cost_with_a_float_error_in_it_is_within_its_cap(tmp_path):
    result = TaskSupervisor(tmp_path, max_cost_per_task=0.3).monitor_budget("t", cost=3 * 0.1)
    assert (result["status"], result["cost_spent"]) == ("ok", 0.3)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 100_000), st.integers(1, 6000)), max_size=100))
def test_costs_add_up_as_on_paper(calls):
    total = Spending(0, 0.0, 0)
    for tokens, cents_a_million in calls:
        total += Spending(tokens, tokens * (cents_a_million / 1e8), 0)
    assert total.cost == sum(tokens * cents for tokens, cents in calls) / 10**8


def test_time_runs_from_the_first_call_across_restarts(tmp_path, clock):
    reasons = []
    for clock[0] in (1000, 1060, 1061):
        reasons.append(TaskSupervisor(tmp_path, max_seconds_per_task=60).monitor_budget("t"))
    assert [(r["reason"], r["seconds_spent"]) for r in reasons] == [
        ("within_limits", 0),
        ("within_limits", 60),
        ("budget_exceeded", 61),
    ]


def test_caps_are_off_until_the_file_sets_them_and_a_resume_refunds_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("DOSADI_SUPERVISOR_DIR", str(tmp_path))
    assert monitor_budget("t", tokens=10**9, cost=1e6)["status"] == "ok"
    write_caps(tmp_path, max_tokens_per_task=5e6, max_cost_per_task=None)
    assert monitor_budget("t")["event"]["max_tokens"] == 5_000_000
    TaskSupervisor().resume_task("t")
    assert monitor_budget("t")["reason"] == "budget_exceeded"
    TaskSupervisor().resume_task("t")
    assert TaskSupervisor(max_tokens_per_task=10**10).monitor_budget("t")["status"] == "ok"


def test_what_is_spent_during_a_lockdown_counts_and_is_logged(tmp_path):
    supervisor = TaskSupervisor(tmp_path, max_tokens_per_task=10)
    supervisor.set_lockdown(True)
    assert supervisor.monitor_budget("t", 11)["reason"] == "lockdown_mode_active"
    assert logged(tmp_path)[-1]["tokens_spent"] == 11
    supervisor.set_lockdown(False)
    assert supervisor.monitor_budget("t")["reason"] == "budget_exceeded"


def test_processes_and_threads_lose_nothing(tmp_path):
    supervisor = TaskSupervisor(tmp_path)
    others = [python(SPENDER, tmp_path, stdin=subprocess.PIPE) for _ in range(3)]
    assert [other.stdout.readline() for other in others] == ["ready\n"] * 3
    for other in others:
        other.stdin.close()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: supervisor.monitor_budget("shared", 3, 0.001), range(500)))
    assert [other.wait(PATIENCE) for other in others] == [0] * 3
    result = supervisor.monitor_budget("shared")
    assert (result["tokens_spent"], result["cost_spent"]) == (6000, 2.0)


def test_a_budget_holds_while_it_cannot_be_written_and_is_shared_afterwards(tmp_path, caplog):
    (tmp_path / ".supervisor").mkdir()
    (tmp_path / ".supervisor/spending").touch()
    supervisor = TaskSupervisor(tmp_path, max_tokens_per_task=10)
    assert [supervisor.monitor_budget("t", 6)["status"] for _ in range(2)] == ["ok", "error"]
    assert caplog.text.count("Budgets still hold in this process") == 1
    (tmp_path / ".supervisor/spending").unlink()
    supervisor.monitor_budget("t", 1)
    supervisor.monitor_budget("t", 1)
    assert TaskSupervisor(tmp_path).monitor_budget("t")["tokens_spent"] == 14


def test_a_damaged_account_is_reported(tmp_path, caplog):
    supervisor = TaskSupervisor(tmp_path)
    supervisor.monitor_budget("t", 6)
    (account,) = (tmp_path / ".supervisor/spending").iterdir()
    account.write_text("not three numbers, and longer than they would be")
    assert [supervisor.monitor_budget("t", 1)["tokens_spent"] for _ in range(2)] == [1, 2]
    assert caplog.text.count("is damaged") == 1


@pytest.mark.parametrize("value", [-1, "3", True, math.nan, math.inf, Decimal("sNaN"), 10**400])
def test_a_bad_amount_or_cap_is_refused_by_name(tmp_path, value):
    for name in ("tokens", "cost"):
        with pytest.raises(ValueError, match=f"^{name} must be"):
            TaskSupervisor(tmp_path).monitor_budget("t", **{name: value})
    for cap in ("max_tokens_per_task", "max_cost_per_task", "max_seconds_per_task"):
        with pytest.raises(ValueError, match=f"^{cap} must be"):
            TaskSupervisor(tmp_path, **{cap: value})
    assert not list(tmp_path.iterdir())
