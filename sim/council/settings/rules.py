"""`monitoring` and `council.dynamic_weights`: settings written in the condition language."""

import re

import attrs

from sim.core.conditions import condition
from sim.core.errors import InputError, quote
from sim.core.schema import SettingError, required, setting

ALERT_ACTIONS = ("notify_admin", "pause_evaluations", "rebalance_consideration", "investigate")
PERIOD_DAYS = {"daily": 1, "weekly": 7, "monthly": 30}
WEIGHT_RULE_NAMES = ("specialization_ratio", "vote_weight", "performance", "happiness")
_ADJUSTMENT = re.compile(r"\+ ?(?P<boost>[\d.]+) to underrepresented|cap at (?P<cap>[\d.]+)")


@attrs.frozen
class AlertSettings:
    name: str = required("What the alert is called.")
    condition: str = required("When it is raised, such as 'avg_happiness < 50'.")
    action: str = setting("notify_admin", "What is done about it.", choices=ALERT_ACTIONS)

    def __attrs_post_init__(self) -> None:
        try:
            condition(self.condition)
        except InputError as error:
            raise SettingError("condition", f"is refused. {error}") from None


@attrs.frozen
class MonitoringSettings:
    alerts: tuple[AlertSettings, ...] = setting(
        (
            AlertSettings("low_council_morale", "avg_happiness < 50", "notify_admin"),
            AlertSettings(
                "mass_firing_risk", "councillors_below_threshold > 2", "pause_evaluations"
            ),
            AlertSettings(
                "vote_weight_imbalance", "max_weight / min_weight > 5", "rebalance_consideration"
            ),
            AlertSettings("performance_decline", "avg_performance_change < -0.1", "investigate"),
        ),
        "Alerts, checked at each daily meeting.",
    )

    def __attrs_post_init__(self) -> None:
        names = [alert.name for alert in self.alerts]
        for name in names:
            if names.count(name) > 1:
                raise SettingError("alerts", f"has two named {quote(name)}. Rename one.")


@attrs.frozen
class WeightRule:
    condition: str = required("Whom it applies to, such as 'vote_weight > 3.0'.")
    adjustment: str = required("'+N to underrepresented' or 'cap at N'.")

    def __attrs_post_init__(self) -> None:
        try:
            condition(self.condition).check_names(WEIGHT_RULE_NAMES)
        except InputError as error:
            raise SettingError("condition", f"is refused. {error}") from None
        self.parse()

    def parse(self) -> tuple[str, float]:
        """`("boost", N)` or `("cap", N)`."""
        found = _ADJUSTMENT.fullmatch(" ".join(self.adjustment.lower().split()))
        if found and found.lastgroup:
            try:
                if 0 < (amount := float(found[found.lastgroup])) <= 100:
                    return found.lastgroup, amount
            except ValueError:
                pass
        raise SettingError(
            "adjustment",
            f"cannot be {quote(self.adjustment)}. Write '+N to underrepresented' or 'cap at N', "
            "with N above 0 and at most 100.",
        )


@attrs.frozen
class DynamicWeights:
    enabled: bool = setting(False, "Whether the rules apply.")
    adjustment_period: str = setting("weekly", "How often.", choices=tuple(PERIOD_DAYS))
    rules: tuple[WeightRule, ...] = setting(
        (
            WeightRule("specialization_ratio < 0.2", "+0.2 to underrepresented"),
            WeightRule("vote_weight > 3.0", "cap at 3.0"),
        ),
        "Each is tried on each councillor, and holds until the next period.",
    )
