"""`happiness`: what moves a councillor's mood, and what the mood does."""

import attrs

from sim.core.schema import in_order, setting

BURNOUT_EFFECTS = ("reduced_output", "increased_errors", "slower_response")


def _event(points: float, cause: str) -> float:
    return setting(points, cause, -100, 100)


@attrs.frozen
class HappinessEvents:
    task_success: float = _event(5.0, "A task passes its review.")
    bonus_received: float = _event(15.0, "A month of excellence, or the operator's bonus.")
    praise: float = _event(8.0, "Top marks from the supervisors, or the operator's praise.")
    vote_won: float = _event(3.0, "On the winning side of a contested vote.")
    new_colleague: float = _event(2.0, "Someone else joins.")
    vacation: float = _event(20.0, "A vacation is granted.")
    promotion: float = _event(25.0, "Made senior, for excellence or by the operator.")
    streak_bonus: float = _event(10.0, "A streak of successful tasks.")
    task_failure: float = _event(-8.0, "A task is halted or fails its review.")
    criticism: float = _event(-10.0, "Bottom marks, a performance review, or the operator.")
    overworked: float = _event(-12.0, "Too many tasks without a break.")
    vote_ignored: float = _event(-5.0, "On the losing side of a contested vote.")
    colleague_fired: float = _event(-8.0, "Someone else is fired.")
    deadline_missed: float = _event(-15.0, "A task runs past its deadline.")
    bug_in_production: float = _event(-20.0, "A botched order sets the crews back.")


@attrs.frozen
class Decay:
    enabled: bool = setting(True, "Whether happiness decays.")
    rate: float = setting(0.02, "Share of happiness lost each day.", 0, 1)
    min_threshold: float = setting(50.0, "Decay stops here.", 0, 100)
    recovery_rate: float = setting(0.1, "Below it, the share of the gap regained each day.", 0, 1)


@attrs.frozen
class QualityModifiers:
    up_to_20: float = setting(0.7, "Quality of work up to happiness 20.", 0.1, 3, key="0-20")
    up_to_40: float = setting(0.85, "Above 20, up to 40.", 0.1, 3, key="21-40")
    up_to_60: float = setting(0.95, "Above 40, up to 60.", 0.1, 3, key="41-60")
    up_to_80: float = setting(1.0, "Above 60, up to 80.", 0.1, 3, key="61-80")
    up_to_100: float = setting(1.1, "Above 80.", 0.1, 3, key="81-100")


@attrs.frozen
class Burnout:
    threshold: float = setting(25.0, "Below this happiness a councillor is burnt out.", 0, 100)
    effects: tuple[str, ...] = setting(
        BURNOUT_EFFECTS,
        "Half as many workers found at a try; a worse handover; every step takes twice as long.",
        choices=BURNOUT_EFFECTS,
    )


@attrs.frozen
class LeaveRisk:
    threshold: float = setting(15.0, "Below this happiness a councillor may quit.", 0, 100)
    probability: float = setting(0.1, "The chance of it at each daily evaluation.", 0, 1)


@attrs.frozen
class HappinessEffects:
    quality_modifiers: QualityModifiers = QualityModifiers()
    burnout: Burnout = Burnout()
    leave_risk: LeaveRisk = LeaveRisk()


@attrs.frozen
class HappinessSettings:
    initial_value: float = setting(70.0, "For founders who have none given.", 0, 100, fixed=True)
    min_value: float = setting(0.0, "Happiness never falls below this.", 0, 100)
    max_value: float = setting(100.0, "Happiness never rises above this.", 0, 100)
    streak_tasks: int = setting(5, "Successes in a row that earn each streak bonus.", 1, 1000)
    tasks_before_break: int = setting(
        3, "More tasks than this with no free day is overwork.", 0, 100
    )
    vacation_days: int = setting(3, "Meetings missed on a vacation.", 1, 365)
    vacation_happiness: float = setting(90.0, "Least happiness after one is granted.", 0, 100)
    events: HappinessEvents = HappinessEvents()
    decay: Decay = Decay()
    effects: HappinessEffects = HappinessEffects()

    def __attrs_post_init__(self) -> None:
        in_order(self, "min_value", "max_value")
