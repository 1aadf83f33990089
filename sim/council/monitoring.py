"""The council watching itself: trends, alerts with their actions, and dynamic weight rules."""

import statistics
from collections.abc import Callable
from typing import TypedDict

from sim import events
from sim.core.conditions import condition
from sim.core.numbers import mean, share
from sim.core.text import capital
from sim.council import appraisal
from sim.council.councillor import Councillor
from sim.council.roster import Roster
from sim.council.settings.rules import PERIOD_DAYS, AlertSettings
from sim.council.tenure import grounds_for_firing

TREND_DAYS = 30
TREND_DAYS_KEPT = 90
PAUSED_EVALUATION_DAYS = 7
REBALANCED_TO_MEDIAN = 1.5
"""While weights are being rebalanced, none is more than this many times the median."""


class Trend(TypedDict):
    """How one councillor's performance has changed."""

    start: float
    end: float
    change: float
    improving: bool


def trend_of(councillor: Councillor, days: int = TREND_DAYS) -> Trend:
    """Their performance now against that of `days` ago."""
    start, end = councillor.trend[-days - 1 :][0], councillor.performance.overall
    return Trend(start=start, end=end, change=end - start, improving=end > start)


def _voting_weights(roster: Roster) -> list[float]:
    """Before any cap, or an alert that caps them would switch itself off."""
    factors = [c.weight_factors() for c in roster.councillors if not c.suspended]
    return [each.product + each.boost for each in factors] or [0.0]


READINGS: dict[str, Callable[[Roster], float]] = {
    "avg_happiness": lambda r: mean(c.happiness for c in r.councillors),
    "min_happiness": lambda r: min((c.happiness for c in r.councillors), default=0.0),
    "avg_performance": lambda r: mean(c.performance.overall for c in r.councillors),
    "avg_performance_change": lambda r: mean(trend_of(c)["change"] for c in r.councillors),
    "councillors_below_threshold": lambda r: sum(
        bool(grounds_for_firing(c)) for c in r.councillors
    ),
    "max_weight": lambda r: max(_voting_weights(r)),
    "min_weight": lambda r: min(_voting_weights(r)),
    "councillors": lambda r: len(r.councillors),
    "active_count": lambda r: sum(c.status == "active" for c in r.councillors),
    "probation_count": lambda r: sum(c.status == "probation" for c in r.councillors),
    "total_tasks": lambda r: r.state.tasks,
}
"""The names that any council's conditions may use."""

_CONSEQUENCES = {
    "notify_admin": "",
    "pause_evaluations": "; evaluations are paused",
    "rebalance_consideration": "; the heaviest votes are capped",
    "investigate": "; the steepest decline is looked into",
}


def check_alerts(roster: Roster, read: Callable[[str], float]) -> set[str]:
    """Raise the alerts that have become true. Returns the actions of all those that hold."""
    state = roster.state
    holding = [a for a in roster.settings.monitoring.alerts if condition(a.condition).holds(read)]
    for alert in holding:
        if alert.name not in state.raised_alerts:
            _raise(roster, alert, read)
    state.raised_alerts = [alert.name for alert in holding]

    actions = {alert.action for alert in holding}
    cap = None
    if "rebalance_consideration" in actions:
        cap = REBALANCED_TO_MEDIAN * statistics.median(_voting_weights(roster))
    for councillor in roster.councillors:
        councillor.rebalance_cap = cap
    return actions


def evaluation_goes_ahead(roster: Roster, actions: set[str]) -> bool:
    """Whether councillors are evaluated today.

    A pause lets one evaluation through each week, since only those can end what caused it.
    """
    state = roster.state
    paused = "pause_evaluations" in actions
    state.evaluations_skipped = (state.evaluations_skipped + 1) % PAUSED_EVALUATION_DAYS * paused
    return not state.evaluations_skipped


def adjust_weights(roster: Roster) -> None:
    """Apply the dynamic weight rules if their period is up, or undo them if they are off."""
    settings = roster.settings.council.dynamic_weights
    if settings.enabled and roster.state.day % PERIOD_DAYS[settings.adjustment_period]:
        return
    for councillor in roster.councillors:
        before = councillor.weight_boost, councillor.weight_cap
        councillor.weight_boost, councillor.weight_cap = 0.0, None
        if not settings.enabled:
            continue
        _apply_weight_rules(roster, councillor)
        if (councillor.weight_boost, councillor.weight_cap) != before:
            cap = f"cap {councillor.weight_cap:g}" if councillor.weight_cap else "no cap"
            text = f"{councillor.name}'s weight is adjusted: +{councillor.weight_boost:g}, {cap}"
            roster.recorder.note(events.WeightAdjusted, text, councillor.id)


def _apply_weight_rules(roster: Roster, councillor: Councillor) -> None:
    field = councillor.specialization
    peers = sum(other.specialization == field for other in roster.councillors)
    for rule in roster.settings.council.dynamic_weights.rules:
        readings = {
            "specialization_ratio": share(peers, len(roster.councillors)),
            "vote_weight": councillor.weight_factors(field).total,
            "performance": councillor.performance.overall,
            "happiness": councillor.happiness,
        }
        if condition(rule.condition).holds(readings.__getitem__):
            kind, amount = rule.parse()
            if kind == "boost":
                councillor.weight_boost += amount
            else:
                councillor.weight_cap = min(amount, councillor.weight_cap or amount)


def _raise(roster: Roster, alert: AlertSettings, read: Callable[[str], float]) -> None:
    values = {name: round(read(name), 3) for name in condition(alert.condition).names}
    title = capital(alert.name.replace("_", " "))
    record = roster.recorder.note(
        events.AlertRaised,
        f"{title}: {alert.condition}{_CONSEQUENCES[alert.action]}",
        risk="high",
        alert=alert.name,
        condition=alert.condition,
        action=alert.action,
        readings=values,
    )
    if alert.action == "investigate" and roster.councillors:
        worst = min(roster.councillors, key=lambda councillor: trend_of(councillor)["change"])
        appraisal.review(roster, worst, record)
        appraisal.assign_mentor(roster, worst, record)
