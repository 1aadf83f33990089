"""What a line of the log says, however loosely its writer kept to the format."""

import json
from datetime import UTC, datetime

import attrs

from sim.core import clock
from sim.core.text import printable
from sim.supervision.events import ID_KEYS, MONITORS, RISK_LEVELS, Event
from sim.supervision.lines import parse

UNKNOWN = "unknown"
LONGEST_ID = 1000
"""A longer id is cut, and so can no longer be halted by name."""

KEPT_BYTES = 8000
_SECONDS_UNTIL_5000 = 1e11  # a larger Unix time is in milliseconds
_RISK_WORDS = {
    **{risk: risk for risk in RISK_LEVELS},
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
    "task_halted": "high",
    "halt_enforced": "high",
    "task_resumed": "medium",
    "lockdown_enforced": "critical",
    "lockdown_engaged": "critical",
    "lockdown_lifted": "medium",
}
_MONITOR_OF = {kind: each for each in MONITORS for kind in (each.passed, each.breached)}


@attrs.frozen
class Reading:
    """A monitor's count against its cap."""

    monitor: str
    count: int
    cap: int


@attrs.frozen
class Entry:
    """One event. Its text is safe to show, but for `subject`, which is the id exactly as logged."""

    kind: str
    risk: str
    subject: str
    reason: str
    by: str
    time: datetime | None
    tick: int | None
    reading: Reading | None
    raw: bytes

    def moment(self) -> str:
        """In full: the colony's time for a simulated event, else UTC."""
        if self.tick is not None:
            return clock.when(self.tick)
        return clock.timestamp(self.time) if self.time else "-"

    def short_moment(self) -> str:
        if self.tick is not None:
            return f"d{clock.day_of(self.tick)} {clock.time_of_day(self.tick)}"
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


def risk_of(fields: Event, kind: str) -> str:
    word = fields.get("risk_level")
    stated = _RISK_WORDS.get(word.strip().lower()) if isinstance(word, str) else None
    return stated or _USUAL_RISK.get(kind, UNKNOWN)


def read_entry(line: bytes) -> Entry | None:
    fields = fields_of(line)
    return None if fields is None else entry_of(fields, line)


def entry_of(fields: Event, line: bytes) -> Entry:
    kind = kind_of(fields)
    return Entry(
        kind=kind,
        risk=risk_of(fields, kind),
        subject=_subject(fields, kind),
        reason=_text(fields.get("reason"), 500),
        time=_time(fields.get("timestamp")),
        tick=_whole(fields.get("tick")),
        by=_text(fields.get("by"), 80),
        reading=_reading(fields, kind),
        raw=line[:KEPT_BYTES],
    )


def _subject(fields: Event, kind: str) -> str:
    own = (_MONITOR_OF[kind].id_key,) if kind in _MONITOR_OF else ()
    for key in (*own, *ID_KEYS):
        value = fields.get(key)
        if isinstance(value, str | int) and value != "":
            return str(value)[: LONGEST_ID + 1]
    return ""


def _reading(fields: Event, kind: str) -> Reading | None:
    if (monitor := _MONITOR_OF.get(kind)) is None:
        return None
    count, cap = _whole(fields.get(monitor.count_key)), _whole(fields.get(monitor.cap_key))
    return None if count is None or cap is None else Reading(monitor.name, count, cap)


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
