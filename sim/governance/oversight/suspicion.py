"""Where the council audits by itself: reports that their siblings, or the gauge, contradict."""

import contextlib
import statistics

from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WorkType
from sim.core.clock import TICKS_PER_HOUR, ticks
from sim.core.errors import InputError
from sim.core.numbers import mean, relative_gap
from sim.core.records import link_to
from sim.governance.judgement.briefing import credibility_of, latest_reports
from sim.governance.office import Office
from sim.governance.oversight import audits, checks

COMPARABLE_WITHIN_TICKS = 6 * TICKS_PER_HOUR
"""Reports written further apart than this may differ just because the work has changed."""
LOW_GAUGE = 0.8
LITTLE_UNDONE_DAYS = 0.15
LINKED_SIBLINGS = 6


def audit_conflicts(office: Office) -> None:
    """At most one audit for each work type a day, of the report that stands out most."""
    if not (office.settings.audits.enabled and office.staffing.use_reports):
        return
    most = office.settings.audits.council_checks
    for work, reports in latest_reports(office).items():
        if office.procedure.rations_checks and checks.spent_today(office) >= most:
            return
        if office.is_stopped(work) or not (suspects := _suspects(office, work, reports)):
            continue
        for report, why in suspects:
            siblings = [link_to(each) for each in reports if each is not report]
            with contextlib.suppress(InputError):  # then the next most suspect is taken
                crew = office.colony.find_crew(report.crew_id)
                audits.begin(office, crew, why, *siblings[:LINKED_SIBLINGS])
                break


def whole_claim(report: AdminLogEntry) -> float:
    """The hands that its whole work type needs, if every crew is like this one."""
    return audits.claim_of(report) / report.metrics["share_of_staff"]


def _suspects(
    office: Office, work: WorkType, reports: list[AdminLogEntry]
) -> list[tuple[AdminLogEntry, str]]:
    """Those who have not been cleared lately, with the reason; the furthest from the rest first."""
    if not reports:
        return []
    written = statistics.median_low(report.tick for report in reports)
    peers = [report for report in reports if abs(report.tick - written) <= COMPARABLE_WITHIN_TICKS]
    limit = office.settings.audits.conflict_above
    gauge_objects = _gauge_objects(office, work, peers)
    everyone = list(map(whole_claim, peers))
    if not gauge_objects and relative_gap(max(everyone), min(everyone)) <= limit:
        return []
    believed = [r for r in peers if credibility_of(office, r.author_agent_id) > audits.DOUBTED]
    claims = sorted(map(whole_claim, believed or peers))
    middle = statistics.median(claims)
    found = []
    for report in sorted(peers, key=lambda r: -abs(relative_gap(whole_claim(r), middle))):
        claim = whole_claim(report)
        if _is_cleared(office, report):
            continue
        if max(relative_gap(claim, claims[0]), relative_gap(claims[-1], claim)) > limit:
            found.append((report, "its sibling crews tell another story"))
        elif gauge_objects:
            found.append((report, f"the {work.gauge} gauge falls, yet little is said to be undone"))
    return found


def _gauge_objects(office: Office, work: WorkType, reports: list[AdminLogEntry]) -> bool:
    level = office.colony.departments[work].level
    earlier = office.state.judgement.recent.get(work)
    undone = mean(report.metrics["work_undone"] for report in reports)
    asked = mean(report.metrics["work_asked"] for report in reports)
    falling = bool(earlier and level < earlier[-1].gauge)
    return falling and level < LOW_GAUGE and undone < LITTLE_UNDONE_DAYS * asked


def _is_cleared(office: Office, report: AdminLogEntry) -> bool:
    known = office.state.oversight.credibility.get(report.author_agent_id)
    rested_at = known.record.tick + ticks(office.settings.audits.rest_days) if known else 0
    return bool(known and known.value == audits.CLEARED and office.recorder.tick < rested_at)
