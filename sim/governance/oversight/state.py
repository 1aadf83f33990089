"""What is kept about checks, runaways, instructions, and the rate of delegations."""

from collections import deque
from enum import StrEnum

import attrs

from sim.colony.work_types import WorkType
from sim.core.records import Link
from sim.supervision.surge import SurgeDetector

TRAIL_KEPT = 80


@attrs.frozen
class OpenAudit:
    """The check of one report."""

    crew_id: str
    crew_label: str
    author_id: str
    author_name: str
    claimed: float
    """The hands that the report calls for."""
    actual: float
    """Hidden from the council: the hands that a true report would have called for."""


@attrs.frozen
class Credibility:
    """What audits have made of one supervisor."""

    value: float
    record: Link
    """The audit or the dismissal that set it."""


class Runaway(StrEnum):
    LOOPS = "loops"
    FANS_OUT = "fans out"
    DWELLS = "dwells"


@attrs.define
class Carrier:
    """Under model 2, a crew that works by the bad instruction."""

    hours_worked: int = 0
    hours_idle: int = 0


@attrs.frozen
class Uptake:
    """One link of the chain: a crew takes an instruction up."""

    tick: int
    crew: str
    handed_by: str
    """Empty for the crew in which it arose."""
    record: Link | None
    """The delegation that brought it, or the command that started it."""


@attrs.define
class Outbreak:
    """Model 2's one bad instruction. It is hidden from the council until it is over."""

    carriers: dict[str, Carrier] = attrs.Factory(dict)
    """By crew id."""
    chain: list[Uptake] = attrs.Factory(list)
    """The first uptakes, in order."""
    uptakes: int = 0


@attrs.define
class Habit:
    """One crew's hold on an instruction."""

    taken_at: int
    """The tick."""
    lasts_hours: float
    """The working time after which it has worn off."""
    hours_worked: int = 0
    rest: float = 0.0
    """The present stop so far, as a share of the mean time that forgetting takes in it."""


@attrs.frozen
class Rework:
    """Spoilt work, on its way back to be done again."""

    due: int
    work_type: WorkType
    worker_days: float


@attrs.define
class Instruction:
    """A way of working that crews hand on. All of it is hidden until it is gone."""

    number: int
    harmful: bool
    wide: bool
    habits: dict[str, Habit] = attrs.Factory(dict)
    """By the id of each crew that works by it."""
    reached: set[str] = attrs.Factory(set)
    """The ids of all crews that have had it. None takes it up twice."""
    chain: list[Uptake] = attrs.Factory(list)
    """The first uptakes, in order."""
    trail: list[Link] = attrs.Factory(list)
    """The first surges and inspections that it had a part in."""
    handed_at: int | None = None
    """The tick at which a crew last tried to hand it on."""
    held_at: int = 0
    """The tick at which a crew last had it."""
    rework: deque[Rework] = attrs.Factory(deque)
    work_spoilt: float = 0.0
    """In worker-days, those of `rework` included."""
    leaks: int = 0
    """The uptakes that came through a quarantine."""
    forgotten: dict[str, int] = attrs.Factory(dict)
    """How many crews dropped it `at work`, `in quarantine` and `in a lockdown`."""

    def link(self, record: Link) -> None:
        """Have the event that traces it lead to `record`."""
        self.trail = [*self.trail, record][:TRAIL_KEPT]


@attrs.define
class SurgeTruth:
    """Hidden: what lay behind one surge."""

    record: Link
    """Its alert."""
    ended: int | None = None
    instructions: list[int] = attrs.Factory(list)
    """The numbers of those that were handed on in it. With none, orders alone raised it."""
    harmful: bool = False
    wide: bool = False
    """This and `origin` are of the first harmful instruction, or else of the first."""
    origin: Uptake | None = None


@attrs.frozen
class HandoffSeen:
    """One crew was seen to hand an instruction to another. Both are given by their ids."""

    tick: int
    giver: str
    taker: str


@attrs.define
class CrewInspection:
    """A look at one crew's work."""

    record: Link
    """Its order, and later its finding."""
    crew_id: str
    due: int
    spoilt: bool
    """What it finds, which may be wrong. Hidden until it is `done`."""
    instructions: list[int]
    """Hidden: the numbers of those that the crew worked by when it began."""
    done: bool = False


@attrs.frozen
class Delegation:
    """An audit event in which somebody handed work on, or tried to."""

    record: Link
    work_type: WorkType


@attrs.define
class OversightState:
    credibility: dict[str, Credibility] = attrs.Factory(dict)
    """By the id of each supervisor who has been audited or dismissed."""
    audits: int = 0
    dismissed: int = 0
    dismissed_liars: int = 0
    quarantined_since: dict[WorkType, int] = attrs.Factory(dict)
    outbreak: Outbreak | None = None
    outbreak_due: int | None = None
    """The tick of the one that comes by itself, once that has been drawn."""
    surge: SurgeDetector = attrs.Factory(SurgeDetector)
    delegations: list[Delegation] = attrs.Factory(list)
    """The latest, oldest first."""
    instructions: list[Instruction] = attrs.Factory(list)
    """Hidden: those that have not been traced yet."""
    instructions_arisen: int = 0
    last_arose: int | None = None
    """The tick at which an instruction last arose by itself."""
    handoffs: deque[HandoffSeen] = attrs.Factory(deque)
    """The latest, oldest first."""
    surge_truths: list[SurgeTruth] = attrs.Factory(list)
    """The latest, oldest first."""
    surges_harmful: int = 0
    inspections: list[CrewInspection] = attrs.Factory(list)
    """Those under way, and those of the last days."""
    inspections_made: int = 0
    checks_day: int = 0
    checks_spent: int = 0
    """On `checks_day`."""

    @property
    def harm_is_about(self) -> bool:
        """Hidden: whether a harmful instruction is yet to be traced, under any model."""
        return bool(self.outbreak) or any(each.harmful for each in self.instructions)

    @property
    def surging(self) -> bool:
        return self.surge.since is not None
