"""A colonist's day: finish what they were doing, pick the most urgent goal, start on it.

Nearly all of a run's time is spent here, so whatever is the same for every colonist is worked
out once an hour, in `refresh`. For the same reason it calls `floor`, which is quicker than `int`.
"""

from heapq import heapreplace
from math import floor
from random import Random

from sim.colony.episodes import (
    FAILURE,
    INCIDENT,
    OVERWORKED,
    QUEUE,
    STRAIN,
    WENT_WRONG,
    EpisodeVerb,
)
from sim.colony.people import Colonist, Facility, Goal
from sim.colony.settings import MAX_POPULATION, ColonySettings
from sim.colony.state import ColonyState
from sim.colony.wards import (
    COUNTER,
    EAST_CANTEEN,
    EAST_TAP,
    LOCKER,
    STAFFED_PLACES,
    WEST_CANTEEN,
    WEST_TAP,
)

NUMBER_BITS = MAX_POPULATION.bit_length()
"""An agenda entry is one integer, `tick << NUMBER_BITS | colonist`: cheaper than a tuple."""
_NUMBER_MASK = (1 << NUMBER_BITS) - 1

WORKING_TICKS_A_DAY = 78_000
TYPICAL_EFFICIENCY = 1.17
"""A founder's output at the default settings, so that backlog counts in founders' days."""
STINT_SPREAD = 0.3
LOCKDOWN_IDLE_TICKS = 10_000
INCIDENT_STRESS = 0.15
CONTENT_MORALE = 0.65
MORALE_RATE = 0.2
MEMORIES_KEPT = 4
BELIEF_FADE = 0.9
"""A night's fading of every belief, without which a shunned place would never be tried again."""

_DRINK, _EAT, _REST, _WORK, _IDLE = Goal
_VISITED, _WORKED = EpisodeVerb.VISITED.value, EpisodeVerb.WORKED.value


class Routine:
    def __init__(self, state: ColonyState, rng: Random) -> None:
        self.state = state
        self.chance = rng.random

    def refresh(self, settings: ColonySettings) -> None:
        """Work out what the settings and the colony's shortages mean for everyone."""
        needs, work, short = settings.needs, settings.work, settings.shortages
        water, food, comfort, suits, supplies, mapped = [
            1 - d.level for d in self.state.departments
        ]
        self.needs, self.work, self.shortages = needs, work, short
        self.tired_after = int(needs.rest_at * needs.waking_ticks)
        between_drinks = int((1 - needs.drink_at) * needs.thirst_ticks)
        between_meals = int(needs.meal_at * needs.hunger_ticks)
        # Rationing gives less at a time, and nobody may come back any sooner for more.
        self.drink_cut = int(short.ration_cut * water * between_drinks)
        self.meal_cut = int(short.ration_cut * food * between_meals)
        self.thirsty_after = between_drinks + self.drink_cut
        self.hungry_after = between_meals + self.meal_cut
        self.sleep_cut = int(short.poor_sleep * comfort * needs.waking_ticks)
        want = max(water, food)
        self.night_stress = short.discomfort_stress * comfort + short.want_stress * want
        self.best_morale = CONTENT_MORALE * (1 - short.want_morale * want)
        self.failure_chance = short.supply_failures * supplies
        self.incident_chance = (
            short.base_incidents + short.wear_incidents * suits + short.hazard_incidents * mapped
        )
        people = len(self.state.colonists)
        utilisation = settings.queues.utilisation * (
            people / max(people, settings.queues.built_for)
        )
        for ward in self.state.wards:
            for facility in ward:
                facility.service = floor(facility.visit_gap * utilisation * facility.staff.slowdown)
        self.patience = settings.queues.tolerance * utilisation
        self.stint_output = work.stint_ticks / WORKING_TICKS_A_DAY / TYPICAL_EFFICIENCY
        self.shortest_stint = work.stint_ticks * (1 - STINT_SPREAD / 2)
        self.stint_spread = work.stint_ticks * STINT_SPREAD

    def run_until(self, tick: int, locked: bool) -> None:
        """Let everyone whose activity ends by `tick` go on to their next."""
        agenda, colonists = self.state.agenda, self.state.colonists
        step = self._step_in_lockdown if locked else self._step
        bound = (tick + 1) << NUMBER_BITS
        while (entry := agenda[0]) < bound:
            number = entry & _NUMBER_MASK
            busy_until = step(colonists[number], entry >> NUMBER_BITS)
            heapreplace(agenda, busy_until << NUMBER_BITS | number)

    def _step(self, colonist: Colonist, now: int) -> int:
        done = colonist.goal
        if done is _EAT:
            colonist.fed_at = now - self.meal_cut
        elif done is _WORK:
            self._finish_stint(colonist, now)
        elif done is _DRINK:
            colonist.watered_at = now - self.drink_cut
        elif done is _REST:
            colonist.rested_at = now - self.sleep_cut

        if now - colonist.watered_at >= self.thirsty_after:
            colonist.goal = _DRINK
            beliefs = colonist.beliefs
            tap = EAST_TAP if beliefs[EAST_TAP] <= beliefs[WEST_TAP] else WEST_TAP
            return self._visit(colonist, colonist.ward[tap], now)
        if now - colonist.fed_at >= self.hungry_after:
            colonist.goal = _EAT
            beliefs = colonist.beliefs
            hall = EAST_CANTEEN if beliefs[EAST_CANTEEN] <= beliefs[WEST_CANTEEN] else WEST_CANTEEN
            return self._visit(colonist, colonist.ward[hall], now)
        if now - colonist.rested_at >= self.tired_after:
            return self._sleep(colonist, now)

        if colonist.crew is None or colonist.crew.department.quarantined:
            colonist.goal = _IDLE
        else:
            colonist.goal = _WORK
            stints = colonist.stints_today
            colonist.stints_today = stints + 1
            if stints < 2:  # a suit before the day's first stint, supplies before the second
                now = self._visit(colonist, colonist.ward[COUNTER if stints else LOCKER], now)
        return now + floor(self.shortest_stint + self.stint_spread * self.chance())

    def _step_in_lockdown(self, colonist: Colonist, now: int) -> int:
        """Whatever was under way comes to nothing. Only sleep goes on."""
        if colonist.goal is _REST:
            colonist.rested_at = now - self.sleep_cut
        if now - colonist.rested_at >= self.tired_after:
            return self._sleep(colonist, now)
        colonist.goal = _IDLE
        return now + int(LOCKDOWN_IDLE_TICKS * (0.5 + self.chance()))

    def _visit(self, colonist: Colonist, facility: Facility, now: int) -> int:
        """Join the queue, and return when the colonist will have been served."""
        turn = facility.free_at if facility.free_at > now else now
        facility.last_wait = wait = turn - now
        facility.free_at = served = turn + facility.service
        colonist.episodes.append((now, _VISITED, colonist.number, facility.place, wait))
        return served

    def _finish_stint(self, colonist: Colonist, now: int) -> None:
        crew = colonist.crew
        if crew is None or crew.department.quarantined:  # it was called off half-way
            return
        department, work, stress = crew.department, self.work, colonist.stress
        index, today = department.index, department.today
        today.episodes += 1

        tags = STRAIN if self.chance() < department.strain_chance else 0
        if now - colonist.rested_at >= self.needs.waking_ticks:
            tags |= OVERWORKED
        if tags:
            today.strain += 1
            colonist.stress = min(1.0, stress + work.strain_stress)

        if places := STAFFED_PLACES[index]:
            facility = colonist.ward[places[now % len(places)]]
            if facility.last_wait > facility.visit_gap * self.patience:
                tags |= QUEUE
                today.queue += 1

        stints = colonist.experience[index]
        colonist.experience[index] = stints + 1
        luck = self.chance() - self.incident_chance - self.shortages.stress_incidents * stress
        if luck >= self.failure_chance + crew.spoilage:
            department.backlog -= (
                self.stint_output
                * (1.0 - work.stress_penalty * stress)
                * (1.0 + work.morale_bonus * (colonist.morale - 0.5))
                * (1.0 + work.proficiency_bonus * stints / (stints + work.proficiency_stints))
            )
        elif luck >= 0.0:
            tags |= FAILURE
            today.incidents += 1
        else:
            tags |= INCIDENT
            today.incidents += 1
            colonist.stress = min(1.0, colonist.stress + INCIDENT_STRESS)

        trace = (now, _WORKED, colonist.number, index, tags)
        colonist.episodes.append(trace)
        crew.observed.append(trace)

    def _sleep(self, colonist: Colonist, now: int) -> int:
        needs = self.needs
        consolidate(colonist, needs.belief_rate)
        pressure = (now - colonist.rested_at) / needs.waking_ticks
        morning = now + floor(needs.sleep_ticks * (pressure if pressure < 1.0 else 1.0))

        stress = colonist.stress * (1.0 - needs.stress_relief) + self.night_stress
        if (
            morning - colonist.fed_at > needs.hunger_ticks
            or morning - colonist.watered_at > needs.thirst_ticks
        ):
            stress += self.shortages.crisis_stress
        colonist.stress = stress = stress if stress < 1.0 else 1.0
        colonist.morale += MORALE_RATE * (self.best_morale * (1.0 - stress) - colonist.morale)

        colonist.rested_at = morning
        colonist.goal = _REST
        colonist.stints_today = 0
        return morning


def consolidate(colonist: Colonist, rate: float) -> None:
    """Fold the day's episodes into beliefs about places, and keep the few that mattered."""
    a, b, c, d, e, f = colonist.beliefs
    fade = BELIEF_FADE
    beliefs = [a * fade, b * fade, c * fade, d * fade, e * fade, f * fade]
    for trace in colonist.episodes:
        verb = trace[1]
        if verb == _VISITED:
            place = trace[3]
            beliefs[place] += rate * (trace[4] - beliefs[place])
        elif verb != _WORKED or trace[4] & WENT_WRONG:
            colonist.memories.append(trace)
            del colonist.memories[:-MEMORIES_KEPT]
    colonist.beliefs = beliefs
    colonist.episodes.clear()
