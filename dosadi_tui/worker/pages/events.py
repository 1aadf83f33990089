"""An event on its page. Some kinds have more to show than their sentence and their details."""

from collections.abc import Callable, Mapping
from typing import Any

from dosadi_tui.text.page import Entry, Link, entry, facts, section
from dosadi_tui.text.spans import Span, join
from dosadi_tui.worker.pages import estimates, oversight
from dosadi_tui.worker.pages.parts import link_to
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.pages.votes import votes_on
from dosadi_tui.worker.wording import event_text
from sim.core.clock import ticks, when
from sim.events import (
    AuditBegan,
    AuditConcluded,
    ContagionTraced,
    CouncilBriefed,
    Event,
    Fired,
    PerformanceReviewed,
    PutOnProbation,
    Resigned,
    RunawayBegan,
    ShockBegan,
    SupervisorDismissed,
    SurgeBegan,
    Warned,
)
from sim.views import WORK_NAMES, RunView, Vote, WorkType

_VOTES_SHOWN = 8
_SAID_ALREADY = ("timestamp", "tick", "risk_level", "event_id")


def title_of(event: Event) -> str:
    return _words(event.name() if type(event) in _BODIES else event.kind)


def event_entries(view: RunView, event: Event) -> list[Entry]:
    risk = Span(f"{event.risk} risk", "warn" if event.risk == "medium" else "bad")
    moment = Span(when(event.tick).capitalize(), "dim")
    body = _BODIES.get(type(event))
    return [
        entry(Span(event_text(view, event), "strong")),
        entry(join([moment, risk if event.risk != "low" else ""])),
        *(body(view, event) if body else ()),
    ]


def closing_entries(view: RunView, event: Event) -> list[Entry]:
    """What follows its causes and effects. A kind with a body has put its details in words."""
    details = {key: value for key, value in event.details.items() if key not in _SAID_ALREADY}
    on_tenure = isinstance(event, _ON_TENURE)
    return [
        *(estimates.marks_section(view, event.subject, event.tick) if on_tenure else ()),
        *section("About", subject_entries(view, event.subject)),
        *section("Details", [] if type(event) in _BODIES else facts(*in_words(details))),
    ]


def answer_to(view: RunView, event: Event) -> Link | None:
    """Nobody asks why a shock came, but what was done about it: the first vote."""
    votes = _votes_during(view, event) if isinstance(event, ShockBegan) else []
    return link_to(votes[0]) if votes else None


def subject_entries(view: RunView, subject: str) -> list[Entry]:
    if subject in WORK_NAMES:
        return [entry(WorkType(subject).label, link=Link("work", subject))]
    member = view.councillors.get(subject)
    return [entry(member.name, link=Link("councillor", subject))] if member else []


def in_words(details: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(_words(key), _value(value)) for key, value in details.items()]


def _words(key: str) -> str:
    return _value(key).replace("_", " ").capitalize()


def _value(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 3):,g}"
    return WorkType(str(value)).label if value in WORK_NAMES else str(value)


def _shock(view: RunView, shock: ShockBegan) -> list[Entry]:
    votes = listed(view, _votes_during(view, shock), _VOTES_SHOWN)
    return section("The council's answer", votes, "No vote on it so far.")


def _votes_during(view: RunView, shock: ShockBegan) -> list[Vote]:
    """Oldest first."""
    end = shock.tick + ticks(shock.days)
    votes = votes_on(view, WorkType(shock.subject))
    return [vote for vote in votes if shock.tick <= vote.tick <= end][::-1]


_ON_TENURE = PutOnProbation, PerformanceReviewed, Warned, Fired, Resigned
_BODIES: dict[type[Event], Callable[[RunView, Any], list[Entry]]] = {
    ShockBegan: _shock,
    CouncilBriefed: estimates.briefing_entries,
    RunawayBegan: oversight.runaway_entries,
    AuditBegan: oversight.audit_entries,
    AuditConcluded: oversight.finding_entries,
    SupervisorDismissed: oversight.dismissal_entries,
    SurgeBegan: oversight.surge_entries,
    ContagionTraced: oversight.chain_entries,
}
