"""Single crews: the rows to which a day's reports unfold, and those to choose a crew from."""

from dosadi_tui.protocol.commands import CrewRow
from dosadi_tui.protocol.frames import ReportRow
from dosadi_tui.text.spans import Span, join, line
from dosadi_tui.worker.frames.contradictions import odd_one_out
from dosadi_tui.worker.frames.reports import flags_of
from sim.colony.honesty import Honesty
from sim.colony.people import Crew
from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WorkType
from sim.core.clock import day_of
from sim.core.numbers import share
from sim.governance.oversight import audits
from sim.governance.oversight.suspicion import whole_claim
from sim.simulation import Simulation

_LIES = {Honesty.HIDES: "hides", Honesty.PADS: "pads"}


def reports_of_day(
    simulation: Simulation, work: WorkType, day: int, *, reveals: bool
) -> tuple[ReportRow, ...]:
    kept = [each for each in simulation.history.reports if each.work_type is work]
    eve, reports = ([each for each in kept if day_of(each.tick) == n] for n in (day - 1, day))
    if not reports:
        return ()
    odd = odd_one_out(reports, simulation.settings.audits.conflict_above, eve)
    if odd and odd.report in eve:
        reports.insert(0, odd.report)
    spoilt = {crew.id for crew in simulation.world.colony.departments[work].crews if crew.spoilage}
    rows = []
    for report in sorted(reports, key=lambda each: _number_in(each.crew_id)):
        strain = share(report.metrics["episodes_strain"], report.metrics["episodes_work_related"])
        strained = Span(f"{strain:.0%} strained", "" if report.flagged else "dim")
        stands_out = odd and (report is odd.report or not odd.outvoted)
        claim = _claim(report, "warn strong" if stands_out else "")
        truth = [_lie(simulation, report), "spoilt" if report.crew_id in spoilt else ""]
        hidden = [Span(word, "bad strong") for word in truth if word and reveals]
        credibility = _credibility(simulation, report.author_agent_id)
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


def crew_rows(simulation: Simulation, crews: list[Crew]) -> tuple[CrewRow, ...]:
    colony = simulation.world.colony
    latest = {report.author_agent_id: report for report in colony.state.admin_log.entries}
    return tuple(
        CrewRow(
            crew.id,
            crew.label,
            colony.name(crew.supervisor),
            line(_claim(report) if (report := latest.get(crew.supervisor.id)) else ""),
            line(_credibility(simulation, crew.supervisor.id)),
        )
        for crew in crews
    )


def _claim(report: AdminLogEntry, tone: str = "") -> Span | str:
    """Under model 1, a report says nothing of the hands that are needed."""
    stated = "work_asked" in report.metrics
    return Span(f"needs {whole_claim(report):,.0f}", tone) if stated else ""


def _credibility(simulation: Simulation, author_id: str) -> Span | str:
    known = simulation.world.office.state.oversight.credibility.get(author_id)
    if known is None:
        return ""
    if known.value == audits.DISMISSED:
        return Span("dismissed", "bad")
    return Span("doubted", "warn") if known.value <= audits.DOUBTED else Span("cleared", "good")


def _lie(simulation: Simulation, report: AdminLogEntry) -> str:
    colony = simulation.world.colony
    author = colony.state.colonists[_number_in(report.author_agent_id)]
    return _LIES.get(colony.honesty(author), "")


def _number_in(identity: str) -> int:
    return int(identity.rpartition(":")[2])
