"""What a line of the log says, however loosely its writer kept to the format."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

import attrs

from sim.core import clock
from sim.core.records import RISKS
from sim.core.text import printable
from sim.supervision.events import BUDGETS, ID_KEYS, MONITORS, NEARLY_SPENT, Event
from sim.supervision.lines import parse, text_of

UNKNOWN = "unknown"
LONGEST_ID = 1000
"""A longer id is cut, and so can no longer be halted by name."""

QUIET_AFTER = timedelta(minutes=5)
"""Only a guard says that its task has finished. In a colony, one is quiet after a day."""
KEPT_BYTES = 8000
_DEEPEST_LINEAGE = 50
_SECONDS_UNTIL_5000 = 1e11  # a larger Unix time is in milliseconds
_RISK_WORDS = {
    **{risk: risk for risk in RISKS},
    "debug": "low",
    "info": "low",
    "med": "medium",
    "warn": "medium",
    "warning": "medium",
    "error": "high",
    "fatal": "critical",
}
_USUAL_RISK = {
    **{monitor.passed: "low" for monitor in MONITORS},
    **{monitor.breached: "high" for monitor in MONITORS},
    "budget_monitored": "low",
    "budget_exceeded": "high",
    "budget_unknown": "high",
    "caps_problem": "high",
    "caps_restored": "medium",
    "approval_waiting": "high",
    "call_refused": "high",
    "surge": "high",
    "surge_ended": "medium",
    "task_halted": "high",
    "halt_enforced": "high",
    "task_resumed": "medium",
    "lockdown_enforced": "critical",
    "lockdown_engaged": "critical",
    "lockdown_lifted": "medium",
}
_MONITOR_OF = {kind: each for each in MONITORS for kind in (each.passed, each.breached)}


@attrs.frozen
class CapUse:
    """What a task or an agent has used, against its cap."""

    of: str
    """A monitor, such as `loop`, or a budget, such as `tokens`."""
    used: float
    cap: float | None

    @property
    def share(self) -> float:
        """How much of the cap is used, from 0 to 1, which is at the cap or past it."""
        if self.cap is None:
            return 0.0
        return 1.0 if self.used >= self.cap else self.used / self.cap

    @property
    def over(self) -> bool:
        return self.cap is not None and self.used > self.cap

    def figures(self, between: str) -> str:
        """A count against its cap, such as `4 of 3`, or the count alone where there is no cap."""
        return between.join(_figure(each) for each in (self.used, self.cap) if each is not None)


@attrs.frozen
class CountUse(CapUse):
    """Loops, depth or reflections."""

    @property
    def near(self) -> bool:
        return self.cap is not None and self.used >= self.cap - 1


@attrs.frozen
class BudgetUse(CapUse):
    """Tokens, cost, seconds or calls."""

    @property
    def near(self) -> bool:
        return self.share >= NEARLY_SPENT


@attrs.frozen
class TaskFigures:
    """What an event says of one task: whose child it is, and what it has spent."""

    task: str
    parent: str
    spending: tuple[BudgetUse, ...]


@attrs.frozen
class LogEntry:
    """One event. Its text is safe to show, but for its ids, which are exactly as logged."""

    kind: str
    risk: str
    subject: str
    reason: str
    by: str
    work_type: str
    """Only a colony's events have one, such as those of a quarantine."""
    time: datetime | None
    tick: int | None
    count: CountUse | None
    spending: tuple[BudgetUse, ...]
    named: tuple[str, ...]
    """Its task and its agent, also where they come from a caller's `context`."""
    lineage: tuple[TaskFigures, ...]
    """Its task, and then any ancestors of that."""
    call: str
    """The model or the tool, in an event of a guard's."""
    held: bool
    """Whether a lockdown makes the call wait, and does not refuse it."""
    foreign: bool
    """Whether it has no type, as an ordinary logger's line. Its `reason` is then the whole line."""
    raw: bytes

    def moment(self) -> str:
        """When an event happened, in full: the colony's time if it was simulated, else UTC."""
        if self.tick is not None:
            return clock.when(self.tick)
        return clock.timestamp(self.time) if self.time else "-"

    def short_moment(self) -> str:
        if self.tick is not None:
            return clock.short_when(self.tick)
        if self.time is None:
            return "-"
        today = self.time.date() == datetime.now(UTC).date()
        return self.time.strftime("%H:%M:%S" if today else "%Y-%m-%d %H:%M")


def fields_of(line: bytes) -> Event | None:
    """The line's object with its keys in lower case, or None if it holds none."""
    event = parse(line)
    if event is None or "".join(event).islower():
        return event
    return {key.lower(): value for key, value in event.items()}


def kind_of(fields: Event) -> str:
    return _text(fields.get("event_type"), 80).strip().lower() or UNKNOWN


def logged_risk(fields: Event, kind: str) -> str:
    """The risk that an event states, in whatever word, or else the usual one of its kind."""
    word = fields.get("risk_level")
    stated = _RISK_WORDS.get(word.strip().lower()) if isinstance(word, str) else None
    return stated or _USUAL_RISK.get(kind, UNKNOWN)


def read_entry(line: bytes) -> LogEntry | None:
    fields = fields_of(line)
    return None if fields is None else entry_of(fields, line)


def entry_of(fields: Event, line: bytes) -> LogEntry:
    kind, foreign = kind_of(fields), "event_type" not in fields
    spending = _spending(fields)
    return LogEntry(
        kind=kind,
        risk=logged_risk(fields, kind),
        subject=_subject(fields, kind),
        reason=printable(text_of(line)) if foreign else _text(fields.get("reason"), 500),
        time=_time(fields.get("timestamp")),
        tick=_whole(fields.get("tick")),
        by=_text(fields.get("by"), 80),
        work_type=_text(fields.get("work_type"), 80),
        count=_count(fields, kind),
        spending=spending,
        named=tuple(_ids(fields, ("task_id", "agent_id"))),
        lineage=_lineage(fields, spending),
        call=_text(fields.get("tool") or fields.get("model") or fields.get("path"), 200),
        held=fields.get("held") is True,
        foreign=foreign,
        raw=line[:KEPT_BYTES],
    )


def _lineage(fields: Event, spending: tuple[BudgetUse, ...]) -> tuple[TaskFigures, ...]:
    above = fields.get("ancestors")
    others = [each for each in above if isinstance(each, dict)] if isinstance(above, list) else []
    return tuple(
        TaskFigures(task, next(_ids(each, ["parent"]), ""), _spending(each) if at else spending)
        for at, each in enumerate([fields, *others[:_DEEPEST_LINEAGE]])
        for task in _ids(each, ["task_id"])
    )


def _subject(fields: Event, kind: str) -> str:
    own = (_MONITOR_OF[kind].id_key,) if kind in _MONITOR_OF else ()
    return next(_ids(fields, (*own, *ID_KEYS)), "")


def _ids(fields: Event, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        value = fields.get(key)
        if isinstance(value, str | int) and value != "":
            yield str(value)[: LONGEST_ID + 1]


def _count(fields: Event, kind: str) -> CountUse | None:
    if (monitor := _MONITOR_OF.get(kind)) is None:
        return None
    count, cap = _whole(fields.get(monitor.count_key)), _whole(fields.get(monitor.cap_key))
    return None if count is None or cap is None else CountUse(monitor.name, count, cap)


def _spending(fields: Event) -> tuple[BudgetUse, ...]:
    return tuple(
        BudgetUse(budget.name, total, _amount(fields.get(budget.cap_key)))
        for budget in BUDGETS
        if (total := _amount(fields.get(budget.spent_key))) is not None
    )


def _amount(value: object) -> float | None:
    return value if isinstance(value, float) and 0 <= value < 2**63 else _whole(value)


def _whole(value: object) -> int | None:
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 19:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and 0 <= value < 2**63 else None


def _time(value: object) -> datetime | None:
    """A time without a zone is taken as UTC, as the format has it."""
    try:
        if isinstance(value, str):
            time = datetime.fromisoformat(value.strip().upper().removesuffix("UTC").rstrip())
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        if isinstance(value, int | float) and not isinstance(value, bool):
            seconds = value / 1000 if value > _SECONDS_UNTIL_5000 else value
            return datetime.fromtimestamp(seconds, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None


def _text(value: object, limit: int) -> str:
    if value is None:
        return ""
    try:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except RecursionError:
        text = "…"
    return printable(text, limit)


def _figure(value: float) -> str:
    """Whole from 1,000 up. Below that, four digits are enough to tell a cost by."""
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
