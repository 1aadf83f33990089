"""The colony at tick 0: already staffed, practised, and spread over three shifts."""

import math
from random import Random

from sim.colony.crews import regroup
from sim.colony.people import Colonist, Department, Facility, Goal
from sim.colony.routine import CONTENT_MORALE, NUMBER_BITS
from sim.colony.settings import ColonySettings
from sim.colony.state import ColonyState
from sim.colony.wards import PLACES, build_wards
from sim.colony.work_types import WORK_TYPES
from sim.core.clock import ticks

BASIC_TRAINING = (40, 200)
"""Work episodes that every founder has had in every work type."""
FOUNDERS_STINTS = (300, 1200)
"""Work episodes that every founder has had in their own work type."""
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
    """Asleep, or part-way through a stint; and the tick at which that ends."""
    needs, stint = settings.needs, settings.work.stint_ticks
    stints = math.ceil(needs.rest_at * needs.waking_ticks / stint)
    night = int(needs.sleep_ticks * min(1.0, stints * stint / needs.waking_ticks))
    woke_at = rng.randrange(1 - stints * stint, night)
    begun = max(0, -woke_at // stint + 1)
    free_at = woke_at + begun * stint
    busy = stint if begun else night
    colonist = Colonist(
        number,
        ward,
        fed_at=free_at - busy,
        watered_at=free_at - (busy if begun % 2 else busy + stint // 2),
        rested_at=woke_at,
        stress=rng.uniform(0, 0.05),
        morale=CONTENT_MORALE + rng.uniform(-0.1, 0.05),
        experience=[rng.randint(*BASIC_TRAINING) for _ in WORK_TYPES],
        beliefs=[rng.random() for _ in PLACES],
        goal=Goal.WORK if begun else Goal.REST,
        stints_today=begun,
    )
    return colonist, free_at
