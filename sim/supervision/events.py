"""The vocabulary of the audit log, shared by those who write it and those who read it."""

from typing import Any, TypeAlias

import attrs

from sim.core.records import RISKS

Event: TypeAlias = dict[str, Any]
"""One line of the audit log. Callers add fields of their own, so it has no fixed shape."""

Result: TypeAlias = dict[str, Any]
"""A monitor's answer: `status`, `reason`, `event`, and on a refusal what was refused."""

ALERT_LEVELS = RISKS[1:]
ID_KEYS: tuple[str, ...] = ("task_id_or_agent", "task_id", "agent_id")
SWITCH_EVENTS = ("lockdown_engaged", "lockdown_lifted")
UNEXPLAINED = {True: "Lockdown engaged", False: "Lockdown lifted"}
"""The reason that is logged when the switch is thrown without one."""


@attrs.frozen
class MonitorFields:
    """What sets one monitor apart from the others: its field names, event types and verdict."""

    name: str
    label: str
    id_key: str
    count_key: str
    cap_key: str
    passed: str
    breached: str
    breach_status: str


LOOP = MonitorFields(
    name="loop",
    label="Loop count",
    id_key="task_id",
    count_key="loop_count",
    cap_key="max_loops",
    passed="loop_monitored",
    breached="loop_exceeded",
    breach_status="error",
)
DELEGATION = MonitorFields(
    name="delegation",
    label="Delegation depth",
    id_key="agent_id",
    count_key="delegation_depth",
    cap_key="max_depth",
    passed="delegation_monitored",
    breached="delegation_depth_exceeded",
    breach_status="error",
)
REFLECTION = MonitorFields(
    name="reflection",
    label="Reflection count",
    id_key="agent_id",
    count_key="reflection_count",
    cap_key="max_reflections",
    passed="reflection_monitored",
    breached="reflection_recursion",
    breach_status="warned",
)
MONITORS = (LOOP, DELEGATION, REFLECTION)


@attrs.frozen
class BudgetFields:
    """One thing that a task spends, and the fields in which events hold its total and its cap."""

    name: str
    label: str
    spent_key: str
    cap_key: str

    def breach(self, used: float, cap: float) -> str:
        """The reason that is logged when `used` is at `cap` or past it."""
        verb = "exceeds" if used > cap else "has reached"
        return f"{self.label} {used:,} {verb} maximum {cap:,}"


SECONDS = BudgetFields("seconds", "Time in seconds", "seconds_spent", "max_seconds")
TOKENS = BudgetFields("tokens", "Token count", "tokens_spent", "max_tokens")
COST = BudgetFields("cost", "Cost", "cost_spent", "max_cost")
CALLS = BudgetFields("calls", "Call count", "calls_spent", "max_calls")
BUDGETS = (TOKENS, COST, SECONDS, CALLS)
OVER_BUDGET = "budget_exceeded"
"""The type of a breach's event, and the reason of the halt that follows it."""
NEARLY_SPENT = 0.8
"""From this share of a budget, the risk is medium."""


def risk_of(count: int, cap: int) -> str:
    """The risk of a count: medium from one below its cap, and high past it."""
    if count > cap:
        return "high"
    return "medium" if count >= cap - 1 else "low"


def system_alert(event: Event) -> Event:
    """The entry that an agent's memory gets for an event of medium risk or above."""
    ids = {key: event[key] for key in ID_KEYS if key in event}
    return {
        "memory_type": "system_alert",
        "content": event.get("reason", event["event_type"]),
        "tags": ["supervision", event["event_type"], event["risk_level"]],
        "event_type": event["event_type"],
        "risk_level": event["risk_level"],
        **ids,
        "event": event,
    }
