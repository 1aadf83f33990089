"""Events of the colony, and commands from outside. The subject is a work type, if any."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from sim.core.records import Link
from sim.events.event import Event, other_details, stored_as


@attrs.frozen(kw_only=True)
class CommandGiven(Event):
    """A command was carried out, from a timeline or the journal."""

    kind = "command"
    do: str
    arguments: Mapping[str, Any] = other_details()

    @property
    def on(self) -> bool:
        """Whether it throws a switch, such as the lockdown, and does not lift it."""
        return bool(self.arguments.get("on"))


@attrs.frozen
class CommandSkipped(Event):
    """A command of a timeline or a journal was refused."""

    kind = "skipped"


@attrs.frozen(kw_only=True)
class ShockBegan(Event):
    kind = "shock"
    work_type: str
    load: float
    """Times normal demand."""
    days: float
    title: str | None = None
    """The name that its command gave it, if any."""


@attrs.frozen
class ShockEnded(Event):
    kind = "shock_over"

    @property
    def shock(self) -> Link:
        return self.caused_by[0]


@attrs.frozen(kw_only=True)
class WorkersMoved(Event):
    kind = "move"
    source: str = stored_as("from")
    """A work type or `reserve`, as is the goal."""
    goal: str = stored_as("to")
    count: int


@attrs.frozen
class CrewFounded(Event):
    """A worker was promoted to lead a new crew."""

    kind = "promotion"


@attrs.frozen
class WorkStranded(Event):
    """A work type needs workers, and nobody can be spared."""

    kind = "stranded"


@attrs.frozen(kw_only=True)
class CrewEvent(Event):
    """A check of one crew, or what came of it."""

    crew_id: str


@attrs.frozen(kw_only=True)
class AuditBegan(CrewEvent):
    kind = "audit"
    councillor: str
    """The auditor's id."""


@attrs.frozen(kw_only=True)
class AuditConcluded(CrewEvent):
    kind = "audit_finding"
    author: str
    """The id of the supervisor who wrote the report."""
    claimed: float
    """The workers that the report calls for."""
    found: float
    is_false: bool = stored_as("false")


@attrs.frozen(kw_only=True)
class SupervisorDismissed(CrewEvent):
    kind = "dismissal"
    author: str
    """The supervisor's id."""


@attrs.frozen(kw_only=True)
class ContagionTraced(Event):
    """A bad instruction is gone, and its way through the crews is known."""

    kind = "contagion_over"
    crews: int
    chain: Sequence[Sequence[Any]]
    """For each of the first crews: the tick, its label, and the label of the crew before it."""


@attrs.frozen(kw_only=True)
class InstructionTraced(ContagionTraced):
    """An instruction is gone, and the truth about it is out."""

    kind = "instruction_over"
    number: int
    """It counts the instructions of a run, from 1."""
    harmful: bool
    wide: bool
    work_spoilt: float
    """In worker-days."""
    leaks: int
    """The crews that took it up through a quarantine."""
    forgotten: Mapping[str, int]
    """How many crews dropped it `at work`, `in quarantine` and `in a lockdown`."""


@attrs.frozen(kw_only=True)
class CrewInspectionBegan(CrewEvent):
    kind = "crew_inspection"


@attrs.frozen(kw_only=True)
class CrewInspected(CrewEvent):
    """What an inspection found, which may be wrong."""

    kind = "inspection_finding"
    spoilt: bool

    @property
    def verdict(self) -> str:
        """`spoilt` or `sound`."""
        return "spoilt" if self.spoilt else "sound"
