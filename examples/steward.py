"""A policy that staffs each work type for what its crews report, and leans into a rising demand.

dosadi drought --policy examples/steward.py:steward
dosadi score examples/steward.py:steward
"""

from sim.policy import Briefing, Work

SLACK = 1.2  # A crew with no time to spare falls behind.
DAYS_TO_CATCH_UP = 3


def steward(briefing: Briefing) -> dict[str, float]:
    return {name: hands_for(work) for name, work in briefing.work.items()}


def hands_for(work: Work) -> float:
    if work.asked is None or work.undone is None:  # No crew has reported, so go by the gauge.
        return work.founding * (2 - work.gauge)
    yesterday = work.recent[-1].asked if work.recent else None
    rise = max(0.0, work.asked - (yesterday or work.asked))
    return SLACK * (work.asked + rise / 2 + work.undone / DAYS_TO_CATCH_UP)
