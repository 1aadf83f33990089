"""What pages are put together from: a record in one line, a gauge, a link, the raw record."""

import json
from collections.abc import Iterable, Iterator
from enum import Enum
from heapq import merge
from itertools import islice
from typing import Any

import attrs

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, Page, entry, grid
from dosadi_tui.text.spans import Line, Span, line
from sim.colony.reports import AdminLogEntry
from sim.core.clock import day_of, time_of_day, when
from sim.core.numbers import share
from sim.core.records import Event, Record
from sim.council.records import GraveyardRecord, HappinessChange, Vote
from sim.history import History, order_of

_RISK_MARKS = {
    "medium": Span("· ", "warn"),
    "high": Span("▲ ", "bad"),
    "critical": Span("◆ ", "bad"),
}


def link_to(record: Record) -> Link:
    return Link("record", record.id, record.tick)


def stamp(tick: int) -> Span:
    return Span(f"d{day_of(tick)} {time_of_day(tick)}", "dim")


def gauge(value: float, tone: str) -> Line:
    return line(meter(value, 10, tone), f" {value:4.0%}")


def newest_events(history: History) -> Iterator[Event]:
    return merge(reversed(history.alerts), reversed(history.events), key=order_of, reverse=True)


def reported_share(report: AdminLogEntry, metric: str) -> float:
    return share(report.metrics[metric], report.metrics["episodes_work_related"])


def report_says(report: AdminLogEntry) -> str:
    flagged = [
        f"{words} {reported_share(report, metric):.0%}"
        for flag, metric, words in (
            ("strain_high", "episodes_strain", "strained"),
            ("queue_chronic", "episodes_queue_issues", "queues"),
        )
        if report.flags[flag]
    ]
    return ", ".join(flagged).capitalize() or "All well"


def vote_result(vote: Vote) -> str:
    if vote.outcome != "carried":
        return f"{vote.outcome.replace('_', ' ')}, so {vote.winner}"
    ayes = sum(ballot.choice == vote.winner for ballot in vote.ballots)
    return f"{vote.winner}, {ayes} to {len(vote.ballots) - ayes}"


def summary(record: Record) -> Line:
    match record:
        case AdminLogEntry():
            says = Span(report_says(record), "warn" if record.flagged else "dim")
            return line(f"Report on {record.crew_label}: ", says)
        case Vote():
            return line(f"Vote: {record.question} ", Span(f"→ {vote_result(record)}", "accent"))
        case HappinessChange():
            tone = "good" if record.change >= 0 else "bad"
            return line("Happiness ", Span(f"{record.change:+.0f}", tone), f": {record.reason}")
        case GraveyardRecord():
            return line(f"The grave of {record.councillor_name}")
        case Event():
            return line(_RISK_MARKS.get(record.risk, ""), record.text)
    return line(record.id)


def listed(records: Iterable[Record], most: int) -> list[Entry]:
    shown = list(islice(records, most))
    return grid([(stamp(each.tick), summary(each)) for each in shown], list(map(link_to, shown)))


def gone(title: str, why: str, tick: int | None = None) -> Page:
    entries = [entry(why)]
    if tick is not None:
        offer = Span(f"Rewind to {when(tick)}, when it was new", "accent strong")
        entries += [entry(), entry(offer, link=Link("rewind", "", tick))]
    return Page(title, tuple(entries), gone=True)


def as_json(record: object) -> str:
    return json.dumps(record, indent=2, ensure_ascii=False, default=_plain)


def _plain(value: Any) -> object:
    if attrs.has(type(value)):
        return attrs.asdict(value, recurse=False)
    if isinstance(value, Enum):
        return value.name
    return sorted(value) if isinstance(value, frozenset) else str(value)
