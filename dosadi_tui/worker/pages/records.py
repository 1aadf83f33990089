"""The page of any record: what it says, then its causes and its effects."""

from collections.abc import Sequence

import attrs

from dosadi_tui.text.page import Entry, Link, Page, entry, facts, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.frames.incidents.incident import is_hand_on
from dosadi_tui.worker.pages import events
from dosadi_tui.worker.pages.estimates import estimate_entries, mark_entries
from dosadi_tui.worker.pages.parts import aged_out, and_more, as_json, link_to, newest_events, stamp
from dosadi_tui.worker.pages.reports import report_entries
from dosadi_tui.worker.pages.summaries import listed, summary
from dosadi_tui.worker.pages.votes import vote_entries
from sim.colony.reports import AdminLogEntry
from sim.core.clock import when
from sim.core.records import Record
from sim.council.records import GraveyardRecord, HappinessChange, Vote
from sim.events import Event, SupervisionEvent
from sim.governance.judgement.records import Estimate, EstimateMark
from sim.simulation import Simulation

_MOST_LISTED = 40


def record_page(simulation: Simulation, link: Link) -> Page:
    history = simulation.history
    if (record := _as_known(history.get(link.id))) is None:
        return aged_out(link)
    title, entries = _describe(simulation, record)
    shown = {each.link for each in entries}
    causes = [link_to(cause) for cause in dict.fromkeys(getattr(record, "caused_by", ()))]
    effects = [each for each in history.effects_of(link.id) if link_to(each) not in shown]
    effects.sort(key=lambda each: isinstance(each, HappinessChange))  # Moods come last.
    entries += section("Because of", _causes(simulation, [c for c in causes if c not in shown]))
    entries += section("Led to", _list(simulation, effects))
    if link.repeats:
        entries += section("The same incident", _incident(simulation, set(link.repeats)))
    raw: object = record
    start = causes[0] if causes else None
    if isinstance(record, Event):
        entries += events.closing_entries(simulation, record)
        raw = record.details if isinstance(record, SupervisionEvent) else record.to_table()
        start = events.answer_to(simulation, record) or start
    elif isinstance(record, Estimate | EstimateMark | HappinessChange):
        entries += section("About", events.subject_entries(simulation, record.councillor_id))
    return Page(title, tuple(entries), as_json(raw), start=start)


def _as_known(record: Record | None) -> Record | None:
    """A grave holds its councillor's aptitude, which the council never learns."""
    if isinstance(record, GraveyardRecord):
        known = {key: value for key, value in record.final_metrics.items() if key != "aptitude"}
        return attrs.evolve(record, final_metrics=known)
    return record


def _describe(simulation: Simulation, record: Record) -> tuple[str, list[Entry]]:
    match record:
        case AdminLogEntry():
            return f"Report on {record.crew_label}", report_entries(simulation, record)
        case Estimate():
            return f"{record.name}'s estimate", estimate_entries(simulation, record)
        case EstimateMark():
            return f"{record.name}'s mark", mark_entries(simulation, record)
        case Vote():
            return "Vote", vote_entries(simulation, record)
        case Event():
            return events.title_of(record), events.event_entries(simulation, record)
        case HappinessChange():
            return "Happiness", _happiness(simulation, record)
    assert isinstance(record, GraveyardRecord)
    return f"Grave of {record.councillor_name}", _grave(record)


def _causes(simulation: Simulation, links: list[Link]) -> list[Entry]:
    rows = []
    for link in links:
        cause = simulation.history.get(link.id)
        aged = Span(f"{link.id} has aged out; a rewind reaches it", "dim")
        rows.append((stamp(link.tick or 0), summary(simulation, cause) if cause else aged))
    return grid(rows, links)


def _incident(simulation: Simulation, ids: set[str]) -> list[Entry]:
    """Crews hand an instruction on so often that those events would crowd out the rest."""
    found = (event for event in newest_events(simulation.history) if event.id in ids)
    return _list(simulation, sorted(found, key=is_hand_on))


def _list(simulation: Simulation, records: Sequence[Record]) -> list[Entry]:
    return [*listed(simulation, records, _MOST_LISTED), *and_more(len(records) - _MOST_LISTED)]


def _happiness(simulation: Simulation, change: HappinessChange) -> list[Entry]:
    return [
        entry(summary(simulation, change)),
        entry(),
        *facts(("When", when(change.tick)), ("Left it at", f"{change.happiness:.0f}")),
    ]


def _grave(grave: GraveyardRecord) -> list[Entry]:
    return [
        entry(Span(grave.reason, "strong")),
        entry(),
        *facts(
            ("When", when(grave.tick)),
            ("Votes", f"{grave.wins:,} won, {grave.losses:,} lost, of {grave.total_votes:,}"),
            *events.in_words(grave.final_metrics),
        ),
    ]
