"""Events of the council: its meetings, its tasks, and the careers of its members."""

from collections.abc import Mapping

import attrs

from sim.core.clock import TICKS_PER_HOUR, ticks
from sim.core.records import Link
from sim.events.event import Event, other_details


@attrs.frozen(kw_only=True)
class CouncilBriefed(Event):
    """What a meeting starts from, by work type. The subject is the one that is tightest."""

    kind = "briefing"
    needed: Mapping[str, float]
    staff: Mapping[str, int]
    gauges: Mapping[str, float]


@attrs.frozen(kw_only=True)
class ForecastMade(Event):
    """A councillor warns of a shock to the subject. Nothing here tells whether it is real."""

    kind = "forecast"
    councillor_id: str
    by: str
    in_days: float
    load: float
    days: float
    hits: int
    """Their record when they made it, as is `false_alarms`."""
    false_alarms: int
    weight: float
    """Of their vote, in times the council's mean."""
    belief: float
    """The chance that the council gave it."""

    @property
    def starts(self) -> int:
        """The tick at which they expect the shock, which is on the hour."""
        return round((self.tick + ticks(self.in_days)) / TICKS_PER_HOUR) * TICKS_PER_HOUR


@attrs.frozen(kw_only=True)
class ForecastSettled(Event):
    """Reports showed whether a forecast for the subject came true."""

    kind = "forecast_settled"
    councillor_id: str
    by: str
    asked_before: float
    """The work asked in a day, by the reports, when it was made. `asked` is that now."""
    asked: float | None = None
    hit: bool | None = None
    """None if there was no news in time, as after a stop."""

    @property
    def forecast(self) -> Link:
        return self.caused_by[0]


@attrs.frozen
class Abstained(Event):
    """A seat or a policy gave no estimate that could be used."""

    kind = "abstention"


@attrs.frozen(kw_only=True)
class PlanDrafted(Event):
    """A set of a competitive council, which is the subject, put a plan forward."""

    kind = "plan"
    outlook: Mapping[str, float] = other_details()
    """By work type: the hands needed or, where nobody estimates, the case for more."""


@attrs.frozen
class RulebookFollowed(Event):
    """A motion became an order with no vote."""

    kind = "rulebook"


@attrs.frozen(kw_only=True)
class OrderIssued(Event):
    """A councillor is to raise or lower the staff of the subject. Its id is the task's."""

    kind = "order"
    choice: str
    workers: int
    councillor: str
    pattern: str


@attrs.frozen(kw_only=True)
class InspectionIssued(Event):
    """A probationer is to size up the subject. Its id is the task's."""

    kind = "inspection"
    councillor: str


@attrs.frozen(kw_only=True)
class TaskClosed(Event):
    """A task got its review. The subject is its holder."""

    work_type: str
    workers_found: int
    review: float
    hours: float
    feedback: float | None = None
    """From 1 to 5. A task that was halted gets none."""

    @property
    def task(self) -> Link:
        return self.caused_by[0]


@attrs.frozen
class TaskPassed(TaskClosed):
    kind = "task_done"


@attrs.frozen
class TaskFailed(TaskClosed):
    kind = "task_failed"


@attrs.frozen(kw_only=True)
class RunawayBegan(Event):
    """The subject lost track of an order. The figures are theirs at that moment."""

    kind = "runaway"
    task_id: str
    how: str
    happiness: int
    performance: float
    doubt: float


@attrs.frozen(kw_only=True)
class RunawayEnded(Event):
    kind = "runaway_over"
    task_id: str
    work_type: str
    work_lost: float
    """In worker-days."""
    hours: float
    ended_by: str


@attrs.frozen(kw_only=True)
class AlertRaised(Event):
    """One of the conditions under `monitoring.alerts` became true."""

    kind = "alert"
    alert: str
    condition: str
    action: str
    readings: Mapping[str, float] = other_details()


# The subject of each of the rest is a councillor.


@attrs.frozen
class Hired(Event):
    kind = "hire"


@attrs.frozen
class PutOnProbation(Event):
    kind = "probation"


@attrs.frozen
class PassedProbation(Event):
    kind = "graduation"


@attrs.frozen
class Promoted(Event):
    kind = "councillor_promoted"


@attrs.frozen
class PerformanceReviewed(Event):
    kind = "performance_review"


@attrs.frozen
class MentorAssigned(Event):
    kind = "mentorship"


@attrs.frozen
class WeightAdjusted(Event):
    kind = "weight_rule"


@attrs.frozen
class Warned(Event):
    kind = "warning"


@attrs.frozen
class WarningCleared(Event):
    kind = "warning_cleared"


@attrs.frozen
class Fired(Event):
    kind = "firing"


@attrs.frozen
class Resigned(Event):
    kind = "quit"
