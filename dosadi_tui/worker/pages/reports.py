"""A supervisor's report: what it says, who wrote it, and what the sibling crews say."""

from collections.abc import Sequence

from dosadi_tui.text.page import Entry, Link, entry, grid, section
from dosadi_tui.text.spans import Line, Span, Text
from dosadi_tui.worker.pages.parts import (
    and_more,
    answer,
    aside,
    gauge,
    link_to,
)
from sim.core.clock import TICKS_PER_DAY, day_of, when
from sim.core.text import plural
from sim.views import CLEARED, DISMISSED, AdminLogEntry, CrewPlace, RunView, whole_claim

_MOST_SIBLINGS = 12
_SHARES = ("episodes_strain", "episodes_queue_issues", "episodes_incidents")
_VERDICTS = {CLEARED: ("cleared by an audit", "good"), DISMISSED: ("dismissed", "bad")}
_DOUBTED = ("doubted after an audit", "warn")


def report_entries(view: RunView, report: AdminLogEntry) -> list[Entry]:
    seen = plural(int(report.metrics["episodes_work_related"]), "work episode")
    work = report.work_type
    part_of = [
        entry(
            f"Crew {report.crew_label}, {report.crew_size} strong",
            link=Link("crew", report.crew_id),
        ),
        entry(f"{work.label} as a whole", link=Link("work", work.value)),
    ]
    author = author_entries(view, report.author_agent_id, report.author_name)
    return [
        answer(f"{report.crew_label} {what_it_reports(report)}."),
        *([_workload(report)] if view.reports_tell_workload else []),
        aside(f"Covers {when(report.tick_start)} to {when(report.tick_end)}."),
        *section("From", [*author, *part_of]),
        *siblings_section(view, report),
        *section(f"Of {seen}", _counts(report)),
    ]


def what_it_reports(report: AdminLogEntry) -> str:
    """Such as `reports trouble: of 24 work episodes, 54% were strained`."""
    seen = plural(int(report.metrics["episodes_work_related"]), "work episode")
    strain, queue = (report.share_of(metric) for metric in _SHARES[:2])
    if not report.is_news:
        return "reports that no work was done"
    verdict = "reports trouble" if report.flagged else "reports no trouble"
    return f"{verdict}: of {seen}, {strain:.0%} were strained and {queue:.0%} met a long queue"


def author_entries(view: RunView, colonist_id: str, name: str) -> list[Entry]:
    """A supervisor, and what audits have made of them."""
    author = entry(f"{name}, its supervisor", link=Link("colonist", colonist_id))
    return [author, *credibility_entries(view, colonist_id)]


def credibility_entries(view: RunView, colonist_id: str) -> list[Entry]:
    known = view.credibility_of(colonist_id)
    if known is None:
        return [aside("Never audited")] if view.has_audits else []
    verdict, tone = _VERDICTS.get(known.value, _DOUBTED)
    text = f"Credibility {known.value:.0%}: {verdict} on day {day_of(known.record.tick)}"
    return [entry(Span(text, tone), link=link_to(known.record))]


def siblings_section(view: RunView, report: AdminLogEntry) -> list[Entry]:
    """Crews of one work type share its work, so their reports of one day should agree."""
    near = (
        other
        for other in view.records.reports
        if other.work_type is report.work_type and abs(other.tick - report.tick) <= TICKS_PER_DAY
    )
    # The report of each crew that is nearest in time comes last, and so is the one kept.
    by_crew = {
        each.crew_id: each for each in sorted(near, key=lambda r: -abs(r.tick - report.tick))
    }
    in_order = sorted(by_crew, key=CrewPlace.named)
    siblings = [by_crew[crew_id] for crew_id in in_order if crew_id != report.crew_id]
    if not siblings:
        return []
    shown = siblings[:_MOST_SIBLINGS]
    table = reports_table(view, [report, *shown], [None, *map(link_to, shown)], report)
    return section("Beside its sibling crews", [*table, *and_more(len(siblings) - len(shown))])


def reports_table(
    view: RunView,
    reports: Sequence[AdminLogEntry],
    links: Sequence[Link | None],
    marked: AdminLogEntry | None = None,
) -> list[Entry]:
    """Reports side by side. From model 2 on, with the workers that each calls for."""

    def row(report: AdminLogEntry) -> list[Text]:
        tone = "strong" if report is marked else ""
        cells: list[Text] = [Span(report.crew_label, tone), Span(report.author_name, tone or "dim")]
        cells += [Span(f"{report.share_of(metric):.0%}", tone) for metric in _SHARES]
        if view.reports_tell_workload:
            known = view.credibility_of(report.author_agent_id)
            cells.append(Span(f"{whole_claim(report):,.0f}", tone))
            cells.append(f"{known.value:.0%}" if known else Span("–", "dim"))
        return cells

    head = ["Crew", "Author", "Strain", "Queue", "Wrong"]
    key = []
    if view.reports_tell_workload and reports:
        head += ["Needs", "Credible"]
        key = [aside("Needs: the workers for its whole work type, if that report is right.")]
    return [*grid(list(map(row, reports)), links, head=head, right=range(2, len(head))), *key]


def _counts(report: AdminLogEntry) -> list[Entry]:
    def count(words: str, metric: str, flag: str = "") -> tuple[Span, str, Line, Span]:
        flagged = report.flags.get(flag)
        return (
            Span(words, "dim"),
            f"{report.metrics[metric]:,.0f}",
            gauge(report.share_of(metric), "warn" if flagged else "accent"),
            Span("▲ flagged" if flagged else "", "warn"),
        )

    counts = [
        count("Strained", "episodes_strain", "strain_high"),
        count("Long queue", "episodes_queue_issues", "queue_chronic"),
        count("Gone wrong", "episodes_incidents"),
    ]
    return grid(counts, right=(1,))


def _workload(report: AdminLogEntry) -> Entry:
    asked, undone = report.metrics["work_asked"], report.metrics["work_undone"]
    return entry(f"It was asked for {asked:,.1f} worker-days a day, and {undone:,.1f} lie undone.")
