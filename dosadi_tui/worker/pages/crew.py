"""A crew's page: who leads it, what they report beside their siblings, and its members."""

from dosadi_tui.text.grades import MORALE, STRESS, grade
from dosadi_tui.text.page import Entry, Link, Page, entry, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.colonist import DOING
from dosadi_tui.worker.pages.parts import as_json, gone
from dosadi_tui.worker.pages.reports import author_entries, siblings_section
from dosadi_tui.worker.pages.summaries import listed
from sim.core.text import plural
from sim.events import CrewEvent
from sim.views import ColonistView, RunView, WorkType

_REPORTS_SHOWN, _AUDITS_SHOWN = 7, 6


def crew_page(view: RunView, crew_id: str) -> Page:
    if (crew := view.crew(crew_id)) is None:
        return gone("Crew", "This crew has been dissolved, and its members work in others.")
    work, members = crew.work_type, view.members_of(crew)
    reports = [report for report in reversed(view.records.reports) if report.crew_id == crew.id]
    audits = (
        event
        for event in view.records.newest_events()
        if isinstance(event, CrewEvent) and event.crew_id == crew.id
    )
    entries = (
        *author_entries(view, crew.supervisor_id, crew.supervisor_name),
        *(siblings_section(view, reports[0]) if reports else ()),
        *section("Latest reports", listed(view, reports, _REPORTS_SHOWN), "None yet."),
        *section("Audits", listed(view, audits, _AUDITS_SHOWN)),
        *section(plural(len(members), "member"), _members(members, work)),
        *section("Part of", [entry(work.label, link=Link("work", work.value))]),
    )
    record = {
        "crew_id": crew.id,
        "work_type": work,
        "supervisor": crew.supervisor_id,
        "in_post_since": crew.in_post_since,
        "members": [member.id for member in members],
    }
    return Page(f"Crew {crew.label}", entries, as_json(record))


def _members(members: list[ColonistView], work: WorkType) -> list[Entry]:
    rows = [
        (
            Span(member.name, "strong" if member.tier == 2 else ""),
            DOING[member.goal],
            Span(f"{member.stress:.0%}", grade(member.stress, STRESS, fine="")),
            Span(f"{member.morale:.0%}", grade(member.morale, MORALE, fine="")),
            f"{member.proficiency[work]:.0%}",
        )
        for member in members
    ]
    links = [Link("colonist", member.id) for member in members]
    return grid(rows, links, head=("Name", "Now", "Stress", "Morale", "Skill"), right=(2, 3, 4))
