"""The rows of `councillors.csv`. They are read off the world, which keeps no record of them."""

from typing import NamedTuple

from sim.core.clock import day_of
from sim.core.numbers import mean
from sim.governance.judgement.seats import source_of
from sim.world import World

_DECIMALS = 4


class CouncillorDay(NamedTuple):
    """One councillor, at the end of a day."""

    day: int
    tick: int
    id: str
    name: str
    specialization: str
    status: str
    source: str
    """The policy in their seat, if any."""
    performance: float
    happiness: float
    vote_weight: float
    aptitude: float
    right_lately: float | None
    """The share of their last estimates that were right. None until one has been marked."""
    tasks: int
    votes_won: int
    votes_lost: int


def councillor_days(world: World) -> list[CouncillorDay]:
    rows = []
    for member in world.council.councillors:
        right = world.office.state.judgement.right_lately(member.id)
        row = CouncillorDay(
            day=day_of(world.tick),
            tick=world.tick,
            id=member.id,
            name=member.name,
            specialization=member.specialization,
            status=member.status.value,
            source=source_of(world.office, member),
            performance=round(member.performance.overall, _DECIMALS),
            happiness=round(member.happiness, _DECIMALS),
            vote_weight=round(member.vote_weight, _DECIMALS),
            aptitude=round(member.aptitude, _DECIMALS),
            right_lately=round(mean(right), _DECIMALS) if right else None,
            tasks=member.task_count,
            votes_won=member.standing.wins,
            votes_lost=member.standing.losses,
        )
        rows.append(row)
    return rows
