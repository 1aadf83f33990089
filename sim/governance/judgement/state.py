"""What a council that estimates carries from one step of a meeting, and one day, to the next."""

import attrs

from sim.colony.work_types import WorkType
from sim.core.records import Link
from sim.governance.judgement.records import Estimate
from sim.policy import PastDay

HOLD = "hold"


@attrs.frozen
class Transfer:
    """Workers from one work type to another. None is the reserve."""

    source: WorkType | None
    goal: WorkType | None
    count: int

    @property
    def label(self) -> str:
        source, goal = (work.label if work else "reserve" for work in (self.source, self.goal))
        return f"{self.count:,} {source} → {goal}"

    @property
    def subject(self) -> WorkType:
        """The work type whose order it is: the one that gains, unless that is the reserve."""
        work = self.goal or self.source
        assert work
        return work


@attrs.frozen
class Option:
    """On a ballot paper: a motion, a set's plan, or holding."""

    label: str
    transfers: tuple[Transfer, ...] = ()
    movers: tuple[str, ...] = ()


@attrs.frozen
class Stance:
    """How one councillor sees the options, by their own estimate."""

    ranking: tuple[str, ...]
    approved: tuple[str, ...]
    confidence: float


@attrs.frozen
class BallotPaper:
    """A ballot that is drawn up, and waits to be counted."""

    options: tuple[Option, ...]
    stances: dict[str, Stance]
    """By councillor id."""
    councils: tuple[str, ...] = ()
    subject: WorkType | None = None
    """The work type that most movers speak of. Its field gets the bonus."""
    caused_by: tuple[Link, ...] = ()


@attrs.define
class Meeting:
    """It lasts a few ticks, one for each step, so that the clock can wait between two of them."""

    rulebook: list[Transfer]
    agenda: list[str]
    """The council of each ballot still to be held."""
    paper: BallotPaper | None = None


@attrs.define
class Judgement:
    """How one councillor errs, and how their estimates have fared."""

    errors: list[float]
    """Hidden from the council: by work type, how far off they are, in standard deviations."""
    estimate: Estimate | None = None
    """Today's, which the next meeting marks. None if they were not in the room."""
    right: list[bool] = attrs.Factory(list)
    """Whether each of their last estimates was right, oldest first."""


@attrs.define
class OpenForecast:
    """A councillor's warning, from when it is made until it is dropped or has run its course."""

    record: Link
    councillor_id: str
    by: str
    work_type: WorkType
    starts: int
    """The tick at which they expect the shock."""
    load: float
    days: float
    asked_before: float
    """The work asked in a day when it was made, by the reports."""
    confirmed: bool = False


@attrs.define
class ForecastState:
    """The open forecasts, and how the last ones were settled: True for a hit."""

    open: list[OpenForecast] = attrs.Factory(list)
    outcomes: dict[str, list[bool]] = attrs.Factory(dict)
    """By councillor id, oldest first."""
    all_outcomes: list[bool] = attrs.Factory(list)
    made: int = 0

    def links(self, work: WorkType | None = None) -> list[Link]:
        """To the open forecasts for `work`, or to all."""
        return [each.record for each in self.open if work in (None, each.work_type)]


@attrs.define
class JudgementState:
    councillors: dict[str, Judgement] = attrs.Factory(dict)
    seats: dict[str, str] = attrs.Factory(dict)
    """For each name in the setting `seats`, the id of the councillor whom it first meant."""
    recent: dict[WorkType, list[PastDay]] = attrs.Factory(dict)
    last_given: dict[WorkType, int] = attrs.Factory(dict)
    """The tick of the last order that gave each work type workers."""
    last_taken: dict[WorkType, int] = attrs.Factory(dict)
    meeting: Meeting | None = None
    forecasts: ForecastState = attrs.Factory(ForecastState)

    def right_lately(self, councillor_id: str) -> list[bool]:
        """Whether each of their last estimates was right. Empty until one has been marked."""
        judgement = self.councillors.get(councillor_id)
        return judgement.right if judgement else []
