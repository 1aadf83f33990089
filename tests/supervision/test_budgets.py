import math
import subprocess
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.supervision import TaskSupervisor, monitor_budget, spending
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


@pytest.mark.parametrize(
    "call",
    [
        lambda guard: guard.monitor_loop("t", 0),
        lambda guard: guard.monitor_reflection("t", 0),
        lambda guard: guard.monitor_delegation("a", 0, context={"task_id": "t"}),
    ],
)
def test_time_runs_out_whichever_monitor_a_task_calls(tmp_path, clock, call):
    guard = TaskSupervisor(tmp_path, max_seconds_per_task=60)
    guard.monitor_loop("t", 0)
    guard.monitor_reflection("a", 0)
    reasons = [call(guard)["reason"] for clock[0] in (1060, 1061, 1062)]
    assert reasons == ["within_limits", "budget_exceeded", "task_halted"]
    assert guard.monitor_reflection("a", 0)["status"] == "ok"  # An agent has no time limit.


def test_new_tasks_take_the_room_of_idle_ones_and_never_of_a_live_one(tmp_path, monkeypatch):
    monkeypatch.setattr(spending, "ACCOUNTS_ALWAYS_KEPT", 1)
    accounts, day = spending.Accounts(tmp_path, pytest.fail), 86_400 * 10**9
    for month in range(40):
        for number in range(200):
            total, _ = accounts.charge(f"{month}-{number}", Spending(5, 0, month * 31 * day))
            assert total.tokens == 5
        assert accounts.charge("live", Spending(1, 0, month * 31 * day))[0].tokens == month + 1
    size = sum(path.stat().st_size for path in tmp_path.rglob("*.accounts"))
    assert size < 64 * 2000  # 8,000 tasks came, and 600 at a time had reported within 90 days.


def test_what_version_0_2_counted_goes_on_counting(tmp_path, clock):
    (tmp_path / ".supervisor/spending").mkdir(parents=True)
    (tmp_path / ".supervisor/spending/6573736179.txt").write_text("900 0.1 940000000000  ")
    results = [TaskSupervisor(tmp_path).monitor_budget("essay", 50, 0.2) for _ in range(2)]
    spent = [(r["tokens_spent"], r["cost_spent"], r["seconds_spent"]) for r in results]
    assert spent == [(950, 0.3, 60), (1000, 0.5, 60)]


def test_halts_for_one_reason_share_a_file_and_are_lifted_one_by_one(tmp_path):
    guard = TaskSupervisor(tmp_path)
    for name in "abcd":
        guard.monitor_loop(name, 4)
    assert len({path.stat().st_ino for path in (tmp_path / ".supervisor/halts").iterdir()}) == 1
    guard.resume_task("a")
    guard.halt_task("b", "other")
    halted = {"b": "other", "c": "loop_exceeded", "d": "loop_exceeded"}
    assert guard.get_supervision_status()["halted"] == halted
    for name in halted:
        guard.resume_task(name)
    assert [path for path in (tmp_path / ".supervisor").rglob("*") if path.is_file()] == []


def test_a_damaged_account_is_reported(tmp_path, caplog):
    supervisor = TaskSupervisor(tmp_path)
    supervisor.monitor_budget("t", 6)
    (account,) = (tmp_path / ".supervisor/spending").iterdir()
    account.write_text("no account")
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
