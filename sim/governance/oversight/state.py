"""What is kept about audits, runaways, a bad instruction, and the rate of delegations."""

from enum import StrEnum

import attrs

from sim.colony.work_types import WorkType
from sim.core.records import Link
from sim.supervision.surge import SurgeDetector


@attrs.frozen
class Audit:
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
    """A crew that works by the bad instruction."""

    hours_worked: int = 0
    hours_idle: int = 0


@attrs.frozen
class Uptake:
    """One link of the chain: a crew takes the bad instruction up."""

    tick: int
    crew: str
    handed_by: str
    """Empty for the crew in which it arose."""
    record: Link | None
    """The delegation that brought it, or the command that started it."""


@attrs.define
class Outbreak:
    """Hidden from the council until it is over."""

    carriers: dict[str, Carrier] = attrs.Factory(dict)
    """By crew id."""
    chain: list[Uptake] = attrs.Factory(list)
    """The first uptakes, in order."""
    uptakes: int = 0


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

    @property
    def surging(self) -> bool:
        return self.surge.since is not None
