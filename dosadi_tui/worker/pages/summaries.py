"""Any record in one line, for the lists that lead from page to page."""

from collections.abc import Iterable
from itertools import islice

from dosadi_tui.text.page import Entry, grid
from dosadi_tui.text.spans import Line, Span, Text, join, line
from dosadi_tui.worker.pages.parts import link_to, stamp, vote_result
from dosadi_tui.worker.wording import councillor_name, event_text, in_screen_words
from sim.events import DelegationMonitored, Event
from sim.views import (
    AdminLogEntry,
    Estimate,
    EstimateMark,
    GraveyardRecord,
    HappinessChange,
    Record,
    RunView,
    Vote,
    whole_claim,
)

_RISK_SYMBOLS = {
    "medium": Span("· ", "warn"),
    "high": Span("▲ ", "bad"),
    "critical": Span("◆ ", "bad"),
}


def listed(view: RunView, records: Iterable[Record], most: int) -> list[Entry]:
    shown = list(islice(records, most))
    rows = [(stamp(each.tick), summary(view, each)) for each in shown]
    return grid(rows, list(map(link_to, shown)))


def summary(view: RunView, record: Record) -> Line:
    match record:
        case AdminLogEntry():
            says: list[Text] = [_report_says(record)]
            if view.reports_tell_workload:
                says.append(f"{record.work_type.label} needs {whole_claim(record):,.0f}")
            return line(f"Report on {record.crew_label}: ", join(says))
        case Estimate():
            return line(f"{record.name}'s estimate" if record.hands else f"{record.name} abstains")
        case EstimateMark():
            return line(f"{record.name}'s estimate is marked ", mark_and_verdict(record))
        case Vote():
            return line(f"Vote: {record.question} ", Span(vote_result(view, record), "accent"))
        case HappinessChange():
            name = councillor_name(view, record.councillor_id)
            change = Span(f"{record.change:+.0f}", "good" if record.change >= 0 else "bad")
            return line(f"{name}'s happiness ", change, f": {in_screen_words(view, record.reason)}")
        case GraveyardRecord():
            return line(f"The grave of {record.councillor_name}")
        case DelegationMonitored() if record.to_crew:
            return line(f"{record.crew} hands an instruction to {record.to_crew}")
        case Event():
            return line(_RISK_SYMBOLS.get(record.risk, ""), event_text(view, record))
    raise TypeError(f"A {type(record).__name__} has no summary.")


def _report_says(report: AdminLogEntry) -> Span:
    flagged = [
        f"{words} {report.share_of(metric):.0%}"
        for flag, metric, words in (
            ("strain_high", "episodes_strain", "strained"),
            ("queue_chronic", "episodes_queue_issues", "queues"),
        )
        if report.flags[flag]
    ]
    if flagged:
        return Span(", ".join(flagged).capitalize(), "warn")
    return Span("All well" if report.is_news else "No work was done", "dim")


def mark_and_verdict(mark: EstimateMark) -> Span:
    return Span(f"{mark.mark:.0%} ✓", "good") if mark.passed else Span(f"{mark.mark:.0%} ✕", "bad")
