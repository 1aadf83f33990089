"""The colony at tick 0: already staffed, practised, and spread over three shifts."""

import math
from random import Random

from sim.colony.crews import regroup
from sim.colony.people import Colonist, Department, Facility
from sim.colony.routine import CONTENT_MORALE, NUMBER_BITS
from sim.colony.settings import ColonySettings
from sim.colony.state import ColonyState
from sim.colony.wards import PLACES, build_wards
from sim.colony.work_types import WORK_TYPES
from sim.core.clock import TICKS_PER_DAY, ticks

FOUNDERS_STINTS = (300, 1200)
LONG_AGO = -ticks(365)


def found_colony(settings: ColonySettings, rng: Random) -> ColonyState:
    staffing = founding_staff(settings)
    departments = [
        Department(work, index, staffing[index]) for index, work in enumerate(WORK_TYPES)
    ]
    wards = build_wards(settings.population, departments)
    state = ColonyState(departments=departments, wards=wards)
    for number in range(settings.population):
        colonist, free_at = _founder(number, wards[number % len(wards)], settings, rng)
        state.colonists.append(colonist)
        state.agenda.append(free_at << NUMBER_BITS | number)
    state.agenda.sort()

    state.reserve = list(state.colonists)
    for department in departments:
        hired, state.reserve = (
            state.reserve[: department.founding],
            state.reserve[department.founding :],
        )
        for colonist in hired:
            colonist.experience[department.index] = rng.randint(*FOUNDERS_STINTS)
        for crew in regroup(department, hired, LONG_AGO, settings):
            crew.supervisor.episodes.clear()
    return state


def founding_staff(settings: ColonySettings) -> list[int]:
    """One supervisor for each work type, then each worker to where the shares lack one most."""
    workers = settings.population - round(settings.population * settings.reserve)
    shares = [getattr(settings.shares, work.value) for work in WORK_TYPES]
    due = [workers * share / math.fsum(shares) for share in shares]
    staff = [max(1, int(count)) for count in due]
    while gap := workers - sum(staff):
        step = 1 if gap > 0 else -1
        movable = [index for index, count in enumerate(staff) if count + step > 0]
        staff[max(movable, key=lambda index: step * (due[index] - staff[index]))] += step
    return staff


def _founder(
    number: int, ward: list[Facility], settings: ColonySettings, rng: Random
) -> tuple[Colonist, int]:
    """Somewhere in an ordinary day, and the tick at which they next decide what to do."""
    needs = settings.needs
    free_at = rng.randrange(settings.work.stint_ticks // 4)
    woke_at = rng.randrange(TICKS_PER_DAY) - int(needs.rest_at * needs.waking_ticks)
    free_at = max(free_at, woke_at)
    colonist = Colonist(
        number,
        ward,
        fed_at=free_at - rng.randrange(int(1.3 * needs.meal_at * needs.hunger_ticks)),
        watered_at=free_at - rng.randrange(int(1.3 * (1 - needs.drink_at) * needs.thirst_ticks)),
        rested_at=woke_at,
        stress=rng.uniform(0, 0.05),
        morale=CONTENT_MORALE + rng.uniform(-0.1, 0.05),
        experience=[0] * len(WORK_TYPES),
        beliefs=[rng.random() for _ in PLACES],
        stints_today=max(0, -woke_at // settings.work.stint_ticks),
    )
    return colonist, free_at
