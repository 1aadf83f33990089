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


def mark_estimates(office: Office, briefing: Briefing, on: Link) -> None:
    """An abstention gets 0. One from before a lockdown, or with no news since, gets no mark."""
    reported = {
        name: round(hands, 1)
        for name, hands in hands_needed(briefing).items()
        if briefing.work[name].asked is not None or not office.staffing.use_reports
    }
    recorder = office.recorder
    for councillor in office.council.councillors if reported else ():
        judgement = office.state.judgement.councillors.get(councillor.id)
        estimate = judgement.estimate if judgement else None
        if not judgement or not estimate or day_of(estimate.tick) != briefing.day - 1:
            continue
        error = typical_error(estimate.hands, reported) if estimate.hands else math.inf
        mark = mark_of(error, office.settings.estimates.zero_mark_at)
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
        )
        record_mark(councillor, mark, passed, recorder.emit(record))
        judgement.right = [*judgement.right, error <= RIGHT_WITHIN][-MARKS_KEPT:]


def typical_error(estimated: Hands, reported: Hands) -> float:
    """The root mean square of the relative gaps."""
    gaps = [relative_gap(estimated[name], hands) for name, hands in reported.items()]
    return math.sqrt(mean(gap * gap for gap in gaps))


def mark_of(error: float, zero_at: float) -> float:
    """1 for a perfect estimate, falling to 0 as its typical error reaches `zero_at`."""
    return round(clamp(1 - error / zero_at), 3)
