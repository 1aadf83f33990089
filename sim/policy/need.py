"""The plain reading of a briefing: where councillors start from, and what marks them later."""

from collections.abc import Callable

from sim.policy.briefing import Briefing, Forecast, Work

HEADROOM = 1.2
"""Workers for each worker-day of work, as at the founding: crews with no slack fall behind."""
CATCH_UP_DAYS = 3
"""The days over which undone work is to be made up."""
PLANNED_DAYS = (0.3, 1.8)
"""The time that a meeting staffs for: from when its orders take effect until the next have."""


def hands_needed(briefing: Briefing) -> dict[str, float]:
    """A policy: enough workers for what the reports say, or else for what the gauge says."""
    return {name: _hands_of(work) for name, work in briefing.work.items()}


def hands_foreseen(
    briefing: Briefing, believe: Callable[[Forecast], float] = lambda forecast: forecast.belief
) -> dict[str, float]:
    """A policy: the plain reading, raised for each forecast as far as it is believed, 0 to 1."""
    hands, (first, last) = hands_needed(briefing), PLANNED_DAYS
    for forecast in briefing.forecasts:
        name, work = forecast.work_type, briefing.work[forecast.work_type]
        overlap = min(last, forecast.in_days + forecast.days) - max(first, forecast.in_days)
        if overlap > 0:
            more = work.founding * (forecast.load - 1) * overlap / (last - first)
            without = hands_for(forecast.asked_before, work.undone or 0.0)
            hands[name] = max(hands[name], without + believe(forecast) * more)
    return hands


def hands_for(asked: float, undone: float) -> float:
    return HEADROOM * (asked + undone / CATCH_UP_DAYS)


def _hands_of(work: Work) -> float:
    asked, undone = work.asked, work.undone
    if asked is None or undone is None:
        return work.founding * (2 - work.gauge)
    return hands_for(asked, undone)
