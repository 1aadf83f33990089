"""A briefing holds what the council may know, and leads to nothing else."""

import gc
from types import MappingProxyType

import attrs
import pytest

from sim import Simulation
from sim.colony.work_types import WorkType
from sim.governance.judgement.briefing import make_briefing
from sim.policy import Briefing, Election, Forecast, PastDay, Preference, Report, Work, hands_needed
from sim.policy.need import CATCH_UP_DAYS, HEADROOM
from tests.runs import DAY, HOUR

PLAIN = {type(None), bool, int, float, str, tuple, dict, MappingProxyType}


@pytest.fixture
def sim():
    """At the start of a meeting, in a colony of liars."""
    sim = Simulation.new("drought", seed=1, population=120, settings={"reports.liars": 1})
    sim.advance(ticks=5 * DAY + 6 * HOUR)
    return sim


def kinds_within(value):
    """Of everything that it refers to, as the garbage collector sees it. Classes end the search."""
    inner = [each for each in gc.get_referents(value) if not isinstance(each, type)]
    if isinstance(value, dict):  # The collector passes over keys that are all text.
        inner += value
    return {type(value)}.union(*map(kinds_within, inner))


def test_only_plain_values_can_be_reached_from_what_outside_code_is_given():
    given = []
    seats = {"Ada": lambda briefing: given.append(briefing) or {}}
    sim = Simulation.new(
        "drought", population=48, seats=seats, rule=lambda election: given.append(election) or {}
    )
    sim.advance(8)
    assert kinds_within(given) - PLAIN == {
        *(list, Briefing, Work, Report, PastDay, Forecast, Election, Preference)
    }


def test_changing_the_hidden_truth_changes_no_briefing(sim):
    world = sim.world
    before, digest = make_briefing(world.office), sim.digest()
    for councillor in world.council.councillors:
        councillor.aptitude = 1 - councillor.aptitude
    for judgement in world.office.state.judgement.councillors.values():
        judgement.errors = [-error for error in judgement.errors]
    for work, department in world.colony.departments.items():
        sim.apply("shock", work_type=work.value, load=3, days=5)
        department.load *= 3
        department.yesterday.strain = department.yesterday.episodes
        for crew in department.crews:
            crew.spoilage = 0.9
    assert sim.digest() != digest
    assert make_briefing(world.office) == before


def test_a_lie_reaches_the_briefing_as_it_was_told(sim):
    honest = Simulation.new("drought", seed=1, population=120, settings={"reports.liars": 0})
    honest.advance(ticks=sim.tick)
    told = {entry.crew_label: entry.metrics["work_asked"] for entry in sim.history.reports}
    water = make_briefing(sim.world.office).work[WorkType("water_handling")]
    assert [report.asked for report in water.reports] == [told[r.crew] for r in water.reports]
    assert water.asked != make_briefing(honest.world.office).work["water_handling"].asked


def test_it_cannot_be_changed(sim):
    briefing = make_briefing(sim.world.office)
    with pytest.raises(TypeError):
        briefing.work["water_handling"] = None
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        briefing.work["water_handling"].staff = 0


def test_the_plain_reading_weighs_reports_by_credibility_and_falls_back_on_the_gauge():
    def report(credibility, asked, undone):
        return Report("Water", "Ada", credibility, 1, 0.5, asked, undone, 9, 0, 0, 0, False)

    reported = Work(20, 20, 1.0, (report(0.75, 10, 4), report(0.25, 2, 0)))
    # Each speaks for half: 2 × (0.75 × 10 + 0.25 × 2) = 16 asked, and 2 × 0.75 × 4 = 6 undone.
    assert (reported.asked, reported.undone) == (16, 6)
    briefing = Briefing(1, 40, 0, {"reported": reported, "silent": Work(20, 20, 0.5)})
    needed = {"reported": HEADROOM * (16 + 6 / CATCH_UP_DAYS), "silent": 30}
    assert hands_needed(briefing) == needed
    assert "silent: 20 workers (20 at founding), gauge 50%\n  No reports." in briefing.text()
