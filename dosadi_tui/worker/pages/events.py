"""An event on its page. Some kinds have more to show than their sentence and their details."""

from collections.abc import Callable
from typing import Any

from dosadi_tui.text.page import Entry, Link, entry, facts, section
from dosadi_tui.text.spans import Span, join
from dosadi_tui.worker.conditions import condition_in_words
from dosadi_tui.worker.pages import estimates, forecasts, instructions, moves, oversight
from dosadi_tui.worker.pages.parts import answer, aside, link_to
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.pages.votes import votes_on
from dosadi_tui.worker.wording import event_text
from sim import events
from sim.core.clock import ticks, when
from sim.core.text import capital
from sim.events import Event
from sim.views import WORK_NAMES, AdminLogEntry, RunView, Vote, WorkType

_Body = Callable[[RunView, Any], list[Entry]]
"""It gives the answer for one kind of event, and then the evidence."""

_VOTES_SHOWN = 8
_ON_TENURE = (
    *(events.PutOnProbation, events.PerformanceReviewed),
    *(events.Warned, events.Fired, events.Resigned),
)
_TITLES = {
    "crew_inspection": "Inspection",
    "instruction_over": "Instruction",
    "task_done": "Review",
    "task_failed": "Review",
    "loop_monitored": "Try",
    "loop_exceeded": "Out of tries",
    "delegation_monitored": "Hand-down",
    "delegation_depth_exceeded": "Hand-down refused",
    "reflection_monitored": "Rethink",
    "reflection_recursion": "Rethink refused",
}
_REASONS: dict[type[Event], str] = {
    events.CrewFounded: "as the workers who came need more crews",
    events.InspectionIssued: "as a councillor on probation needs tasks to be judged by",
    events.PassedProbation: "having served its days and done its tasks",
    events.WeightAdjusted: "by the dynamic weight rules",
    events.ShockEnded: "as it has run its course",
}
"""Why, for the kinds of event that have one cause and whose sentence leaves it out."""


def title_of(event: Event) -> str:
    if events.is_handoff(event):
        return "Hand-off"
    return _TITLES.get(event.name()) or capital(event.name().replace("_", " "))


def event_entries(view: RunView, event: Event) -> list[Entry]:
    """Its answer, its time and risk, and the evidence that its kind has."""
    risk = Span(f"{event.risk} risk", "warn" if event.risk == "medium" else "bad")
    moment = Span(when(event.tick).capitalize(), "dim")
    if events.is_handoff(event):
        first, *rest = instructions.handoff_entries(view, event)
    else:
        first, *rest = _BODIES.get(type(event), _plain)(view, event)
    return [first, entry(join([moment, risk if event.risk != "low" else ""])), *rest]


def closing_entries(view: RunView, event: Event) -> list[Entry]:
    """What follows its causes and effects."""
    on_tenure = isinstance(event, _ON_TENURE)
    return [
        *(estimates.marks_section(view, event.subject, event.tick) if on_tenure else ()),
        *section("About", subject_entries(view, event.subject)),
    ]


def first_link(view: RunView, event: Event) -> Link | None:
    """Where enter leads, if not to its first cause."""
    match event:
        case events.ShockBegan():  # Nobody asks why it came, but what was done about it.
            return next(map(link_to, _votes_during(view, event)), None)
        case events.WorkersMoved() | events.OrderIssued():
            return moves.warning_behind(view, event)
        case events.CouncilBriefed():
            return next(map(link_to, view.records.causes_of(event, AdminLogEntry)), None)
        case events.ForecastMade():
            return Link("councillor", event.councillor_id)
    return None


def subject_entries(view: RunView, subject: str) -> list[Entry]:
    if subject in WORK_NAMES:
        return [entry(WorkType(subject).label, link=Link("work", subject))]
    member = view.councillors.get(subject)
    return [entry(member.name, link=Link("councillor", subject))] if member else []


def _plain(view: RunView, event: Event) -> list[Entry]:
    clauses = filter(None, [event_text(view, event).rstrip("."), _REASONS.get(type(event))])
    return [answer(f"{', '.join(clauses)}.")]


def _command(view: RunView, event: events.CommandGiven) -> list[Entry]:
    by, reason = view.given_by(event), event.arguments.get("reason")
    source = f"a command from {'the ' * (by == 'operator')}{by or 'the scenario'}"
    why = f", for this reason: {reason}" if reason else ""
    return [answer(f"{event_text(view, event)}: {source}{why}.")]


def _alert(view: RunView, alert: events.AlertRaised) -> list[Entry]:
    readings = [(capital(condition_in_words(k)), f"{v:,g}") for k, v in alert.readings.items()]
    return [answer(f"{event_text(view, alert)}."), *section("When it was raised", facts(*readings))]


def _monitor(view: RunView, event: events.SupervisionEvent) -> list[Entry]:
    return [
        *_plain(view, event),
        aside(
            "The task supervisor counts each order's tries, rethinks and hand-downs against a cap."
        ),
    ]


def _shock(view: RunView, shock: events.ShockBegan) -> list[Entry]:
    votes = listed(view, _votes_during(view, shock), _VOTES_SHOWN)
    return [*_plain(view, shock), *section("The council's answer", votes, "No vote on it so far.")]


def _votes_during(view: RunView, shock: events.ShockBegan) -> list[Vote]:
    """Oldest first."""
    end = shock.tick + ticks(shock.days)
    votes = votes_on(view, WorkType(shock.subject))
    return [vote for vote in votes if shock.tick <= vote.tick <= end][::-1]


_BODIES: dict[type[Event], _Body] = {
    events.CommandGiven: _command,
    events.AlertRaised: _alert,
    events.ShockBegan: _shock,
    events.CouncilBriefed: estimates.briefing_entries,
    events.ForecastMade: forecasts.forecast_entries,
    events.ForecastSettled: forecasts.settlement_entries,
    events.WorkersMoved: moves.move_entries,
    events.OrderIssued: moves.order_entries,
    events.TaskPassed: moves.review_entries,
    events.TaskFailed: moves.review_entries,
    events.RunawayBegan: oversight.runaway_entries,
    events.AuditBegan: oversight.audit_entries,
    events.AuditConcluded: oversight.verdict_entries,
    events.SupervisorDismissed: oversight.dismissal_entries,
    events.SurgeBegan: instructions.surge_entries,
    events.CrewInspectionBegan: instructions.inspection_entries,
    events.CrewInspected: instructions.finding_entries,
    events.ContagionTraced: instructions.traced_entries,
    events.InstructionTraced: instructions.traced_entries,
    **dict.fromkeys(
        (events.LoopMonitored, events.ReflectionMonitored, events.DelegationMonitored), _monitor
    ),
    **dict.fromkeys(
        (events.LoopExceeded, events.ReflectionExceeded, events.DelegationExceeded), _monitor
    ),
}
