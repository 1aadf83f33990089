import itertools
import json
from collections import Counter

import cattrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.core.errors import InputError
from sim.supervision.memory import MemoryStore
from sim.supervision.rules import Supervision
from sim.supervision.settings import SystemCaps


class Rig(Supervision):
    def __init__(self, **caps):
        self.events, self.remembered = [], []
        numbers = itertools.count(1)
        super().__init__(
            MemoryStore(),
            SystemCaps(**caps),
            stamp=lambda: {"timestamp": "T", "event_id": f"e{next(numbers)}"},
            on_event=self.events.append,
            memory=self.remembered.append,
        )

    @property
    def kinds(self):
        return [event["event_type"] for event in self.events]


@pytest.mark.parametrize(
    ("monitor", "risks", "status", "reason"),
    [
        ("loop", ["low", "low", "medium", "medium"], "error", "loop_exceeded"),
        ("delegation", ["low", "medium", "medium"], "error", "delegation_depth_exceeded"),
        ("reflection", ["low", "low", "medium", "medium"], "warned", "reflection_recursion"),
    ],
)
def test_default_caps(monitor, risks, status, reason):
    call = getattr(Rig(), f"monitor_{monitor}")
    for count, risk in enumerate(risks):
        result = call("x", count)
        assert (result["status"], result["reason"]) == ("ok", "within_limits")
        assert result["event"]["event_type"] == f"{monitor}_monitored"
        assert result["event"]["risk_level"] == risk
    breach = call("x", len(risks))
    assert (breach["status"], breach["reason"]) == (status, reason)
    assert (breach["event"]["event_type"], breach["event"]["risk_level"]) == (reason, "high")


def test_a_loop_breach_in_full():
    rig = Rig()
    assert rig.monitor_loop("task-123", 4) == {
        "status": "error",
        "reason": "loop_exceeded",
        "loop_count": 4,
        "task_id": "task-123",
        "event": {
            "timestamp": "T",
            "event_id": "e1",
            "event_type": "loop_exceeded",
            "task_id": "task-123",
            "loop_count": 4,
            "max_loops": 3,
            "risk_level": "high",
            "reason": "Loop count 4 exceeds maximum 3",
        },
    }
    assert rig.kinds == ["loop_exceeded", "task_halted"]


def test_a_denied_delegation_or_a_warning_halts_nobody():
    rig = Rig()
    denied = rig.monitor_delegation("agent-456", 3)
    assert (denied["agent_id"], denied["delegation_depth"]) == ("agent-456", 3)
    assert denied["event"]["max_depth"] == 2
    assert denied["event"]["reason"] == "Delegation depth 3 exceeds maximum 2"
    assert rig.monitor_reflection("agent-456", 4)["reflection_count"] == 4
    assert rig.monitor_delegation("agent-456", 0)["status"] == "ok"


def test_the_reflection_cap_follows_the_loop_cap_unless_set():
    assert Rig(max_loops_per_task=9).monitor_reflection("a", 9)["status"] == "ok"
    rig = Rig(max_loops_per_task=9, max_reflections=0)
    assert rig.monitor_reflection("a", 1)["status"] == "warned"


def test_risk_turns_medium_one_below_any_cap():
    rig = Rig(max_loops_per_task=10)
    risks = [rig.monitor_loop("t", count)["event"]["risk_level"] for count in (8, 9, 10, 11)]
    assert risks == ["low", "medium", "medium", "high"]


@pytest.mark.parametrize("monitor", ["loop", "delegation", "reflection"])
def test_a_halt_holds_until_resumed(monitor):
    rig = Rig()
    call = getattr(rig, f"monitor_{monitor}")
    halt = rig.halt_task("x", "manual_halt")
    assert halt.items() >= {"status": "halted", "task_id_or_agent": "x"}.items()
    assert (halt["reason"], halt["timestamp"], halt["halt_id"]) == ("manual_halt", "T", "halt-e1")
    assert call("x", 0).items() >= {"status": "error", "reason": "task_halted"}.items()
    assert call("y", 0)["status"] == "ok"
    assert [rig.resume_task("x")["status"] for _ in range(2)] == ["resumed", "not_halted"]
    assert call("x", 0)["status"] == "ok"
    assert rig.kinds.count("task_halted") == rig.kinds.count("task_resumed") == 1


def test_context_is_logged_and_its_halts_hold():
    rig = Rig()
    rig.monitor_loop("t1", 4, context={"agent_id": "ada", "risk_level": "low"})
    assert [(e["agent_id"], e["risk_level"]) for e in rig.events] == [("ada", "high")] * 2
    assert rig.monitor_delegation("ada", 0)["status"] == "ok"
    assert rig.monitor_delegation("ada", 0, context={"task_id": "t1"})["reason"] == "task_halted"


def test_lockdown_comes_before_halts_and_caps():
    rig = Rig()
    rig.halt_task("t", "why not")
    assert [rig.set_lockdown(True, "drill", "ada") for _ in range(2)] == [True, False]
    result = rig.monitor_loop("t", 99)
    assert (
        result.pop("event").items()
        >= {
            "risk_level": "critical",
            "reason": "Global lockdown mode active",
        }.items()
    )
    assert result == {"status": "error", "reason": "lockdown_mode_active", "task_id": "t"}
    assert [rig.set_lockdown(False) for _ in range(2)] == [True, False]
    assert rig.kinds == ["task_halted", "lockdown_engaged", "lockdown_enforced", "lockdown_lifted"]
    assert rig.events[1].items() >= {"by": "ada", "reason": "drill"}.items()


def test_memory_gets_medium_and_above_unless_told_not_to():
    rig = Rig()
    for count in (1, 2):
        rig.monitor_loop("t", count)
    rig.log_supervision_event({"event_type": "kept", "risk_level": "HIGH"})
    rig.log_supervision_event({"event_type": "quiet", "risk_level": "high"}, write_to_memory=False)
    assert [entry["event_type"] for entry in rig.remembered] == ["loop_monitored", "kept"]
    assert {entry["memory_type"] for entry in rig.remembered} == {"system_alert"}
    assert rig.kinds[-1] == "quiet"


def test_a_custom_event_is_copied_and_keeps_its_own_timestamp():
    event = {"timestamp": "mine"}
    assert Rig().log_supervision_event(event) == {
        "timestamp": "mine",
        "event_id": "e1",
        "event_type": "custom_event",
        "risk_level": "low",
    }
    assert event == {"timestamp": "mine"}


@pytest.mark.parametrize(
    ("method", "arguments", "named"),
    [
        *[("monitor_loop", ("t", n), "loop_count") for n in (-1, 1.0, "2", None, True, 2**300)],
        *[("monitor_loop", (name, 1), "task_id") for name in ("", "  ", None, 7)],
        ("monitor_delegation", ("a", -1), "delegation_depth"),
        ("monitor_reflection", ("", 1), "agent_id"),
        ("halt_task", ("", "why"), "task_id_or_agent"),
        ("halt_task", ("t", None), "reason"),
        ("resume_task", ("",), "task_id_or_agent"),
        ("set_lockdown", ("off",), "on"),
        ("log_supervision_event", ("text",), "event"),
        ("log_supervision_event", ({"event_type": []},), "event_type"),
        ("log_supervision_event", ({"event_type": "total"},), "event_type"),
    ],
)
def test_wrong_arguments_are_named_and_change_nothing(method, arguments, named):
    rig = Rig()
    with pytest.raises(InputError, match=f"^{named} "):
        getattr(rig, method)(*arguments)
    assert rig.store == MemoryStore()


_IDS = st.sampled_from("abc")
_CALLS = st.one_of(
    st.tuples(st.just("monitor_loop"), _IDS, st.integers(0, 5)),
    st.tuples(st.sampled_from(["monitor_delegation", "monitor_reflection"]), _IDS, st.just(0)),
    st.tuples(st.just("halt_task"), _IDS, st.just("why")),
    st.tuples(st.just("resume_task"), _IDS),
    st.tuples(st.just("set_lockdown"), st.booleans()),
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(_CALLS, max_size=30))
def test_nothing_passes_a_halt_or_a_lockdown_even_across_a_save(calls):
    rig, locked, halted = Rig(), False, set()
    for method, first, *rest in calls:
        result = getattr(rig, method)(first, *rest)
        if method == "set_lockdown":
            locked = first
        elif method == "halt_task":
            halted.add(first)
        elif method == "resume_task":
            halted.discard(first)
        else:
            if not locked and rest[0] > 3:
                halted.add(first)
            assert (result["status"] == "ok") == (not locked and first not in halted)
        saved = json.dumps(cattrs.unstructure(rig.store))
        rig.store = cattrs.structure(json.loads(saved), MemoryStore)
    assert rig.store.counts == Counter(rig.kinds)
    assert [e["event_id"] for e in rig.events] == [f"e{n + 1}" for n in range(len(rig.events))]
