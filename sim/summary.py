"""A run in one object: what `dosadi run --json` prints."""

import math
from collections.abc import Callable
from typing import NotRequired, TypedDict

from sim.colony.unmet import WorkMeter
from sim.core.clock import day_of
from sim.core.numbers import share
from sim.council.councillor import Councillor
from sim.events import SurgeBegan
from sim.models import MODELS, Model
from sim.world import World


class Staff(TypedDict):
    target: int
    actual: int
    strain: float
    """Yesterday's true share of strained work."""


class CouncillorSummary(TypedDict):
    id: str
    name: str
    specialization: str
    status: str
    performance: float
    happiness: float
    vote_weight: float
    aptitude: NotRequired[float]
    """From model 2 on. The council itself does not know it."""


class Summary(TypedDict):
    model: int
    seed: int
    tick: int
    day: int
    population: int
    lockdown: bool
    digest: str
    unmet_percent: float
    """Work that lapsed undone since tick 0, in percent of all the work asked for."""
    unmet_by_cause: NotRequired[dict[str, float]]
    """In points of `unmet_percent`. A run from a save that booked no causes lacks it."""
    totals: dict[str, int]
    events: dict[str, int]
    staffing: dict[str, Staff]
    councillors: list[CouncillorSummary]


def _surges(world: World) -> int:
    return world.store.counts.get(SurgeBegan.event_type, 0)


_TOTALS: dict[str, Callable[[World], int]] = {
    "reports": lambda world: world.colony.state.admin_log.next_seq,
    "reports_strain_high": lambda world: world.colony.state.admin_log.strain_high,
    "reports_queue_chronic": lambda world: world.colony.state.admin_log.queue_chronic,
    "votes": lambda world: world.council.state.votes_held,
    "votes_contested": lambda world: world.council.state.votes_contested,
    "workers_moved": lambda world: world.colony.state.workers_moved,
    "tasks": lambda world: world.council.state.tasks,
    "tasks_failed": lambda world: world.council.state.tasks_failed,
    "promotions": lambda world: world.colony.state.promotions,
    "fired": lambda world: world.council.state.fired,
    "quit": lambda world: world.council.state.quit,
    "spawned": lambda world: world.council.state.spawned,
    "work_episodes": lambda world: world.colony.totals().episodes,
    "strain_episodes": lambda world: world.colony.totals().strain,
    "queue_episodes": lambda world: world.colony.totals().queue,
    "incidents": lambda world: world.colony.totals().incidents,
}
_TOTALS_OF_SOME_MODELS: dict[str, Callable[[World], int]] = {
    "votes_swung": lambda world: world.council.state.votes_swung,
    "forecasts": lambda world: world.office.state.judgement.forecasts.made,
    "audits": lambda world: world.office.state.oversight.audits,
    "dismissed": lambda world: world.office.state.oversight.dismissed,
    "dismissed_liars": lambda world: world.office.state.oversight.dismissed_liars,
    "surges": _surges,
    "surges_harmless": lambda world: _surges(world) - world.office.state.oversight.surges_harmful,
    "inspections": lambda world: world.office.state.oversight.inspections_made,
}


def total_names(model: int) -> list[str]:
    return [*_TOTALS, *MODELS[model].totals]


def totals_of(world: World) -> dict[str, int]:
    """Counted from tick 0."""
    readers = _TOTALS | _TOTALS_OF_SOME_MODELS
    return {name: readers[name](world) for name in total_names(world.settings.model)}


def summarise(world: World, digest: str) -> Summary:
    meter = world.colony.state.meter
    summary = Summary(
        model=world.settings.model,
        seed=world.seed,
        tick=world.tick,
        day=day_of(world.tick),
        population=len(world.colony.state.colonists),
        lockdown=world.lockdown,
        digest=digest,
        unmet_percent=round(100 * meter.total.unmet, 4),
        unmet_by_cause=unmet_by_cause(meter),
        totals=totals_of(world),
        events=dict(sorted(world.store.counts.items())),
        staffing={
            work.value: Staff(
                target=world.office.target(work),
                actual=department.staff,
                strain=round(world.office.true_strain(work), 4),
            )
            for work, department in world.colony.departments.items()
        },
        councillors=[_councillor(each, world.model) for each in world.council.councillors],
    )
    if meter.booked_from:
        del summary["unmet_by_cause"]
    return summary


def unmet_by_cause(meter: WorkMeter) -> dict[str, float]:
    """The largest part takes up the rounding, so that the parts add up to `unmet_percent`."""
    total, causes = meter.total, meter.by_cause().items()
    parts = {cause.value: round(100 * share(lapsed, total.asked), 4) for cause, lapsed in causes}
    largest, gap = max(parts, key=parts.__getitem__), 100 * total.unmet - math.fsum(parts.values())
    return parts | {largest: round(parts[largest] + gap, 4) + 0.0}


def _councillor(councillor: Councillor, model: Model) -> CouncillorSummary:
    summary = CouncillorSummary(
        id=councillor.id,
        name=councillor.name,
        specialization=councillor.specialization,
        status=councillor.status.value,
        performance=councillor.performance.overall,
        happiness=councillor.happiness,
        vote_weight=councillor.vote_weight,
    )
    if model.estimates:
        summary["aptitude"] = councillor.aptitude
    return summary
