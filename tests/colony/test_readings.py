from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.commands import Lockdown, Set
from tests.runs import DAY, HOUR, calm

HORIZONS = [Set("reports.horizon_ticks", ticks) for ticks in (5 * HOUR, DAY, 3 * DAY)]
STEPS = st.tuples(
    st.integers(0, 3 * DAY), st.sampled_from([Lockdown(True), Lockdown(False), *HORIZONS])
)


@settings(max_examples=25)
@given(st.sampled_from([1, 2]), st.lists(STEPS, min_size=2, max_size=6))
def test_running_totals_agree_with_reading_the_whole_log_afresh(model, steps):
    sim = calm(model=model, colony__work__demand=1.2)
    for ticks, command in steps:
        sim.apply(command)
        sim.advance(ticks=ticks)
        cutoff = sim.tick - sim.settings.reports.horizon_ticks
        by_work = {}
        for report in reversed(sim.world.colony.state.admin_log.entries):
            if report.tick >= cutoff and (model == 1 or report.metrics["episodes_work_related"]):
                by_work.setdefault(report.work_type, []).append(report)

        readings = sim.world.colony.readings()
        assert {work: list(each.reports) for work, each in readings.items()} == by_work
        for work, reports in by_work.items():
            episodes = sum(each.metrics["episodes_work_related"] for each in reports) or 1
            assert (
                readings[work].strain,
                readings[work].queue,
                readings[work].strain_flags,
                readings[work].queue_flags,
            ) == pytest.approx(
                (
                    sum(each.metrics["episodes_strain"] for each in reports) / episodes,
                    sum(each.metrics["episodes_queue_issues"] for each in reports) / episodes,
                    fmean(each.flags["strain_high"] for each in reports),
                    fmean(each.flags["queue_chronic"] for each in reports),
                )
            )
