"""Single crews: the rows to which a day's reports unfold, and those to choose a crew from."""

from dosadi_tui.protocol.commands import CrewRow
from dosadi_tui.protocol.frames import ReportRow
from dosadi_tui.text.spans import Span, join, line
from dosadi_tui.worker.frames.contradictions import odd_one_out
from dosadi_tui.worker.frames.reports import flags_of
from dosadi_tui.worker.frames.truth import faults_behind
from sim.core.clock import day_of
from sim.views import (
    DISMISSED,
    DOUBTED,
    AdminLogEntry,
    CrewPlace,
    CrewView,
    RunView,
    WorkType,
    whole_claim,
)


def reports_of_day(
    view: RunView, work: WorkType, day: int, *, reveals: bool
) -> tuple[ReportRow, ...]:
    kept = [each for each in view.records.reports if each.work_type is work]
    eve, reports = ([each for each in kept if day_of(each.tick) == n] for n in (day - 1, day))
    if not reports:
        return ()
    odd = odd_one_out(reports, view.settings.audits.conflict_above, eve)
    if odd and odd.report in eve:
        reports.insert(0, odd.report)
    faults = faults_behind(view, reports) if reveals else {}
    rows = []
    for report in sorted(reports, key=lambda each: CrewPlace.named(each.crew_id)):
        strain = report.share_of("episodes_strain")
        strained = Span(f"{strain:.0%} strained", "" if report.flagged else "dim")
        stands_out = odd and (report is odd.report or not odd.outvoted)
        claim = _claim(report, "warn strong" if stands_out else "")
        hidden = [Span(word, "bad strong") for word in faults.get(report.id, ())]
        credibility = _credibility(view, report.author_agent_id)
        first_name = report.author_name.partition(" ")[0]
        rows.append(
            ReportRow(
                key=f"{day} {report.id}",
                tick=report.tick,
                work=work.value,
                label=report.crew_label,
                record=report.id,
                text=join([*hidden, claim, report.author_name, credibility, strained]),
                brief=join([*hidden, credibility, claim or strained, first_name], " "),
                flags=flags_of([report]),
                names=f"{report.crew_label} {report.author_name}",
                strain=strain,
                is_crew=True,
            )
        )
    return tuple(rows)


def crew_rows(view: RunView, crews: list[CrewView]) -> tuple[CrewRow, ...]:
    latest = {report.author_agent_id: report for report in view.recent_reports()}
    return tuple(
        CrewRow(
            crew.id,
            crew.label,
            crew.supervisor_name,
            line(_claim(report) if (report := latest.get(crew.supervisor_id)) else ""),
            line(_credibility(view, crew.supervisor_id)),
        )
        for crew in crews
    )


def _claim(report: AdminLogEntry, tone: str = "") -> Span | str:
    """Under model 1, a report says nothing of the hands that are needed."""
    stated = "work_asked" in report.metrics
    return Span(f"needs {whole_claim(report):,.0f}", tone) if stated else ""


def _credibility(view: RunView, author_id: str) -> Span | str:
    known = view.credibility_of(author_id)
    if known is None:
        return ""
    if known.value == DISMISSED:
        return Span("dismissed", "bad")
    return Span("doubted", "warn") if known.value <= DOUBTED else Span("cleared", "good")
