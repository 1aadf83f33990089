"""A crew's page: who leads it, what they report beside their siblings, and its members."""

from dosadi_tui.text.grades import MORALE, STRESS, grade
from dosadi_tui.text.page import Entry, Link, Page, entry, grid, section
from dosadi_tui.text.spans import Span
from dosadi_tui.worker.pages.colonist import DOING
from dosadi_tui.worker.pages.instructions import handoffs_of
from dosadi_tui.worker.pages.parts import answer, as_json, gone, of_kind
from dosadi_tui.worker.pages.reports import author_entries, siblings_section, what_it_reports
from dosadi_tui.worker.pages.summaries import listed
from dosadi_tui.worker.wording import and_list, duration, times
from sim.core.clock import TICKS_PER_DAY
from sim.core.text import plural
from sim.events import AuditConcluded, CrewEvent, CrewInspected, DelegationMonitored
from sim.views import AdminLogEntry, ColonistView, CrewView, RunView, WorkType

_REPORTS_SHOWN, _CHECKS_SHOWN, _HANDOFFS_SHOWN = 7, 4, 4
_FINDING_COUNTS_TICKS = 4 * TICKS_PER_DAY


def crew_page(view: RunView, crew_id: str) -> Page:
    if (crew := view.crew(crew_id)) is None:
        return gone("Crew", "This crew has been dissolved, and its members work in others.")
    work, members = crew.work_type, view.members_of(crew)
    reports = [report for report in reversed(view.records.reports) if report.crew_id == crew.id]
    checks = [e for e in of_kind(view.records.newest_events(), CrewEvent) if e.crew_id == crew.id]
    handoffs = handoffs_of(view, crew.label, view.tick - TICKS_PER_DAY, view.tick)
    entries = (
        answer(_answer(view, crew, reports, checks, handoffs)),
        *author_entries(view, crew.supervisor_id, crew.supervisor_name),
        *section("Checks", listed(view, checks, _CHECKS_SHOWN)),
        *section("Hand-offs in the last day", listed(view, handoffs, _HANDOFFS_SHOWN)),
        *(siblings_section(view, reports[0]) if reports else ()),
        *section("Latest reports", listed(view, reports, _REPORTS_SHOWN), "None yet."),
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


def _answer(
    view: RunView,
    crew: CrewView,
    reports: list[AdminLogEntry],
    checks: list[CrewEvent],
    handoffs: list[DelegationMonitored],
) -> str:
    """What stands out about it or, if nothing does, what it last reported."""
    news = []
    if view.work[crew.work_type].stopped:
        news.append(f"is stopped by {'the lockdown' if view.lockdown else 'a quarantine'}")
    if given := sum(each.crew == crew.label for each in handoffs):
        news.append(f"handed on an instruction {times(given)} in the last day")
    recent = [each for each in checks if view.tick - each.tick < _FINDING_COUNTS_TICKS]
    for finding in of_kind(recent, CrewInspected)[:1]:
        ago = duration(view.tick - finding.tick)
        news.append(f"had its work found {finding.verdict} {ago} ago")
    for audit in of_kind(recent, AuditConcluded)[:1]:
        news.append(f"had a report found {'false' if audit.is_false else 'true'} by an audit")
    last = what_it_reports(reports[0]) if reports else "has not reported yet"
    return f"{crew.label} {and_list(news) or last}."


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
