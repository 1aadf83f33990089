"""A colonist's needs and skill at a given tick. Reading them changes nothing."""

from sim.colony.people import Colonist
from sim.colony.settings import NeedSettings, WorkSettings
from sim.core.numbers import clamp

MAX_HUNGER = 2.0


def hunger(colonist: Colonist, tick: int, needs: NeedSettings) -> float:
    return clamp((tick - colonist.fed_at) / needs.hunger_ticks, 0, MAX_HUNGER)


def hydration(colonist: Colonist, tick: int, needs: NeedSettings) -> float:
    return clamp(1 - (tick - colonist.watered_at) / needs.thirst_ticks)


def sleep_pressure(colonist: Colonist, tick: int, needs: NeedSettings) -> float:
    # A sleeper's `rested_at` lies ahead, and their pressure falls as it comes closer.
    awake = tick - colonist.rested_at
    return clamp(awake / needs.waking_ticks if awake >= 0 else -awake / needs.sleep_ticks)


def proficiency(colonist: Colonist, work_index: int, work: WorkSettings) -> float:
    stints = colonist.experience[work_index]
    return stints / (stints + work.proficiency_stints)
