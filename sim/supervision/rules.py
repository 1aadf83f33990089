"""The rules of supervision. They keep no state of their own, and do no I/O but the store's."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol

from sim.supervision.arguments import (
    check_id,
    check_text,
    checked_count,
    checked_event,
    checked_switch,
)
from sim.supervision.encoding import spellings
from sim.supervision.events import (
    ALERT_LEVELS,
    DELEGATION,
    LOOP,
    REFLECTION,
    UNEXPLAINED,
    Event,
    MonitorFields,
    Result,
    risk_of,
    system_alert,
)
from sim.supervision.settings import SystemCaps

Context = Mapping[str, Any] | None
"""Extra fields for the events that a call causes. They never replace an event's own."""


class Store(Protocol):
    """Where lockdown, halts and events are kept."""

    @property
    def lockdown(self) -> bool: ...
    def switch(self, on: bool, event: Event) -> None: ...
    def halt_reason(self, target: str) -> str | None: ...
    def halt(self, target: str, reason: str) -> None: ...
    def forget(self, target: str) -> None: ...
    def record(self, event: Event) -> None: ...


class Supervision:
    """The three monitors, halts and lockdown, over any store.

    `stamp` gives each event its `timestamp` and `event_id`, and is called once for each.
    `on_event` gets every event, and `memory` a `system_alert` for medium risk and above.
    """

    def __init__(
        self,
        store: Store,
        caps: SystemCaps,
        *,
        stamp: Callable[[], Mapping[str, Any]],
        on_event: Callable[[Event], object] | None = None,
        memory: Callable[[Event], object] | None = None,
    ) -> None:
        self.store = store
        self.caps = caps
        self._stamp = stamp
        self._on_event = on_event
        self._memory = memory

    def monitor_loop(self, task_id: str, loop_count: int, *, context: Context = None) -> Result:
        result = self._monitor(LOOP, task_id, loop_count, self.caps.max_loops_per_task, context)
        if result["reason"] == LOOP.breached:
            self.halt_task(task_id, LOOP.breached, context={**(context or {}), "task_id": task_id})
        return result

    def monitor_delegation(
        self, agent_id: str, delegation_depth: int, *, context: Context = None
    ) -> Result:
        cap = self.caps.max_delegation_depth
        return self._monitor(DELEGATION, agent_id, delegation_depth, cap, context)

    def monitor_reflection(
        self, agent_id: str, reflection_count: int, *, context: Context = None
    ) -> Result:
        cap = self.caps.reflection_cap
        return self._monitor(REFLECTION, agent_id, reflection_count, cap, context)

    def halt_task(self, task_id_or_agent: str, reason: str, *, context: Context = None) -> Result:
        check_id("task_id_or_agent", task_id_or_agent)
        check_text("reason", reason)
        self.store.halt(task_id_or_agent, reason)
        subject = {"task_id_or_agent": task_id_or_agent}
        event = self._event("task_halted", subject, "high", reason, context)
        event["halt_id"] = f"halt-{event['event_id']}"
        self._log(event)
        return {
            "status": "halted",
            **subject,
            "reason": reason,
            "timestamp": event["timestamp"],
            "halt_id": event["halt_id"],
            "event": event,
        }

    def resume_task(self, task_id_or_agent: str, *, context: Context = None) -> Result:
        """Lift a halt. With none to lift, the status is `not_halted` and nothing is logged."""
        check_id("task_id_or_agent", task_id_or_agent)
        subject = {"task_id_or_agent": task_id_or_agent}
        if self.store.halt_reason(task_id_or_agent) is None:
            return {"status": "not_halted", **subject}
        self.store.forget(task_id_or_agent)
        event = self._log(self._event("task_resumed", subject, "medium", "Halt lifted", context))
        return {"status": "resumed", **subject, "timestamp": event["timestamp"], "event": event}

    def set_lockdown(self, on: bool, reason: str = "", by: str = "") -> bool:
        """Throw the switch. False, and no event, if it was already so."""
        checked_switch("on", on)
        check_text("reason", reason)
        check_text("by", by)
        if self.store.lockdown == on:
            return False
        kind, risk = ("lockdown_engaged", "critical") if on else ("lockdown_lifted", "medium")
        reason = reason or UNEXPLAINED[on]
        event = self._event(kind, {"by": by} if by else {}, risk, reason, None)
        self.store.switch(on, event)
        self._log(event)
        return True

    def log_supervision_event(
        self, event: Mapping[str, Any], write_to_memory: bool = True
    ) -> Event:
        """Log a copy of `event`, with a timestamp and an id unless it has them, and return it."""
        fields = checked_event(event)
        return self._log({**self._stamp(), **fields}, write_to_memory)

    def _monitor(
        self, monitor: MonitorFields, subject: str, count: int, cap: int, context: Context
    ) -> Result:
        check_id(monitor.id_key, subject)
        count = checked_count(monitor.count_key, count)
        if refusal := self._refusal_to_count(monitor.id_key, subject, context):
            return refusal
        measured = {monitor.id_key: subject, monitor.count_key: count}
        fields = {**measured, monitor.cap_key: cap}
        risk = risk_of(count, cap)
        if count > cap:
            reason = f"{monitor.label} {count} exceeds maximum {cap}"
            event = self._log(self._event(monitor.breached, fields, risk, reason, context))
            status = monitor.breach_status
            return {"status": status, "reason": monitor.breached, **measured, "event": event}
        reason = f"{monitor.label} {count} is within maximum {cap}"
        event = self._log(self._event(monitor.passed, fields, risk, reason, context))
        return {"status": "ok", "reason": "within_limits", "event": event}

    def _refusal_to_count(self, id_key: str, subject: str, context: Context) -> Result | None:
        """The answer of a loop, delegation or reflection monitor, if its count does not matter."""
        return self.refusal(id_key, subject, context)

    def refusal(
        self,
        id_key: str,
        subject: str,
        context: Context,
        measured: Event | None = None,
        ancestors: Iterable[str] = (),
    ) -> Result | None:
        """The answer during lockdown or a halt, when the caps no longer matter."""
        if (lockdown := self._lockdown_fields()) is None:
            return self.halt_refusal(id_key, subject, context, measured, ancestors)
        who = {id_key: subject}
        fields = {**who, **(measured or {}), **lockdown}
        reason = "Global lockdown mode active"
        event = self._log(self._event("lockdown_enforced", fields, "critical", reason, context))
        return {"status": "error", "reason": "lockdown_mode_active", **who, "event": event}

    def halt_refusal(
        self,
        id_key: str,
        subject: str,
        context: Context,
        measured: Event | None = None,
        ancestors: Iterable[str] = (),
        excused: str | None = None,
    ) -> Result | None:
        """The answer during a halt, unless the halt's reason is the one that is `excused`."""
        for target in (subject, *(ids_in(context) if context else ()), *ancestors):
            if (why := self.store.halt_reason(target)) not in (None, excused):
                who = {id_key: subject}
                fields = {**who, **(measured or {}), "task_id_or_agent": target}
                reason = f"Still halted: {why}"
                event = self._log(self._event("halt_enforced", fields, "high", reason, context))
                return {"status": "error", "reason": "task_halted", **who, "event": event}
        return None

    def _lockdown_fields(self) -> Event | None:
        """What a refusal's event says about the lockdown, or None if there is none."""
        return {} if self.store.lockdown else None

    def _event(self, kind: str, fields: Event, risk: str, reason: str, context: Context) -> Event:
        event = {
            **self._stamp(),
            "event_type": kind,
            **fields,
            "risk_level": risk,
            "reason": reason,
        }
        if context:
            for key, value in context.items():
                event.setdefault(key, value)
        return event

    def _log(self, event: Event, write_to_memory: bool = True) -> Event:
        self.store.record(event)
        if self._on_event:
            self._on_event(event)
        if self._memory and write_to_memory and event["risk_level"] in ALERT_LEVELS:
            self._memory(system_alert(event))
        return event


def ids_in(
    context: Mapping[str, Any], keys: Iterable[str] = ("task_id", "agent_id")
) -> Iterator[str]:
    """The names under which the task and the agent in `context` may have been halted.

    A UUID, a number or an enum's member is halted by its `str()`, or by what the log shows.
    """
    for key in keys:
        value = context.get(key)
        if type(value) is str:
            yield value
        elif value is not None:
            yield from spellings(value)
