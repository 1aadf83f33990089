"""Colonists, the crews they work in, and the department of each work type."""

from __future__ import annotations

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import attrs

from sim.colony.work_types import WorkType

Trace = tuple[int, ...]
"""An episode as it is kept: `(tick, verb, actor, where, *values)`. `episodes.py` spells it out."""


def crew_id(work_type: str, number: int) -> str:
    return f"crew:{work_type}:{number}"


@lru_cache(maxsize=4096)
def work_of(crew_id: str) -> WorkType:
    return WorkType(crew_id.split(":")[1])


@lru_cache(maxsize=4096)
def crew_label(crew_id: str) -> str:
    """Such as `Water 2`, also for a crew that is no more."""
    return f"{work_of(crew_id).label} {crew_id.rpartition(':')[2]}"


class Workload(NamedTuple):
    """A crew's share of its department's work, in days of one typical founder's work."""

    asked: float
    """In a day."""
    undone: float


class Goal(IntEnum):
    """What a colonist is doing, most urgent first. A report is written in between."""

    DRINK = 0
    EAT = 1
    REST = 2
    WORK = 3
    IDLE = 4


@attrs.define(eq=False)
class Facility:
    """One server and its first-come, first-served queue."""

    place: int
    """Its index in its ward."""
    staff: Department = attrs.field(repr=False)
    visit_gap: float
    """Ticks between visits at normal use. Service time is a share of this."""
    free_at: int = 0
    last_wait: int = 0
    service: int = 0
    """Ticks to serve one visitor, in this hour."""


@attrs.define(eq=False)
class Colonist:
    number: int
    ward: list[Facility] = attrs.field(repr=False)
    # Needs are kept as the tick at which each would have been fully met, so reading one is pure.
    fed_at: int
    watered_at: int
    rested_at: int
    stress: float
    morale: float
    experience: list[int]
    """Work episodes lived, by work type."""
    beliefs: list[float]
    """The wait expected at each place of the ward, in ticks."""
    goal: Goal = Goal.IDLE
    stints_today: int = 0
    last_report_tick: int = 0
    episodes: list[Trace] = attrs.Factory(list)
    """Since the last sleep."""
    memories: list[Trace] = attrs.Factory(list)
    """The few that were important enough to outlast it."""
    crew: Crew | None = attrs.field(default=None, repr=False)
    has_lied: bool = False
    """Hidden from the council: whether they have ever filed a false report."""
    dismissed: bool = False
    """Once dismissed as a supervisor, they are the last choice to lead a crew."""

    @property
    def id(self) -> str:
        return f"colonist:{self.number}"

    @property
    def tier(self) -> int:
        return 2 if self.crew and self.crew.supervisor is self else 1


@attrs.define(eq=False)
class Crew:
    number: int
    """Counts from 1 within its department."""
    department: Department = attrs.field(repr=False)
    members: list[Colonist]
    """The supervisor comes first."""
    in_post_since: int
    report_goal_since: int | None = None
    """When the goal to write a report arose, while that goal is pending."""
    observed: list[Trace] = attrs.Factory(list)
    """The work episodes that the supervisor lived or saw, and has not yet reported."""
    demand_seen: float = 0.0
    """The work asked of the whole department in the `hours_seen` since the last report."""
    hours_seen: int = 0
    true_workload: Workload = Workload(0.0, 0.0)
    """Hidden from the council: what the last report should have said."""
    spoilage: float = 0.0
    """Hidden from the council: the chance that model 2's bad instruction ruins a stint."""
    audited_at: int = 0
    """The tick at which its last audit began."""

    @property
    def supervisor(self) -> Colonist:
        return self.members[0]

    @property
    def id(self) -> str:
        return crew_id(self.department.work_type, self.number)

    @property
    def label(self) -> str:
        return f"{self.department.work_type.label} {self.number}"


@attrs.define
class Tally:
    """Counts of work episodes, in all and by tag."""

    episodes: int = 0
    strain: int = 0
    queue: int = 0
    incidents: int = 0


@attrs.define(eq=False)
class Department:
    """All the crews of one work type, and the work that waits for them."""

    work_type: WorkType
    index: int
    founding: int
    staff: int = 0
    crews: list[Crew] = attrs.Factory(list)
    backlog: float = 0.0
    """In days of one typical founder's work."""
    demand_today: float = 1.0
    """Today's noise on demand."""
    # The next four follow backlog and shocks, hour by hour.
    load: float = 1.0
    level: float = 1.0
    """The gauge: 1 when the work is kept up, towards 0 as it falls behind."""
    strain_chance: float = 0.0
    slowdown: float = 1.0
    today: Tally = attrs.Factory(Tally)
    yesterday: Tally = attrs.Factory(Tally)
    earlier: Tally = attrs.Factory(Tally)
    """All days before today."""
    quarantined: bool = False
