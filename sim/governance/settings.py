"""How the colony is governed; and all the settings that a world depends on, put together."""

import attrs

from sim.colony.settings import ColonySettings, ReportSettings, ShockSettings
from sim.core.errors import quote, suggest
from sim.core.schema import SettingError, setting
from sim.council.settings.charter import Charter
from sim.policy.elections import RULES
from sim.supervision.settings import SystemCaps

BUILT_IN_POLICIES = ("council", "formula", "rulebook", "none", "oracle")


def is_outside(source: str) -> bool:
    """Whether a policy or a rule is the user's own, such as `steward.py:steward`."""
    return ":" in source


def _normal(source: str) -> str:
    return source if is_outside(source) else source.strip().lower()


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
    donor_floor: float = setting(
        0.75, "Share of founding staff that a donor keeps. In model 1, 0.85.", 0, 1
    )
    rulebook_floor: float = setting(
        0.85, "The least that it keeps when the rulebook asks, which cannot judge.", 0, 1, since=2
    )
    reading_noise: float = setting(0.7, "How badly a councillor of no skill reads evidence.", 0, 10)
    ballots: int = setting(
        2, "Most transfers that a council votes through in a day.", 1, 6, since=2
    )
    move_price: float = setting(
        0.11, "How much shorter of hands a work type must look than its donor.", 0, 2, since=2
    )
    cooling_days: float = setting(
        0.0, "Days for which a transfer is not lightly undone.", 0, 365, since=2
    )


@attrs.frozen
class EstimateSettings:
    persistence: float = setting(
        0.8, "Share of a councillor's error that lasts to the next day.", 0, 1, since=2
    )
    lean: float = setting(0.02, "Share by which they overrate their own field.", 0, 1, since=2)
    error: float = setting(
        0.21, "Their error of reading, in times `staffing.reading_noise`.", 0, 10, since=3
    )
    zero_mark_at: float = setting(
        0.8, "An error as large as this share always earns a mark of 0.", 0.01, 10, since=2
    )


@attrs.frozen
class ForecastSettings:
    notice: float = setting(
        0.4, "Chance of noticing a shock's signs at skill 0. At skill 1 it is 1.", 0, 1, since=3
    )
    false_alarms: float = setting(
        1.0, "Daily chance of a false alarm while signs show, times (1 - skill)³.", 0, 100, since=3
    )
    weight_power: int = setting(
        6, "The power of its author's relative weight in the odds on a forecast.", 0, 20, since=3
    )


@attrs.frozen
class RewardSettings:
    wear: float = setting(
        0.5, "Share of its worth that praise or a bonus loses for each recent one.", 0, 1, since=3
    )
    memory_days: float = setting(14.0, "How long one counts as recent.", 0, 20, since=3)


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
    runaway: float = setting(
        0.05, "Chance that an order runs away, if its holder is utterly confused.", 0, 1, since=2
    )
    coming_round: float = setting(
        0.02, "Chance, at each step of a runaway, that its holder sees it.", 0, 1, since=2
    )
    standing_by: float = setting(
        0.0, "Workers who stand idle while an order dwells, for each that it is to move.", 0, 10,
        since=2,
    )  # fmt: skip


@attrs.frozen
class AuditSettings:
    enabled: bool = setting(True, "Whether the council audits by itself.", since=2)
    conflict_above: float = setting(
        0.25, "The gap between sibling crews' reports that calls for an audit.", 0, 2, since=2
    )
    rest_days: float = setting(10.0, "Days before a cleared supervisor is audited again.", since=2)
    crew_hours: float = setting(3.0, "Working time that a check costs the crew.", 0, 240, since=2)
    handover_hours: float = setting(
        12.0, "Working time that a crew loses when its supervisor is dismissed.", 0, 240, since=3
    )
    checks_per_day: int = setting(5, "Audits and inspections that a day allows.", since=3)
    council_checks: int = setting(2, "Most of those that the council spends by itself.", since=3)


@attrs.frozen
class InspectionSettings:
    hours: int = setting(2, "Time until an inspection has its finding.", 1, 240, since=3)
    finds: float = setting(
        0.85, "Chance that it finds the work of a spoilt crew spoilt.", 0, 1, since=3
    )
    accuses: float = setting(0.1, "Chance that it says the same of a sound crew.", 0, 1, since=3)


@attrs.frozen
class ContagionSettings:
    enabled: bool = setting(
        False, "Whether instructions turn up often. In model 2: whether a bad one does, once.",
        since=2,
    )  # fmt: skip
    within_days: float = setting(
        4.0, "The first turns up after half of this many days, and by then.", 0.1, 10_000, since=2
    )
    gap_days: float = setting(4.5, "Mean time between the later ones.", 0.5, 10_000, since=3)
    calm_gap_days: float = setting(
        40.0,
        "The same when `enabled` is false. 0: none.",
        0,
        10_000,
        since=3,
    )
    harmful: float = setting(0.26, "Share of instructions that spoil work.", 0, 1, since=3)
    wide: float = setting(0.44, "Share that cross to other work types at once.", 0, 1, since=3)
    spoilage: float = setting(0.6, "Share of a crew's work that it spoils.", 0.01, 1, since=2)
    rework_hours: int = setting(
        36, "Time until spoilt work comes back to be done again.", 1, 240, since=3
    )
    hand_ons: float = setting(8.0, "Times a day that a crew hands it on.", 0, 24, since=2)
    wide_hand_ons: float = setting(12.0, "The same, for a wide instruction.", 0, 24, since=3)
    news_hours: int = setting(30, "Time after taking it up in which a crew does so.", 1, since=3)
    uptake: float = setting(0.5, "Chance that a crew takes it up when handed it.", 0, 1, since=2)
    days_to_cross: float = setting(
        1.0, "Days that a crew works by it before handing it to other work types.", since=2
    )
    habit_days: float = setting(5.0, "Mean time that a crew works by it.", 0.1, 60, since=3)
    forget_hours: int = setting(
        21, "Mean time in quarantine in which a crew drops it. In model 2: in any stop, exactly.",
        1, since=2,
    )  # fmt: skip
    lockdown_forget_hours: float = setting(6.5, "The same, in a lockdown.", 1, since=3)
    quarantine_delay_hours: float = setting(
        4.0, "Time until a quarantine comes into force.", 0, 240, since=3
    )
    quarantine_leak: float = setting(
        0.5, "Share of hand-offs that pass a quarantine, in the canteens.", 0, 1, since=3
    )


@attrs.frozen
class SurgeSettings:
    delegations: int = setting(7, "More delegations than this in the window are a surge.", since=2)
    window_hours: float = setting(12.0, "That window.", 1, 2400, since=2)


@attrs.frozen
class WorldSettings(Charter):
    policy: str = setting("council", f"Who governs: {', '.join(BUILT_IN_POLICIES)}, or your own.")
    rule: str = setting("plurality", f"The voting rule: {', '.join(RULES)}, or your own.", since=2)
    seats: dict[str, str] = setting(
        {}, "By councillor, the policy that makes their estimates.", since=2
    )
    colony: ColonySettings = ColonySettings()
    reports: ReportSettings = ReportSettings()
    shocks: ShockSettings = ShockSettings()
    staffing: StaffingSettings = StaffingSettings()
    estimates: EstimateSettings = EstimateSettings()
    forecasts: ForecastSettings = ForecastSettings()
    rewards: RewardSettings = RewardSettings()
    tasks: TaskSettings = TaskSettings()
    system_caps: SystemCaps = SystemCaps()
    audits: AuditSettings = AuditSettings()
    inspections: InspectionSettings = InspectionSettings()
    contagion: ContagionSettings = ContagionSettings()
    surge: SurgeSettings = SurgeSettings()

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        # A built-in name may be in any letter case. A file's or a function's keeps its own.
        object.__setattr__(self, "policy", _normal(self.policy))
        object.__setattr__(self, "rule", _normal(self.rule))
        object.__setattr__(self, "seats", {k: _normal(each) for k, each in self.seats.items()})
        for key, source, built_in in (
            ("policy", self.policy, BUILT_IN_POLICIES),
            ("rule", self.rule, tuple(RULES)),
            *((f"seats.{name}", each, BUILT_IN_POLICIES) for name, each in self.seats.items()),
        ):
            if source not in built_in and not is_outside(source):
                raise SettingError(
                    key,
                    f"cannot be {quote(source)}. {suggest(source, built_in)} "
                    "Name your own as FILE.py:FUNCTION.",
                )
