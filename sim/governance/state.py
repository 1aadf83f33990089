"""What the council's office keeps track of: each work type, and the open tasks."""

from enum import StrEnum

import attrs

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.records import Link
from sim.governance.judgement.state import JudgementState
from sim.governance.oversight.state import OpenAudit, OversightState, Runaway


class Choice(StrEnum):
    RAISE = "raise"
    HOLD = "hold"
    LOWER = "lower"


class Stage(StrEnum):
    """What a task does when it next comes due."""

    DELEGATE = "delegate"
    REFLECT = "reflect"
    SEARCH = "search"
    REPEAT = "repeat"
    """The work is done, but its holder cannot tell."""
    AUDIT = "audit"
    REVIEW = "review"


@attrs.define
class WorkState:
    shortfall: float = 0.0
    """The direct metric: days of work behind, as read off the gauge and smoothed."""
    calm_days: int = 0
    pinned: int | None = None
    pin_record: Link | None = None
    stranded: bool = False
    """It needs workers and there are none, which has been said once."""


@attrs.define
class Task:
    """An order to raise or lower one work type's staff. With `hold`, an inspection or an audit."""

    record: Link
    choice: Choice
    work_type: WorkType
    wanted: int
    councillor_id: str
    pattern: str
    donors: list[WorkType]
    """The work types that it may draw on once the reserve is empty."""
    doubt: float
    """From 0 to 1: how far the vote was split, or the evidence in conflict."""
    strain_before: float
    stage: Stage = Stage.DELEGATE
    found: int = 0
    loops: int = 0
    depth: int = 0
    reflections: int = 0
    refused: list[WorkType] = attrs.Factory(list)
    elapsed: int = 0
    """Ticks of work so far. Time held by a lockdown or a halt does not count."""
    held: bool = False
    disturbed: bool = False
    """A stop of its work came in between, so later reports say nothing of it."""
    handover: float = 0.0
    """From 0 to 1: how well it was done."""
    trail: list[Link] = attrs.Factory(list)
    """Its supervision events and moves."""
    reserve_first: bool = True
    """False if it must take from its donors even while there is a reserve."""
    audit: OpenAudit | None = None
    runaway: Runaway | None = None
    tied_up: int = 0
    """Workers that a runaway keeps from their work."""
    work_lost: float = 0.0
    """The worker-days that this has cost so far."""
    runaway_record: Link | None = None

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def under_way(self) -> bool:
        return self.stage is not Stage.REVIEW

    @property
    def rounds(self) -> int:
        """The highest of the three counts that the task supervisor keeps for it."""
        return max(self.loops, self.depth, self.reflections)

    @property
    def title(self) -> str:
        work = self.work_type.label
        if self.audit:
            return f"audit of {self.audit.crew_label}"
        if self.choice is Choice.HOLD:
            return f"inspection of {work}"
        return f"order to {self.choice} {work} by {self.wanted:,}"


@attrs.define
class OfficeState:
    work: dict[WorkType, WorkState] = attrs.Factory(
        lambda: {work: WorkState() for work in WORK_TYPES}
    )
    tasks: dict[str, Task] = attrs.Factory(dict)
    locked_since: int | None = None
    meeting_held_up: bool = False
    judgement: JudgementState = attrs.Factory(JudgementState)
    oversight: OversightState = attrs.Factory(OversightState)
