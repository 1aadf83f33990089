"""A crew's page: who leads it, what they report beside their siblings, and its members."""

from dosadi_tui.text.grades import MORALE, STRESS, grade
from dosadi_tui.text.page import Entry, Link, Page, entry, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.colonist import DOING
from dosadi_tui.worker.pages.parts import as_json, find_crew, gone, newest_events
from dosadi_tui.worker.pages.reports import author_entries, siblings_section
from dosadi_tui.worker.pages.summaries import listed
from sim.colony import needs
from sim.colony.colony import Colony
from sim.colony.people import Crew
from sim.core.text import plural
from sim.events import CrewEvent
from sim.simulation import Simulation

_REPORTS_SHOWN, _AUDITS_SHOWN = 7, 6


def crew_page(simulation: Simulation, crew_id: str) -> Page:
    if (crew := find_crew(simulation, crew_id)) is None:
        return gone("Crew", "This crew has been dissolved, and its members work in others.")
    colony, history, work = simulation.world.colony, simulation.history, crew.department.work_type
    reports = [report for report in reversed(history.reports) if report.crew_id == crew.id]
    audits = (
        event
        for event in newest_events(history)
        if isinstance(event, CrewEvent) and event.crew_id == crew.id
    )
    entries = (
        *author_entries(simulation, crew.supervisor.id, colony.name(crew.supervisor)),
        *(siblings_section(simulation, reports[0]) if reports else ()),
        *section("Latest reports", listed(simulation, reports, _REPORTS_SHOWN), "None yet."),
        *section("Audits", listed(simulation, audits, _AUDITS_SHOWN)),
        *section(plural(len(crew.members), "member"), _members(colony, crew)),
        *section("Part of", [entry(work.label, link=Link("work", work.value))]),
    )
    record = {
        "crew_id": crew.id,
        "work_type": work,
        "supervisor": crew.supervisor.id,
        "in_post_since": crew.in_post_since,
        "members": [member.id for member in crew.members],
    }
    return Page(f"Crew {crew.label}", entries, as_json(record))


def _members(colony: Colony, crew: Crew) -> list[Entry]:
    rows = [
        (
            Span(colony.name(member), "strong" if member is crew.supervisor else ""),
            DOING[member.goal],
            Span(f"{member.stress:.0%}", grade(member.stress, STRESS, fine="")),
            Span(f"{member.morale:.0%}", grade(member.morale, MORALE, fine="")),
            f"{needs.proficiency(member, crew.department.index, colony.settings.work):.0%}",
        )
        for member in crew.members
    ]
    links = [Link("colonist", member.id) for member in crew.members]
    return grid(rows, links, head=("Name", "Now", "Stress", "Morale", "Skill"), right=(2, 3, 4))
