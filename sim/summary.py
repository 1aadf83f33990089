"""A run in one object: what `dosadi run --json` prints."""

from typing import TypedDict

from sim.core.clock import day_of
from sim.world import World


class Staff(TypedDict):
    target: int
    actual: int


class CouncillorSummary(TypedDict):
    id: str
    name: str
    specialization: str
    status: str
    performance: float
    happiness: float
    vote_weight: float


class Summary(TypedDict):
    seed: int
    tick: int
    day: int
    population: int
    lockdown: bool
    digest: str
    totals: dict[str, int]
    events: dict[str, int]
    staffing: dict[str, Staff]
    councillors: list[CouncillorSummary]


def totals_of(world: World) -> dict[str, int]:
    """Counted from tick 0."""
    colony, council, work = world.colony.state, world.council.state, world.colony.totals()
    return {
        "reports": colony.admin_log.next_seq,
        "reports_strain_high": colony.admin_log.strain_high,
        "reports_queue_chronic": colony.admin_log.queue_chronic,
        "votes": council.votes_held,
        "votes_contested": council.votes_contested,
        "workers_moved": colony.workers_moved,
        "tasks": council.tasks,
        "tasks_failed": council.tasks_failed,
        "promotions": colony.promotions,
        "fired": council.fired,
        "quit": council.quit,
        "spawned": council.spawned,
        "work_episodes": work.episodes,
        "strain_episodes": work.strain,
        "queue_episodes": work.queue,
        "incidents": work.incidents,
    }


def summarise(world: World, digest: str) -> Summary:
    return Summary(
        seed=world.seed,
        tick=world.tick,
        day=day_of(world.tick),
        population=len(world.colony.state.colonists),
        lockdown=world.lockdown,
        digest=digest,
        totals=totals_of(world),
        events=dict(sorted(world.store.counts.items())),
        staffing={
            work.value: Staff(target=world.office.target(work), actual=department.staff)
            for work, department in world.colony.departments.items()
        },
        councillors=[
            CouncillorSummary(
                id=c.id,
                name=c.name,
                specialization=c.specialization,
                status=c.status.value,
                performance=c.performance.overall,
                happiness=c.happiness,
                vote_weight=c.vote_weight,
            )
            for c in world.council.councillors
        ],
    )
