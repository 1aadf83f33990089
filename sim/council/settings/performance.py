"""`performance`: how a councillor's work is scored, and what follows from the score."""

import attrs

from sim.core.schema import SettingError, in_order, setting

EXCELLENT_ACTIONS = ("bonus_eligible", "promotion_eligible", "increased_responsibility")
WARNING_ACTIONS = ("performance_review", "reduced_task_complexity", "mentorship_assigned")
CRITICAL_ACTIONS = ("final_warning", "probation_period", "fire_consideration")


@attrs.frozen
class ScoreSettings:
    weight: float = setting(0.2, "Its weight in overall performance.", 0, 100)
    decay: float = setting(0.1, "The weight of each new measurement.", 0, 1)


@attrs.frozen
class SuccessRate:
    weight: float = setting(0.2, "Its weight in overall performance.", 0, 100)
    window: int = setting(20, "The number of recent tasks that count.", 1, 200)
    threshold: float = setting(0.8, "The rate expected of anyone rewarded for excellence.", 0, 1)


@attrs.frozen
class Metrics:
    quality: ScoreSettings = ScoreSettings(weight=0.4)
    speed: ScoreSettings = ScoreSettings()
    feedback: ScoreSettings = ScoreSettings()
    success_rate: SuccessRate = SuccessRate()

    def __attrs_post_init__(self) -> None:
        if not any(m.weight for m in (self.quality, self.speed, self.feedback, self.success_rate)):
            raise SettingError("quality.weight", "and the other three weights are 0. Raise one.")


@attrs.frozen
class Thresholds:
    excellent: float = setting(0.9, "From here up, the `excellent` actions apply.", 0, 1)
    good: float = setting(0.7, "From here up, a councillor can be a mentor.", 0, 1)
    warning: float = setting(0.5, "Below this, the `warning` actions apply.", 0, 1)
    critical: float = setting(0.4, "Below this, the `critical` actions apply too.", 0, 1)

    def __attrs_post_init__(self) -> None:
        in_order(self, "critical", "warning")
        in_order(self, "warning", "good")
        in_order(self, "good", "excellent")


@attrs.frozen
class Actions:
    excellent: tuple[str, ...] = setting(
        EXCELLENT_ACTIONS,
        "A monthly bonus; promotion to senior; first call on orders of any field.",
        choices=EXCELLENT_ACTIONS,
    )
    warning: tuple[str, ...] = setting(
        WARNING_ACTIONS,
        "A review, felt as criticism; help with each handover; a mentor who raises aptitude.",
        choices=WARNING_ACTIONS,
    )
    critical: tuple[str, ...] = setting(
        CRITICAL_ACTIONS,
        "A final warning; back on probation; low performance counts as a ground for firing.",
        choices=CRITICAL_ACTIONS,
    )


@attrs.frozen
class PerformanceSettings:
    metrics: Metrics = Metrics()
    thresholds: Thresholds = Thresholds()
    actions: Actions = Actions()
