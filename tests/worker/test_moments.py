from dosadi_tui.worker.moments import timeline_milestones
from sim import history


def test_lockdowns_are_spans_on_the_timeline():
    moments = [(10, "lockdown"), (20, "shock"), (30, "lifted"), (90, "lockdown")]
    marks = timeline_milestones(
        [history.Milestone(tick, kind, "", "") for tick, kind in moments], 100
    )
    assert set(marks) == {("shock", 20, 20), ("lockdown", 10, 30), ("lockdown", 90, 100)}
