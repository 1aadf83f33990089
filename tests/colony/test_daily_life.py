import statistics

import pytest

from sim.colony import needs
from sim.colony.episodes import INCIDENT, EpisodeVerb
from sim.colony.names import name_of
from sim.colony.people import Goal
from sim.colony.routine import NUMBER_BITS, consolidate
from sim.colony.wards import EAST_CANTEEN, WEST_CANTEEN
from sim.colony.work_types import WORK_NAMES, WorkType
from sim.commands import Pin, Shock
from tests.runs import DAY, calm


def freed(sim, **since):
    """Colonist 0 with only the given needs unmet, choosing a goal at the next tick."""
    state, tick = sim.world.colony.state, sim.tick
    colonist = state.colonists[0]
    colonist.goal = Goal.IDLE
    for need in ("fed_at", "watered_at", "rested_at"):
        setattr(colonist, need, tick + 1 - since.get(need, 0))
    others = [entry for entry in state.agenda if entry % (1 << NUMBER_BITS)]
    state.agenda[:] = sorted([*others, (tick + 1) << NUMBER_BITS])
    sim.advance(ticks=1)
    return colonist


@pytest.mark.parametrize(
    ("since", "goal"),
    [
        ({"watered_at": 32_000, "fed_at": 90_000, "rested_at": 90_000}, Goal.DRINK),
        ({"watered_at": 31_999, "fed_at": 20_000, "rested_at": 90_000}, Goal.EAT),
        ({"fed_at": 19_999, "rested_at": 70_000}, Goal.REST),
        ({"rested_at": 69_999}, Goal.WORK),
    ],
)
def test_goals_go_by_priority(since, goal):
    assert freed(calm(), **since).goal is goal


def test_needs_grow_with_time_up_to_their_limits():
    sim = calm()
    colonist, rates = sim.world.colony.state.colonists[0], sim.settings.colony.needs
    colonist.fed_at = colonist.watered_at = colonist.rested_at = 0
    readers = needs.hunger, needs.hydration, needs.sleep_pressure
    assert [read(colonist, 20_000, rates) for read in readers] == [0.4, 0.75, 0.2]
    assert [read(colonist, 9 * DAY, rates) for read in readers] == [2, 0, 1]


def test_a_worker_lives_about_three_work_episodes_a_day():
    sim = calm(240)
    sim.advance(4)
    assert sim.summary()["totals"]["work_episodes"] / 226 / 4 == pytest.approx(3, abs=0.15)


def test_a_queue_is_first_come_first_served():
    sim = calm()
    colonist = sim.world.colony.state.colonists[0]
    for canteen in (EAST_CANTEEN, WEST_CANTEEN):
        colonist.ward[canteen].free_at = 4_001
    freed(sim, fed_at=30_000)
    assert sim.world.colony.episodes_of(colonist)[-1].details == {"wait_ticks": 4_000}
    sim.advance(ticks=4_000)
    assert colonist.goal is Goal.EAT


def test_sleep_turns_waits_into_beliefs_and_keeps_only_what_mattered():
    colonist = calm().world.colony.state.colonists[0]
    colonist.beliefs = [100.0] * 6
    accident = (7, EpisodeVerb.WORKED, 0, 0, INCIDENT)
    colonist.episodes = [
        (5, EpisodeVerb.VISITED, 0, EAST_CANTEEN, 1090),
        (6, EpisodeVerb.WORKED, 0, 0, 0),
        accident,
    ]
    consolidate(colonist, rate=0.5)
    assert colonist.beliefs == pytest.approx([90, 90, 590, 90, 90, 90])
    assert (colonist.episodes, colonist.memories) == ([], [accident])


@pytest.mark.parametrize(
    ("slow", "chosen"), [(EAST_CANTEEN, "west canteen"), (WEST_CANTEEN, "east canteen")]
)
def test_a_canteen_believed_slow_is_avoided(slow, chosen):
    sim = calm()
    sim.world.colony.state.colonists[0].beliefs[slow] = 5_000
    assert sim.world.colony.episodes_of(freed(sim, fed_at=30_000))[-1].location_id == chosen


@pytest.fixture(scope="module")
def short_of():
    """Means over the last days of a colony in which one work type, or none, is far behind."""
    means = {}
    for work in (None, *WORK_NAMES):
        sim = calm(144, council__enabled=False)
        if work:
            sim.apply(Shock(work, 2.5, 30))
        sim.advance(16)
        days = [day.values for day in sim.history.days[-6:]]
        means[work] = {key: statistics.mean(day[key] for day in days) for key in days[0]}
        people, rates = sim.world.colony.state.colonists, sim.settings.colony.needs
        means[work]["thirst"] = 1 - statistics.mean(
            needs.hydration(c, sim.tick, rates) for c in people
        )
        means[work]["hunger"] = statistics.mean(needs.hunger(c, sim.tick, rates) for c in people)
    return means


@pytest.mark.parametrize(
    ("work", "figure", "factor"),
    [
        ("water_handling", "queue_water_handling", 3),
        ("water_handling", "thirst", 1.1),
        ("food_processing", "queue_food_processing", 3),
        ("food_processing", "hunger", 1.05),
        ("env_control", "stress", 3),
        ("suit_inspection", "queue_suit_inspection", 3),
        ("suit_inspection", "incidents", 3),
        ("inventory_stores", "incidents", 3),
        ("scout_interior", "incidents", 3),
    ],
)
def test_each_shortage_has_its_own_effects(short_of, work, figure, factor):
    assert short_of[work][figure] > factor * short_of[None][figure]
    assert short_of[work][WorkType(work).gauge] < 0.3 < 0.9 < short_of[None][WorkType(work).gauge]
    assert short_of[work][f"strain_{work}"] > 0.6 > 0.1 > short_of[None][f"strain_{work}"]


def test_a_quarter_of_an_unworked_backlog_lapses_each_day():
    sim = calm()
    sim.apply("lockdown")
    sim.apply(Shock("water_handling", 0, 5))
    water = sim.world.colony.departments["water_handling"]
    water.backlog = 100.0
    sim.advance(1)
    assert water.backlog == pytest.approx(75)


def test_the_fittest_worker_is_promoted_and_steps_down_with_the_crew():
    sim = calm()
    colony = sim.world.colony
    water = colony.departments["water_handling"]
    best = water.crews[0].members[-1]
    best.experience[0], best.morale = 50_000, 1.0
    sim.apply(Pin("water_handling", 13))
    assert [len(crew.members) for crew in water.crews] == [7, 6]
    assert (water.crews[1].supervisor, best.tier, colony.state.promotions) == (best, 2, 1)
    sim.apply(Pin("water_handling", 12))
    assert (len(water.crews), best.tier) == (1, 1)


def test_founding_staff_follows_the_labour_shares():
    colony = calm(1000).world.colony
    assert len(colony.state.reserve) == 60
    due = [940 * share for share in (0.20, 0.24, 0.16, 0.14, 0.14, 0.12)]
    assert [d.staff for d in colony.departments.values()] == pytest.approx(due, abs=1)


def test_the_largest_colony_has_no_two_names_alike():
    assert len({name_of(number, 7) for number in range(100_000)}) == 100_000
