"""Views hold no hidden truth and nothing live, and the interface reads the world only by them."""

import ast
from pathlib import Path

import pytest

from sim import Simulation
from sim.colony.episodes import FAILURE, EpisodeVerb
from sim.colony.people import Workload
from sim.views import WORK_TYPES, WorkType
from sim.views.truth import Truth

WATER = WorkType.WATER_HANDLING


@pytest.fixture
def sim():
    sim = Simulation.new("cover-up", seed=3, population=48)
    sim.advance(days=3.3)
    sim.apply("fire", councillor="Ada")
    sim.apply("pin", work_type="water_handling", target=14)
    return sim


def all_that_is_shown(view):
    crews, records = view.crews(), view.records
    people = [person for crew in crews for person in view.members_of(crew)]
    return [
        *(view.work, view.tasks, view.outlook, view.council, view.councillors, crews, people),
        [view.episodes_of(person.id) for person in people],
        *(records.graves, [records.get(grave.id) for grave in records.graves]),
        [records.effects_of(event.id) for event in records.alerts],
    ]


def all_the_truth(view):
    truth = Truth(view)
    ids = [*view.councillors, view.records.graves[0].councillor_id]
    return [
        *(truth.of_work(WATER), truth.of_crews(WATER), *map(truth.of_councillor, ids)),
        truth.episodes_of(view.crews(WATER)[0].supervisor_id),
    ]


def test_a_change_of_hidden_truth_shows_in_the_truth_and_in_no_view(sim):
    shown, truths = repr(all_that_is_shown(sim.view)), all_the_truth(sim.view)
    for member in sim.world.council.councillors:
        member.aptitude /= 2
    sim.history.graves[0].final_metrics["aptitude"] /= 2
    for department in sim.world.colony.state.departments:
        department.backlog += 5
        department.yesterday.strain += 1
        for crew in department.crews:
            crew.spoilage, crew.true_workload = 0.5, Workload(9.0, 9.0)
            crew.supervisor.has_lied = not crew.supervisor.has_lied
            crew.observed[:] = [(*trace[:4], FAILURE) for trace in crew.observed]
    assert repr(all_that_is_shown(sim.view)) == shown
    assert EpisodeVerb.WORKED in [episode.verb for episode in truths[-1]]
    assert all(old != new for old, new in zip(truths, all_the_truth(sim.view), strict=True))


def test_what_a_view_gave_stays_as_it_was_while_the_run_goes_on(sim):
    shown = all_that_is_shown(sim.view)
    before = repr(shown)
    sim.advance(days=2)
    assert repr(shown) == before != repr(all_that_is_shown(sim.view))


@pytest.mark.parametrize("name", ["avg_aptitude", f"strain_{WORK_TYPES[0]}"])
def test_a_hidden_series_is_only_in_the_truth(sim, name):
    assert len(Truth(sim.view).unveiled.records.series(name)) == 3
    with pytest.raises(KeyError, match="hidden truth"):
        sim.view.records.series(name)


def test_no_file_of_the_interface_takes_the_world_or_the_history_from_a_run():
    found = [
        f"{path.name}:{node.lineno}"
        for path in Path(__file__).parents[1].glob("dosadi_tui/**/*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and node.attr.lstrip("_") in ("world", "history")
    ]
    assert not found
