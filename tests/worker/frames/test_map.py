"""The map, the forecasts and the overseer's line, from real runs."""

import pytest

from dosadi_tui.protocol.map import CrewAddress, GetMap
from dosadi_tui.protocol.watching import GetPage, Reveal
from dosadi_tui.text.spans import plain
from sim.colony.people import Goal
from sim.events import ForecastMade, ForecastSettled
from tests.worker.support import ask, frame_of

HOUR = 1 / 24
WORKING, QUEUING, RESTING, STOPPED = range(4)


def map_of(client, width=118, selected=(0, 1)):
    return ask(client, GetMap(width, CrewAddress(*selected)))


def doing(district, what):
    return sum(tower.people[what] for tower in district.towers)


def run_until(client, holds, days=40):
    for _ in range(24 * days):
        if holds():
            return
        client.sim.advance(HOUR)
    pytest.fail("It never came to that.")


@pytest.mark.parametrize(("population", "width"), [(24, 118), (240, 78), (240, 30), (3000, 118)])
def test_every_worker_and_crew_is_in_one_tower(open_client, population, width):
    client = open_client(population=population, days=0.2)
    colony, state = map_of(client, width), client.sim.world.colony.state
    for district, department in zip(colony.districts, state.departments, strict=True):
        numbers = [n for tower in district.towers for n in range(tower.first, tower.last + 1)]
        assert numbers == [crew.number for crew in department.crews]
        assert sum(sum(tower.people) for tower in district.towers) == department.staff
        assert all(min(tower.people) >= 0 for tower in district.towers)
    assert sum(3 * len(district.towers) + 1 for district in colony.districts) <= width
    assert (colony.per_tower == 1) == (population <= 240 and width >= 78)


def test_in_a_lockdown_all_but_the_sleepers_stop_at_once(open_client):
    client = open_client(population=96, days=1)
    assert all(doing(each, WORKING) and not doing(each, STOPPED) for each in map_of(client)[0])
    client.sim.apply("lockdown")
    people = [each for each in client.sim.world.colony.state.colonists if each.crew]
    districts = map_of(client).districts
    assert sum(doing(d, STOPPED) for d in districts) == sum(p.goal != Goal.REST for p in people)
    assert not any(doing(d, WORKING) or doing(d, QUEUING) or any(d.queue) for d in districts)


def test_a_quarantine_counts_down_and_then_stops_its_own_district(open_client):
    client = open_client(population=96, days=1, **{"contagion.quarantine_delay_hours": 3})
    client.sim.apply("quarantine", work_type="Food", hours=10)
    food = map_of(client).districts[1]
    assert (food.quarantine_in, food.lifts_in, doing(food, STOPPED)) == (3, 10, 0)
    assert "Food is about to be quarantined" in plain(frame_of(client).headline)
    client.sim.advance(4 * HOUR)
    water, food, *_ = map_of(client).districts
    assert (food.quarantine_in, food.lifts_in, doing(food, WORKING)) == (0, 6, 0)
    assert doing(food, STOPPED)
    assert (water.quarantine_in, doing(water, STOPPED)) == (None, 0)


def test_the_queue_grows_where_the_work_falls_behind(open_client):
    def waiting(load):
        client = open_client(population=96, policy="none", **{"shocks.enabled": False})
        client.sim.apply("shock", work_type="Water", load=load, days=9)
        client.sim.advance(4)
        total = 0
        for _ in range(24):
            client.sim.advance(HOUR)
            total += map_of(client).districts[0].queue[1]
        return total, map_of(client).districts[0].towers[0].trouble

    (calm, calm_trouble), (behind, trouble) = waiting(1), waiting(3)
    assert behind > 3 * calm + 10
    assert trouble
    assert not calm_trouble


def test_moved_workers_are_shown_on_their_way_for_some_hours(open_client):
    client = open_client(population=240, policy="none")
    before = map_of(client).districts[1].staff
    client.sim.apply("pin", work_type="Food", target=before + 5)
    assert map_of(client).moves == ((None, 1, 5, 0),)
    client.sim.advance(9 * HOUR)
    assert map_of(client).moves == ((None, 1, 5, 0.5),)
    client.sim.advance(9 * HOUR)
    assert map_of(client).moves == ()


def test_handoffs_and_findings_are_those_of_the_situation(open_client):
    client = open_client(population=240, days=1)
    client.sim.apply("contagion", work_type="Food", wide=True)
    run_until(client, lambda: len(client.sim.situation().handoffs) > 4)
    handoffs, colony = client.sim.situation().handoffs, map_of(client)

    def label(crew):
        return f"{colony.districts[crew.district].label} {crew.number}"

    drawn = {(label(arc.giver), label(arc.taker)) for arc in colony.handoffs}
    assert drawn == {(each.crew, each.to_crew) for each in handoffs}
    left = frame_of(client).checks_left
    client.sim.apply("inspect", crew="Suits 2")
    assert frame_of(client).checks_left == left - 1
    assert map_of(client).districts[3].towers[1].check == "checking"
    run_until(client, lambda: client.sim.situation().inspections)
    found = "spoilt" if client.sim.situation().inspections[0].spoilt else "sound"
    colony = map_of(client, selected=(3, 2))
    assert colony.districts[3].towers[1].check == found
    assert plain(colony.about[0]) == f"found {found} just now"


def test_the_truth_is_in_the_map_and_the_frame_only_for_the_screen_that_asks(open_client):
    client = open_client(population=96, days=1)
    before = map_of(client), frame_of(client).staffing
    for crew in client.sim.world.colony.state.crews:
        crew.spoilage, crew.supervisor.has_lied = 0.5 * (crew.number == 1), True
    assert (map_of(client), frame_of(client).staffing) == before
    ask(client, Reveal(True))
    assert client.cursor.due_in(10) == 0
    assert [tower.hidden for tower in map_of(client).districts[1].towers] == ["spoilt", "lies"]
    assert frame_of(client).staffing[1].liars == 2
    ask(client, Reveal(False))
    assert (map_of(client), frame_of(client).staffing) == before


def test_a_forecast_is_shown_when_made_and_when_settled_and_leads_to_its_page(open_client):
    client = open_client()

    def first(kind):
        return next((e for e in client.sim.view.records.events if isinstance(e, kind)), None)

    def row_of(made):
        return next(row for row in frame_of(client).forecasts if row.link.id == made.id)

    run_until(client, lambda: first(ForecastMade))
    assert first(ForecastMade).text.partition(",")[0] in plain(row_of(first(ForecastMade)).text)
    run_until(client, lambda: first(ForecastSettled))
    row = row_of(first(ForecastSettled).forecast)
    assert first(ForecastSettled).text in plain(row.text)
    assert not ask(client, GetPage(row.link)).gone


def test_the_timeline_marks_reported_trouble_and_a_shock_only_when_revealed(open_client):
    client = open_client(policy="none", days=9)
    assert {each.kind for each in frame_of(client).milestones} == {"trouble"}
    ask(client, Reveal(True))
    assert {each.kind for each in frame_of(client).milestones} == {"shock"}


def test_the_frame_names_the_overseer_and_lists_what_it_did(open_client):
    client = open_client(population=96)
    assert (frame_of(client).overseer, frame_of(client).overseer_deeds) == ("", ())
    client.sim.overseer = "always-lockdown"
    client.sim.apply("contagion", work_type="Food", wide=True)
    run_until(client, lambda: client.sim.view.lockdown)
    frame = frame_of(client)
    assert frame.overseer == "always-lockdown"
    assert ["locks down" in plain(row.text) for row in frame.overseer_deeds] == [True]


@pytest.mark.parametrize("model", [1, 2])
def test_older_models_have_a_map_and_no_forecasts_or_checks(open_client):
    client = open_client(days=2)
    assert len(map_of(client).districts) == 6
    assert (frame_of(client).forecasts, frame_of(client).checks_left) == (None, None)
