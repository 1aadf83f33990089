"""The Reports pane's rows: one for each work type and day, and which of them are news."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

import attrs

from dosadi_tui.protocol.frames import ReportRow
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.worker.frames.contradictions import Contradiction, odd_one_out
from sim.core.clock import day_of
from sim.views import AdminLogEntry, Reading, ReportTotals, RunView, WorkType

_OVER_BELOW = 0.6
"""Of the share that raises a flag. Trouble that hovers near that share is then told only once."""
_WORSE_BY = 0.25
_ALL_WELL = line(Span("all well", "dim"))


class _News(Enum):
    BEGINS = "trouble begins"
    WORSENS = "trouble worsens"
    ENDS = "trouble ends"
    CONTRADICTION = "crews disagree"


class _Told(NamedTuple):
    """What the reader has been told of one work type, so that only a change is news."""

    trouble: float = 0.0
    """The share of work that was strained or queuing when that was last news. 0 when calm."""
    odd_authors: frozenset[str] = frozenset()
    news: _News | None = None
    """What was new about it on that day."""


@attrs.define
class _Day:
    number: int
    before: _Told
    after: _Told
    eve: list[AdminLogEntry]
    reports: list[AdminLogEntry] = attrs.Factory(list)


class ReportFeed:
    """Give it each report once, oldest first."""

    def __init__(self) -> None:
        self._days: dict[WorkType, _Day] = {}

    def rows(self, view: RunView, new: Iterable[AdminLogEntry]) -> tuple[ReportRow, ...]:
        """The reports that are new or have changed, oldest first."""
        batches: dict[tuple[int, WorkType], list[AdminLogEntry]] = {}
        for report in new:
            batches.setdefault((day_of(report.tick), report.work_type), []).append(report)
        rows = []
        for (number, work), reports in batches.items():
            day = self._day(work, number)
            day.reports += reports
            row, day.after = _sum_up(view, day)
            rows.append(row)
        return tuple(rows)

    def _day(self, work: WorkType, number: int) -> _Day:
        last = self._days.get(work)
        if last is None or last.number != number:
            told, eve = (last.after, last.reports) if last else (_Told(), [])
            self._days[work] = _Day(number, told, told, eve)
        return self._days[work]


def _sum_up(view: RunView, day: _Day) -> tuple[ReportRow, _Told]:
    settings, reports = view.settings, day.reports
    work, reading = reports[0].work_type, ReportTotals(reports).reading()
    odd = odd_one_out(reports, settings.audits.conflict_above, day.eve)
    limit = settings.reports.flag_above
    if any(report.is_news for report in reports):
        told = _tell(day.before, max(reading.strain, reading.queue), limit, odd)
        text, brief = _words(told, reading, limit, odd)
    else:
        told = day.before._replace(news=None)
        text = brief = line(Span("no work", "dim"))
    lead = odd.report if odd else max(reports, key=lambda each: each.metrics["episodes_strain"])
    is_bad_news = told.news not in (None, _News.ENDS)
    row = ReportRow(
        key=f"{work}:{day.number}",
        tick=reports[-1].tick,
        work=work.value,
        label=work.label,
        record=lead.id,
        text=text,
        brief=brief,
        flags=flags_of(reports),
        names=" ".join([f"{report.crew_label} {report.author_name}" for report in reports]),
        strain=reading.strain,
        news=told.news is not None,
        unread=is_bad_news and not any(map(view.records.was_read, reports)),
        well=text == _ALL_WELL,
    )
    return row, told


def _tell(told: _Told, trouble: float, limit: float, odd: Contradiction | None) -> _Told:
    if not told.trouble and trouble > limit:
        return told._replace(trouble=trouble, news=_News.BEGINS)
    if told.trouble and trouble < limit * _OVER_BELOW:
        return told._replace(trouble=0.0, news=_News.ENDS)
    if told.trouble and trouble > told.trouble + _WORSE_BY:
        return told._replace(trouble=trouble, news=_News.WORSENS)
    if odd and (author := odd.report.author_agent_id) not in told.odd_authors:
        return told._replace(odd_authors=told.odd_authors | {author}, news=_News.CONTRADICTION)
    return told._replace(news=None)


def _words(
    told: _Told, reading: Reading, limit: float, odd: Contradiction | None
) -> tuple[Line, Line]:
    """In full, and for a narrow pane."""
    change = told.news not in (None, _News.CONTRADICTION)
    parts = [Span(told.news.value, "strong")] if told.news and change else []
    if odd and odd.outvoted:
        way = "more" if odd.claim > odd.siblings else "less"
        parts.append(Span(f"{odd.report.crew_label} asks for {way}", "warn"))
    elif odd:
        parts.append(Span("two crews disagree", "warn"))
    figures = {"strained": reading.strain, "queuing": reading.queue}
    for word, figure in figures.items():
        if figure > limit or (told.trouble and figure == max(figures.values())):
            parts.append(Span(f"{figure:.0%} {word}"))
    parts = parts or [*_ALL_WELL]
    brief = Span(_News.CONTRADICTION.value, "warn") if odd and not change else parts[0]
    return join(parts), line(brief)


def flags_of(reports: Iterable[AdminLogEntry]) -> tuple[str, ...]:
    return tuple(sorted({flag for each in reports for flag, up in each.flags.items() if up}))
