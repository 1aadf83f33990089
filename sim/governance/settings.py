"""How the council turns evidence into motions, and how its orders are carried out."""

import attrs

from sim.core.schema import setting


@attrs.frozen
class StaffingSettings:
    use_reports: bool = setting(True, "False: the council goes by its direct metrics alone.")
    bump_above: float = setting(0.5, "Share of flagged reports above which a raise is moved.", 0, 1)
    workers_per_crew: int = setting(1, "The size of a raise or a cut, for each crew.", 1, 12)
    calm_days: int = setting(5, "Calm days in a row before a cut is moved.", 1)
    direct_smoothing_days: float = setting(4.0, "How far the direct metrics lag.", 1, 365)
    direct_trigger_days: float = setting(
        0.5, "Days of work behind at which they call for a raise.", 0.01, 100
    )
    donor_floor: float = setting(0.85, "Share of founding staff that a donor always keeps.", 0, 1)
    reading_noise: float = setting(0.7, "How badly a councillor of no skill reads evidence.", 0, 10)


@attrs.frozen
class TaskSettings:
    step_hours: float = setting(2.0, "One step of a task, for a middling councillor.", 0.1, 240)
    deadline_hours: float = setting(20.0, "A task that takes longer has missed its deadline.", 0.1)
    review_days: float = setting(2.0, "Time from the end of a task to its review.", 0.1, 365)
    pass_mark: float = setting(0.45, "A review below this fails the task.", 0, 1)
    base_refusal: float = setting(
        0.45, "Chance that a calm work type refuses to give workers.", 0, 1
    )
    strain_refusal: float = setting(0.8, "Chance added at full strain.", 0, 10)
    hand_down: float = setting(0.2, "Chance that an unburdened holder hands an order down.", 0, 1)
    rethink: float = setting(0.35, "Chance that a refusal prompts a rethink.", 0, 1)
    handover_cost: float = setting(
        0.5, "Days of work lost for each worker handed over badly.", 0, 100
    )
