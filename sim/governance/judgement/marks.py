"""Marks in hindsight: yesterday's estimates against today's reports, be those true or not."""

import math

from sim.core.clock import day_of
from sim.core.numbers import clamp, mean, relative_gap
from sim.core.records import Link, link_to
from sim.council.performance import record_mark
from sim.governance.judgement.records import EstimateMark
from sim.governance.office import Office
from sim.policy import Briefing, Hands, hands_needed

MARKS_KEPT = 20
RIGHT_WITHIN = 0.25
"""The typical error of an estimate that counts as right. Nearly all pass, so that says little."""
LEAST_MISS = 0.15
"""A smaller miss is within the chance of one day's demand and counting."""
SURPLUS_COUNTS = 0.15
"""Too many hands, against as many too few. Hands sent ahead of a shock look idle for a day."""


def mark_estimates(office: Office, briefing: Briefing, on: Link) -> None:
    """Mark yesterday's estimates. An abstention gets 0.

    One from before a lockdown, or with no news since, gets no mark. Where marks measure skill,
    nor does one of a day on which neither it nor the staff as it was missed by much.
    """
    reported = {
        name: round(hands, 1)
        for name, hands in hands_needed(briefing).items()
        if briefing.work[name].asked is not None or not office.staffing.use_reports
    }
    recorder, zero_at = office.recorder, office.settings.estimates.zero_mark_at
    for councillor in office.council.councillors if reported else ():
        judgement = office.state.judgement.councillors.get(councillor.id)
        estimate = judgement.estimate if judgement else None
        if not judgement or not estimate or day_of(estimate.tick) != briefing.day - 1:
            continue
        miss = unchanged = None
        if office.procedure.marks_skill and estimate.hands:
            staff = {name: work.recent[-1].staff for name, work in briefing.work.items()}
            miss, unchanged = worst_miss(estimate.hands, reported), worst_miss(staff, reported)
            if max(miss, unchanged) < LEAST_MISS:
                councillor.probation_tasks += councillor.on_probation  # The day's work was done.
                continue
            mark = mark_of_skill(miss, unchanged) if miss < zero_at else 0.0
            right = mark >= office.task_settings.pass_mark
        else:
            error = typical_error(estimate.hands, reported) if estimate.hands else math.inf
            mark, right = mark_of(error, zero_at), error <= RIGHT_WITHIN
        passed = mark >= office.task_settings.pass_mark
        record = EstimateMark(
            recorder.next_id("mark"),
            recorder.tick,
            councillor.id,
            councillor.name,
            estimate.hands,
            reported,
            mark,
            passed,
            (link_to(estimate), on),
            miss,
            unchanged,
        )
        record_mark(councillor, mark, passed, recorder.emit(record))
        judgement.right = [*judgement.right, right][-MARKS_KEPT:]


def worst_miss(estimated: Hands, reported: Hands) -> float:
    """The largest share of the hands needed that it left any work type short of.

    Going by the worst catches an estimate that starves one work type and has the other five right.
    """
    shortfalls = (1 - estimated[name] / max(1.0, hands) for name, hands in reported.items())
    return round(max(max(short, -SURPLUS_COUNTS * short) for short in shortfalls), 3)


def mark_of_skill(miss: float, unchanged: float) -> float:
    """0 for missing by as much as "nothing will change" did, and 1 for half as much."""
    return round(clamp(2 * (1 - miss / unchanged)), 3) if unchanged else 0.0


def typical_error(estimated: Hands, reported: Hands) -> float:
    """The root mean square of the relative gaps."""
    gaps = [relative_gap(estimated[name], hands) for name, hands in reported.items()]
    return math.sqrt(mean(gap * gap for gap in gaps))


def mark_of(error: float, zero_at: float) -> float:
    """1 for a perfect estimate, falling to 0 as its typical error reaches `zero_at`."""
    return round(clamp(1 - error / zero_at), 3)
