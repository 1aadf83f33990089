"""One councillor: what is known of them, and what follows directly from it."""

from datetime import datetime
from enum import StrEnum

import attrs

from sim.core.records import Link
from sim.council.records import HappinessChange
from sim.council.settings.charter import Charter
from sim.council.settings.performance import Metrics
from sim.council.weights import WeightFactors, happiness_modifier, performance_coefficient

_DEFAULT_CHARTER = Charter()


class CouncillorStatus(StrEnum):
    """Whether a councillor serves in full, is on probation, or is suspended."""

    ACTIVE = "active"
    PROBATION = "probation"
    SUSPENDED = "suspended"


@attrs.define
class PerformanceMetrics:
    """A councillor's four scores, each from 0 to 1."""

    quality_score: float
    speed_score: float
    feedback_score: float
    success_rate: float
    metrics: Metrics = attrs.field(default=Metrics(), init=False, eq=False, repr=False)

    @property
    def overall(self) -> float:
        """The weighted mean of the four scores."""
        m = self.metrics
        weighted = (
            self.quality_score * m.quality.weight
            + self.speed_score * m.speed.weight
            + self.feedback_score * m.feedback.weight
            + self.success_rate * m.success_rate.weight
        )
        weights = m.quality.weight + m.speed.weight + m.feedback.weight + m.success_rate.weight
        # Rounded, or four scores of 0.7 could come to a hair under a threshold of 0.7.
        return round(weighted / weights, 12)


@attrs.frozen
class FormalWarning:
    """A warning that a councillor will be fired unless they recover."""

    day: int
    final: bool
    record: Link


@attrs.define
class WinRecord:
    """Wins and losses: of contested votes or, in a competitive council, of rounds."""

    wins: int = 0
    losses: int = 0
    streak: int = 0
    """Wins in a row, or losses in a row as a negative number."""
    recent: list[tuple[str, bool]] = attrs.Factory(list)
    """The id of each of the last votes, and whether it was won."""


@attrs.define(eq=False)
class Councillor:
    """A member of the council, with their record, their mood and the weight of their vote."""

    id: str
    name: str
    specialization: str
    performance: PerformanceMetrics
    happiness: float
    aptitude: float
    """Hidden from the council: how well they really read evidence and carry out orders."""
    created_at: datetime
    starting_success_rate: float
    seat: int | None = None
    """In a competitive council: 0 and 1 are the first set's supervisor and employee, and so on."""
    senior: bool = False
    suspended: bool = False
    away_days: int = 0
    probation_days: int | None = None
    """Days served, or None when not on probation."""
    probation_tasks: int = 0
    light_vote: bool = False
    """Graduated without being given the full weight."""
    warning: FormalWarning | None = None
    struggling: bool = False
    mentor: str | None = None
    last_bonus_day: int | None = None
    task_count: int = 0
    success_count: int = 0
    outcomes: list[bool] = attrs.Factory(list)
    task_streak: int = 0
    """Successes in a row, or failures in a row as a negative number."""
    failures: list[Link] = attrs.Factory(list)
    open_tasks: int = 0
    tasks_since_break: int = 0
    worked_today: bool = False
    weight_boost: float = 0.0
    weight_cap: float | None = None
    rebalance_cap: float | None = None
    votes_cast: int = 0
    standing: WinRecord = attrs.Factory(WinRecord)
    ledger: list[HappinessChange] = attrs.field(factory=list, repr=False)
    memories: list[tuple[int, str]] = attrs.field(factory=list, repr=False)
    """The tick and the words of the last system alerts about their tasks."""
    trend: list[float] = attrs.field(factory=list, repr=False)
    """Overall performance on each recent day, oldest first."""
    charter: Charter = attrs.field(default=_DEFAULT_CHARTER, init=False, repr=False)

    def bind(self, charter: Charter) -> None:
        """Put them under these settings."""
        self.charter = charter
        self.performance.metrics = charter.performance.metrics

    @property
    def status(self) -> CouncillorStatus:
        """Active, on probation or suspended. A suspension counts first."""
        if self.suspended:
            return CouncillorStatus.SUSPENDED
        return CouncillorStatus.PROBATION if self.on_probation else CouncillorStatus.ACTIVE

    @property
    def on_probation(self) -> bool:
        """Whether they are on probation, suspended or not."""
        return self.probation_days is not None

    @property
    def available(self) -> bool:
        """Whether they can vote and take tasks."""
        return not self.suspended and not self.away_days

    @property
    def chamber(self) -> str:
        """The name of the council in which their field sits."""
        return self.charter.chamber_of(self.specialization)

    @property
    def success_rate(self) -> float:
        """The share of their recent tasks that succeeded."""
        return self.performance.success_rate

    @property
    def consecutive_failures(self) -> int:
        """How many of their latest tasks failed in a row."""
        return max(0, -self.task_streak)

    @property
    def warning_issued(self) -> bool:
        """Whether they are under a formal warning."""
        return self.warning is not None

    @property
    def vote_weight(self) -> float:
        """Their weight outside their own field."""
        return self.weight_factors().total

    def weight_factors(self, field: str | None = None) -> WeightFactors:
        """Their weight on a vote in `field`."""
        weights = self.charter.voting.weights
        light = self.on_probation or self.light_vote
        caps = [cap for cap in (self.weight_cap, self.rebalance_cap) if cap is not None]
        return WeightFactors(
            base=weights.base * (self.charter.council.probation.base_weight if light else 1.0),
            performance=performance_coefficient(self.performance.overall, weights),
            happiness=happiness_modifier(self.happiness, weights),
            bonus=weights.specialization.get(field, 1.0) if field == self.specialization else 1.0,
            boost=self.weight_boost,
            cap=min(caps, default=None),
        )

    @property
    def quality_modifier(self) -> float:
        """The factor by which their happiness scales their work."""
        bands = self.charter.happiness.effects.quality_modifiers
        by_band = (bands.up_to_20, bands.up_to_40, bands.up_to_60, bands.up_to_80, bands.up_to_100)
        return by_band[sum(self.happiness > limit for limit in (20, 40, 60, 80))]

    @property
    def skill(self) -> float:
        """Aptitude, as far as today's mood lets it show."""
        return self.aptitude * self.quality_modifier

    @property
    def burnt_out(self) -> bool:
        """Whether their happiness is below the threshold of burnout."""
        return self.happiness < self.charter.happiness.effects.burnout.threshold

    def suffers(self, effect: str) -> bool:
        """Whether they are burnt out, and burnout has that effect."""
        return self.burnt_out and effect in self.charter.happiness.effects.burnout.effects

    @property
    def band(self) -> str:
        """Their performance in a word: `excellent`, `good`, `fair`, `warning` or `critical`."""
        score, limits = self.performance.overall, self.charter.performance.thresholds
        if score < limits.warning:
            return "critical" if score < limits.critical else "warning"
        return (
            "fair" if score < limits.good else "good" if score < limits.excellent else "excellent"
        )

    def subject_to(self, action: str) -> bool:
        """Whether their performance has switched on one of the `performance.actions`."""
        actions, band = self.charter.performance.actions, self.band
        return (
            (band == "excellent" and action in actions.excellent)
            or (band in ("warning", "critical") and action in actions.warning)
            or (band == "critical" and action in actions.critical)
        )
