"""The quick version of `benchmarks/calibration.py`."""

import pytest

from benchmarks import calibration
from sim import Simulation
from tests.runs import events


def test_a_default_year_is_alive():
    assert calibration.misses(calibration.measure_year(1)) == []


def test_the_smallest_colony_stays_sane():
    figures = calibration.measure_year(1, population=24)
    assert calibration.misses(figures, skip=["promotions"]) == []


def test_reports_matter_and_staffing_comes_back():
    (informed, peak, end), (direct, direct_peak, _) = (
        calibration.measure_shock(1, "water_handling", council)
        for council in ("reports", "direct metrics")
    )
    assert informed <= 0.85 * direct
    assert min(peak, direct_peak) > 1.3
    assert end - 1 < (peak - 1) / 2


def test_the_colony_recovers_from_a_long_lockdown():
    stood_still, recovered_by = calibration.measure_lockdown(1)
    assert stood_still
    assert recovered_by <= 45


@pytest.mark.parametrize(
    ("scenario", "story"),
    [
        ("drought", lambda sim: sim.summary()["staffing"]["water_handling"]["actual"] > 65),
        (
            "runaway",
            lambda sim: events(sim, "runaway_over") and sim.summary()["events"]["task_halted"],
        ),
        ("arena", lambda sim: len(events(sim, "firing")) == 3),
        ("two-councils", lambda sim: {len(vote.councils) for vote in sim.history.votes} == {1, 2}),
        ("cover-up", lambda sim: sim.summary()["totals"]["dismissed_liars"]),
        ("contagion", lambda sim: sim.summary()["events"]["surge"]),
    ],
)
def test_each_scenario_tells_its_story_in_a_minute(scenario, story):
    sim = Simulation.new(scenario)
    sim.advance(15)
    assert sim.warnings == ()
    assert story(sim)
