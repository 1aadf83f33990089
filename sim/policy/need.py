"""The plain reading of a briefing: where councillors start from, and what marks them later."""

from sim.policy.briefing import Briefing, Work

HEADROOM = 1.2
"""Workers for each worker-day of work, as at the founding: crews with no slack fall behind."""
CATCH_UP_DAYS = 3
"""The days over which undone work is to be made up."""


def hands_needed(briefing: Briefing) -> dict[str, float]:
    """A policy: enough workers for what the reports say, or else for what the gauge says."""
    return {name: _hands_of(work) for name, work in briefing.work.items()}


def hands_for(asked: float, undone: float) -> float:
    return HEADROOM * (asked + undone / CATCH_UP_DAYS)


def _hands_of(work: Work) -> float:
    asked, undone = work.asked, work.undone
    if asked is None or undone is None:
        return work.founding * (2 - work.gauge)
    return hands_for(asked, undone)
