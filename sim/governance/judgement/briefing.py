"""Drawing up the briefing: the one door through which the colony reaches anyone's estimate."""

from collections.abc import Sequence
from types import MappingProxyType

from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import TICKS_PER_HOUR, day_of
from sim.governance.judgement.belief import briefed_forecasts
from sim.governance.judgement.transfers import expected_staff
from sim.governance.office import Office
from sim.policy import Briefing, PastDay, Report, Work

DAYS_REMEMBERED = 7
UNTESTED_CREDIBILITY = 0.6
"""That of a supervisor who has never been audited."""


def make_briefing(office: Office) -> Briefing:
    """What the council may know at this moment. Making it changes nothing."""
    colony, expected = office.colony, expected_staff(office)
    reports = latest_reports(office)
    work = {
        kind.value: Work(
            department.staff,
            department.founding,
            department.level,
            tuple(_report(office, entry) for entry in reports[kind]),
            tuple(office.state.judgement.recent.get(kind, ())),
            expected[kind] - department.staff,
            office.is_fixed(kind),
        )
        for kind, department in colony.departments.items()
    }
    day, state = day_of(office.recorder.tick), colony.state
    population, reserve = len(state.colonists), len(state.reserve)
    forecasts = briefed_forecasts(office)
    return Briefing(
        day, population, reserve, MappingProxyType(work), office.streams.seed, forecasts
    )


def work_as_reported(office: Office, work: WorkType) -> Work:
    """One work type's part of a briefing, with only its staff, its gauge and its reports."""
    department = office.colony.departments[work]
    reports = tuple(_report(office, entry) for entry in latest_reports(office, [work])[work])
    return Work(department.staff, department.founding, department.level, reports)


def remember(office: Office, briefing: Briefing) -> None:
    """Keep today's figures for the briefings of the coming week."""
    for kind in WORK_TYPES:
        work = briefing.work[kind]
        today = PastDay(briefing.day, work.staff, work.gauge, work.asked, work.undone)
        office.state.judgement.recent[kind] = [*work.recent, today][-DAYS_REMEMBERED:]


def latest_reports(
    office: Office, kinds: Sequence[WorkType] = WORK_TYPES
) -> dict[WorkType, list[AdminLogEntry]]:
    """The newest report of each crew that still exists."""
    readings = office.colony.readings() if office.staffing.use_reports else {}
    wanted = [readings[work].reports for work in kinds if work in readings]
    newest = {entry.crew_id: entry for reports in wanted for entry in reversed(reports)}
    departments = office.colony.departments
    return {
        work: [entry for crew in departments[work].crews if (entry := newest.get(crew.id))]
        for work in kinds
    }


def credibility_of(office: Office, author_id: str) -> float:
    known = office.state.oversight.credibility.get(author_id)
    return known.value if known else UNTESTED_CREDIBILITY


def _report(office: Office, entry: AdminLogEntry) -> Report:
    metrics = entry.metrics
    return Report(
        crew=entry.crew_label,
        author=entry.author_name,
        credibility=credibility_of(office, entry.author_agent_id),
        hours_ago=(office.recorder.tick - entry.tick) // TICKS_PER_HOUR,
        share=metrics["share_of_staff"],
        asked=metrics["work_asked"],
        undone=metrics["work_undone"],
        episodes=int(metrics["episodes_work_related"]),
        strained=int(metrics["episodes_strain"]),
        queued=int(metrics["episodes_queue_issues"]),
        gone_wrong=int(metrics["episodes_incidents"]),
        flagged=entry.flagged,
    )
