"""A policy that staffs for what the crews report, and for the forecasts of those who were right.

dosadi drought --policy examples/steward.py:steward
dosadi score examples/steward.py:steward
"""

from sim.policy import Briefing, Forecast, hands_foreseen

DOUBTED_BELOW = 0.3


def steward(briefing: Briefing) -> dict[str, float]:
    return hands_foreseen(briefing, believe)


def believe(forecast: Forecast) -> float:
    """From 0 to 1, by its author's record. A newcomer has an even chance."""
    if forecast.belief == 1:  # The reports have shown it already.
        return 1
    record = (forecast.hits + 1) / (forecast.hits + forecast.false_alarms + 2)
    return 0 if record < DOUBTED_BELOW else record
