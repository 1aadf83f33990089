"""Events of the task supervisor: the lines of the audit log, as sentences about the colony."""

from collections.abc import Mapping
from typing import Any, ClassVar, TypeGuard

import attrs

from sim.events.event import Event, class_of, other_details


@attrs.frozen(kw_only=True)
class SupervisionEvent(Event):
    """One line of the audit log. The subject is the councillor, or else the work type, if any."""

    kind = "supervision"
    wording: ClassVar[str] = "{reason}"
    """Its sentence. What happened comes first, since a narrow pane shows only the start."""

    line: Mapping[str, Any] = other_details()

    @staticmethod
    def class_for(line: Mapping[str, Any]) -> type["SupervisionEvent"]:
        cls = class_of(SupervisionEvent.kind, line)
        assert issubclass(cls, SupervisionEvent)
        return cls

    @classmethod
    def describe(cls, line: Mapping[str, Any], councillor: str, task: str) -> str:
        """The line as a sentence, given its councillor's name and its task's title, if any."""
        whose = (
            f"{councillor}'s {task or 'work'}" if councillor else f"the {task or 'daily meeting'}"
        )
        if "to_crew" in line:
            whose = f"an instruction from {line['crew']} to {line['to_crew']}"
        sentence = cls.wording.format_map({**line, "task": whose})
        if cls in (LockdownEngaged, LockdownLifted):
            plain = cls.event_type.replace("_", " ").capitalize()
            return plain if sentence == plain else f"{plain}: {sentence}"
        return sentence

    @property
    def task_id(self) -> str | None:
        return self.line.get("task_id")

    @property
    def work_type(self) -> str | None:
        return self.line.get("work_type")

    @property
    def crew(self) -> str | None:
        """The label of the crew that handed an instruction on, or tried to."""
        return self.line.get("crew")

    @property
    def to_crew(self) -> str | None:
        """The label of the crew that it was meant for."""
        return self.line.get("to_crew")


@attrs.frozen
class LoopMonitored(SupervisionEvent):
    event_type = "loop_monitored"
    wording = "Try {loop_count} of {max_loops}: {task}"


@attrs.frozen
class LoopExceeded(SupervisionEvent):
    event_type = "loop_exceeded"
    wording = "Out of tries, {loop_count} of {max_loops}: {task}"


@attrs.frozen
class DelegationMonitored(SupervisionEvent):
    event_type = "delegation_monitored"
    wording = "Handed down, depth {delegation_depth} of {max_depth}: {task}"


@attrs.frozen
class DelegationExceeded(SupervisionEvent):
    event_type = "delegation_depth_exceeded"
    wording = "Too deep to hand down, {delegation_depth} of {max_depth}: {task}"


@attrs.frozen
class ReflectionMonitored(SupervisionEvent):
    event_type = "reflection_monitored"
    wording = "Rethink {reflection_count} of {max_reflections}: {task}"


@attrs.frozen
class ReflectionExceeded(SupervisionEvent):
    event_type = "reflection_recursion"
    wording = "Waits a day, rethink {reflection_count} of {max_reflections}: {task}"


@attrs.frozen
class TaskHalted(SupervisionEvent):
    event_type = "task_halted"
    wording = "Halted: {task}"


@attrs.frozen
class HaltEnforced(SupervisionEvent):
    event_type = "halt_enforced"
    wording = "Still halted: {task}"


@attrs.frozen
class TaskResumed(SupervisionEvent):
    event_type = "task_resumed"
    wording = "Resumed: {task}"


@attrs.frozen
class LockdownEngaged(SupervisionEvent):
    event_type = "lockdown_engaged"


@attrs.frozen
class LockdownEnforced(SupervisionEvent):
    event_type = "lockdown_enforced"
    wording = "Held by the lockdown: {task}"


@attrs.frozen
class LockdownLifted(SupervisionEvent):
    event_type = "lockdown_lifted"


@attrs.frozen
class QuarantineEngaged(SupervisionEvent):
    event_type = "quarantine_engaged"


@attrs.frozen
class QuarantineEnforced(SupervisionEvent):
    event_type = "quarantine_enforced"
    wording = "Held by the quarantine: {task}"


@attrs.frozen
class QuarantineLifted(SupervisionEvent):
    event_type = "quarantine_lifted"


@attrs.frozen
class SurgeBegan(SupervisionEvent):
    event_type = "surge"

    @property
    def limit(self) -> int:
        """More delegations than this in the window are a surge."""
        return int(self.line["surge_delegations"])


@attrs.frozen
class SurgeEnded(SupervisionEvent):
    event_type = "surge_ended"


SwitchThrown = LockdownEngaged | LockdownLifted | QuarantineEngaged | QuarantineLifted
"""The events that stop work, in the whole colony or in one work type, or let it go on."""


def is_handoff(event: Event) -> TypeGuard[SupervisionEvent]:
    """Whether one crew handed an instruction to another, or tried to."""
    return isinstance(event, SupervisionEvent) and event.to_crew is not None
