"""The page of any record: what it says, then its causes and its effects."""

from collections.abc import Sequence

from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages import events
from dosadi_tui.worker.pages.estimates import estimate_entries, mark_entries
from dosadi_tui.worker.pages.parts import aged_out, and_more, answer, as_json, aside, link_to, stamp
from dosadi_tui.worker.pages.reports import report_entries
from dosadi_tui.worker.pages.summaries import listed, summary
from dosadi_tui.worker.pages.votes import vote_entries
from dosadi_tui.worker.wording import councillor_name, in_screen_words
from sim.core.clock import when
from sim.core.text import plural
from sim.events import CouncilBriefed, Event, ForecastMade, SupervisionEvent, is_handoff
from sim.views import (
    AdminLogEntry,
    Estimate,
    EstimateMark,
    GraveyardRecord,
    HappinessChange,
    Record,
    RunView,
    Vote,
    field_label,
)

_MOST_LISTED = 40


def record_page(view: RunView, link: Link) -> Page:
    if (record := view.records.get(link.id)) is None:
        return aged_out(link)
    title, entries = _describe(view, record)
    shown = {each.link for each in entries}
    causes = [link_to(cause) for cause in dict.fromkeys(getattr(record, "caused_by", ()))]
    effects = [each for each in view.records.effects_of(link.id) if link_to(each) not in shown]
    if isinstance(record, ForecastMade):  # Every briefing repeats it, whatever that is about.
        effects = [each for each in effects if not isinstance(each, CouncilBriefed)]
    effects.sort(key=lambda each: isinstance(each, HappinessChange))  # Moods come last.
    entries += section("Because of", _causes(view, [c for c in causes if c not in shown]))
    entries += section("Led to", _list(view, effects))
    if link.repeats:
        told = {each.link.id for each in entries if each.link}
        entries += section("The same incident", _incident(view, set(link.repeats) - told))
    raw: object = record
    start = causes[0] if causes else None
    if isinstance(record, Event):
        entries += events.closing_entries(view, record)
        raw = record.details if isinstance(record, SupervisionEvent) else record.to_table()
        start = events.first_link(view, record) or start
    elif isinstance(record, Estimate | EstimateMark | HappinessChange):
        entries += section("About", events.subject_entries(view, record.councillor_id))
    return Page(title, tuple(entries), as_json(raw), start=start)


def _describe(view: RunView, record: Record) -> tuple[str, list[Entry]]:
    match record:
        case AdminLogEntry():
            return f"Report on {record.crew_label}", report_entries(view, record)
        case Estimate():
            return f"{record.name}'s estimate", estimate_entries(view, record)
        case EstimateMark():
            return f"{record.name}'s mark", mark_entries(view, record)
        case Vote():
            return "Vote", vote_entries(view, record)
        case Event():
            return events.title_of(record), events.event_entries(view, record)
        case HappinessChange():
            return "Happiness", _happiness(view, record)
    assert isinstance(record, GraveyardRecord)
    return f"Grave of {record.councillor_name}", _grave(record)


def _causes(view: RunView, links: list[Link]) -> list[Entry]:
    rows = []
    for link in links:
        cause = view.records.get(link.id)
        aged = Span("A record that has aged out; a rewind reaches it", "dim")
        rows.append((stamp(link.tick or 0), summary(view, cause) if cause else aged))
    return grid(rows, links)


def _incident(view: RunView, ids: set[str]) -> list[Entry]:
    """Crews hand an instruction on so often that those events would crowd out the rest."""
    found = (event for event in view.records.newest_events() if event.id in ids)
    return _list(view, sorted(found, key=is_handoff))


def _list(view: RunView, records: Sequence[Record]) -> list[Entry]:
    return [*listed(view, records, _MOST_LISTED), *and_more(len(records) - _MOST_LISTED)]


def _happiness(view: RunView, change: HappinessChange) -> list[Entry]:
    name, way = councillor_name(view, change.councillor_id), "fell" if change.change < 0 else "rose"
    moved = f"{way} by {abs(change.change):.0f} to {change.happiness:.0f}"
    return [
        answer(f"{name}'s happiness {moved}: {in_screen_words(view, change.reason)}."),
        aside(when(change.tick).capitalize()),
    ]


def _grave(grave: GraveyardRecord) -> list[Entry]:
    figures, (how, _, why) = grave.final_metrics, grave.reason.partition(": ")
    left = "quit" if how == "Quit" else "was fired"
    served = plural((grave.terminated_at - grave.created_at).days, "day")
    parts = ("quality_score", "speed_score", "feedback_score", "success_rate")
    scores = [f"{part.partition('_')[0]} {figures[part]:.0%}" for part in parts]
    return [
        answer(f"{grave.councillor_name} {left} after {served}: {why}."),
        aside(when(grave.tick).capitalize()),
        entry(),
        *facts(
            ("Field", field_label(figures["specialization"])),
            ("Performance", f"{figures['performance']:.0%}: {', '.join(scores)}"),
            ("Happiness", f"{figures['happiness']:.0f}"),
            ("Tasks", f"{figures['tasks']:,}"),
            ("Votes", f"{grave.wins:,} won, {grave.losses:,} lost, of {grave.total_votes:,}"),
        ),
    ]
