from dosadi_tui.worker.moments import plot_moments, timeline_milestones
from sim import history
from sim.commands import Lockdown, Quarantine
from tests.runs import calm


def test_lockdowns_are_spans_on_the_timeline():
    moments = [(10, "lockdown"), (20, "shock"), (30, "lifted"), (90, "lockdown")]
    marks = timeline_milestones(
        [history.Milestone(tick, kind, "", "") for tick, kind in moments], 100
    )
    assert set(marks) == {("shock", 20, 20), ("lockdown", 10, 30), ("lockdown", 90, 100)}


def test_a_stop_that_lifts_itself_ends_there_even_if_it_was_prolonged():
    sim = calm(24)
    sim.apply(Lockdown(hours=6))
    sim.apply(Lockdown(hours=12))
    sim.advance(1)
    sim.apply(Quarantine("food_processing", hours=24))
    sim.advance(3)
    stops = [each[:3] for each in plot_moments(sim.view) if each.kind != "trouble"]
    assert stops == [("lockdown", 0, 0.5), ("quarantine", 1, 2)]
