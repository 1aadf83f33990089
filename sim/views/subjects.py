"""A frozen view of each subject: a work type, a crew, a colonist, a councillor, a task.

A field that is not listed here cannot reach a screen without `v`.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import attrs

from sim.colony import needs
from sim.colony.colony import Colony
from sim.colony.people import Colonist, Crew, Goal
from sim.colony.readings import Reading
from sim.colony.wards import PLACES
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.records import Link
from sim.council.competition import LeaderboardEntry
from sim.council.council import CouncilStatus
from sim.council.councillor import Councillor, CouncillorStatus, FormalWarning
from sim.council.records import HappinessChange
from sim.council.weights import WeightFactors
from sim.governance.judgement.forecasts import beat_of
from sim.governance.judgement.seats import source_of
from sim.governance.office import Office
from sim.governance.state import Choice, Task

V = TypeVar("V", bound=attrs.AttrsInstance)


def _copy(view: type[V], owner: object, **given: Any) -> V:
    """A view whose fields, but for those `given`, are the attributes of `owner` by those names."""
    names = (field.name for field in attrs.fields(view) if field.name not in given)
    return view(**{name: getattr(owner, name) for name in names}, **given)


@attrs.frozen
class TaskView:
    """An open order, inspection or audit."""

    id: str
    record: Link
    title: str
    choice: Choice
    work_type: WorkType
    wanted: int
    found: int
    councillor_id: str
    under_way: bool
    held: bool
    rounds: int
    """The highest of the next three: its tries, rethinks and levels handed down."""
    loops: int
    reflections: int
    depth: int
    runaway: str | None
    """How it runs away. Under the veil, nobody knows that or its cost until it is over."""
    tied_up: int
    work_lost: float

    @classmethod
    def of(cls, task: Task, *, veiled: bool) -> "TaskView":
        if veiled and task.runaway:
            return _copy(cls, task, runaway=None, tied_up=0, work_lost=0.0)
        return _copy(cls, task)


@attrs.frozen
class WorkView:
    """A work type."""

    work_type: WorkType
    staff: int
    founding: int
    target: int
    pinned: int | None
    level: float
    unmet_yesterday: float
    reading: Reading | None
    """None if no report is recent enough."""
    quarantined: bool
    stopped: bool
    stranded: bool
    orders: tuple[TaskView, ...]

    @classmethod
    def of(
        cls, office: Office, work: WorkType, reading: Reading | None, orders: list[TaskView]
    ) -> "WorkView":
        state = office.state.work[work]
        return _copy(
            cls,
            office.colony.departments[work],
            target=office.target(work),
            pinned=state.pinned,
            unmet_yesterday=office.colony.state.meter.yesterday[work].unmet,
            reading=reading,
            stopped=office.is_stopped(work),
            stranded=state.stranded,
            orders=tuple([order for order in orders if order.work_type is work]),
        )


@attrs.frozen
class CrewView:
    """A crew. `RunView.members_of` gives its people."""

    id: str
    label: str
    work_type: WorkType
    supervisor_id: str
    supervisor_name: str
    in_post_since: int

    @classmethod
    def of(cls, colony: Colony, crew: Crew) -> "CrewView":
        work, leader = crew.department.work_type, crew.supervisor
        return cls(crew.id, crew.label, work, leader.id, colony.name(leader), crew.in_post_since)


@attrs.frozen
class ColonistView:
    """A colonist. `RunView.episodes_of` gives what they remember."""

    id: str
    name: str
    crew: CrewView | None
    tier: int
    """2 for a supervisor, else 1."""
    dismissed: bool
    goal: Goal
    hunger: float
    hydration: float
    sleep_pressure: float
    stress: float
    morale: float
    proficiency: Mapping[WorkType, float]
    beliefs: Mapping[str, float]
    """The wait that they expect at each place, in ticks."""

    @classmethod
    def of(cls, colony: Colony, person: Colonist, tick: int) -> "ColonistView":
        rates, work = colony.settings.needs, colony.settings.work
        return _copy(
            cls,
            person,
            name=colony.name(person),
            crew=CrewView.of(colony, person.crew) if person.crew else None,
            hunger=needs.hunger(person, tick, rates),
            hydration=needs.hydration(person, tick, rates),
            sleep_pressure=needs.sleep_pressure(person, tick, rates),
            proficiency={w: needs.proficiency(person, at, work) for at, w in enumerate(WORK_TYPES)},
            beliefs=dict(zip(PLACES, person.beliefs, strict=True)),
        )


@attrs.frozen
class CouncillorView:
    """A sitting councillor."""

    id: str
    name: str
    specialization: str
    chamber: str
    status: CouncillorStatus
    senior: bool
    suspended: bool
    available: bool
    away_days: int
    on_probation: bool
    probation_days: int | None
    probation_tasks: int
    light_vote: bool
    warning: FormalWarning | None
    happiness: float
    burnt_out: bool
    ledger: tuple[HappinessChange, ...]
    performance: float
    band: str
    scores: tuple[tuple[str, float, float], ...]
    """Each part of their performance, with its score and its weight."""
    trend: tuple[float, ...]
    task_count: int
    success_count: int
    wins: int
    losses: int
    weight: WeightFactors
    weight_in_field: WeightFactors
    source: str
    """The policy in their seat. Empty for a built-in councillor."""
    right_lately: tuple[bool, ...]
    beat: tuple[WorkType, ...]
    """The work types in which they look for the signs of a shock."""
    forecasts: tuple[bool, ...]
    """Whether each of their last warnings came true."""

    @classmethod
    def of(cls, office: Office, member: Councillor) -> "CouncillorView":
        scores, weights = member.performance, member.performance.metrics
        return _copy(
            cls,
            member,
            ledger=tuple(member.ledger),
            performance=scores.overall,
            scores=(
                ("Quality", scores.quality_score, weights.quality.weight),
                ("Speed", scores.speed_score, weights.speed.weight),
                ("Feedback", scores.feedback_score, weights.feedback.weight),
                ("Success", scores.success_rate, weights.success_rate.weight),
            ),
            trend=tuple(member.trend),
            wins=member.standing.wins,
            losses=member.standing.losses,
            weight=member.weight_factors(),
            weight_in_field=member.weight_factors(member.specialization),
            source=source_of(office, member),
            right_lately=tuple(office.state.judgement.right_lately(member.id)),
            beat=tuple(beat_of(member)),
            forecasts=tuple(office.state.judgement.forecasts.outcomes.get(member.id, ())),
        )


@attrs.frozen
class CouncilView:
    """The council as a whole, with its counts since tick 0."""

    status: CouncilStatus
    competitive: bool
    leaderboard: tuple[LeaderboardEntry, ...]
    rounds: int
    votes_held: int
    votes_swung: int
    fired: int
    quit: int
    audits: int
    dismissed: int

    @classmethod
    def of(cls, office: Office, raised_alerts: Iterable[str]) -> "CouncilView":
        council, oversight = office.council, office.state.oversight
        return _copy(
            cls,
            council.state,
            status=council.get_status() | {"alerts": list(raised_alerts)},
            competitive=council.competitive,
            leaderboard=tuple(council.get_leaderboard()),
            audits=oversight.audits,
            dismissed=oversight.dismissed,
        )
