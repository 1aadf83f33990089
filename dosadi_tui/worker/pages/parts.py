"""What pages are put together from: a gauge, a link, a look-up, the raw record."""

import json
from collections.abc import Iterable
from enum import Enum
from typing import Any, TypeVar

import attrs

from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Entry, Link, Page, entry
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.worker.wording import in_screen_words
from sim.core.clock import short_when, when
from sim.views import Record, RunView, Vote

R = TypeVar("R")


def link_to(record: Record) -> Link:
    return Link("record", record.id, record.tick)


def stamp(tick: int) -> Span:
    return Span(short_when(tick), "dim")


def gauge(value: float, tone: str) -> Line:
    return line(meter(value, 10, tone), f" {value:4.0%}")


def answer(sentence: str) -> Entry:
    """The sentence with which a page opens. It says why, and the evidence follows."""
    return entry(Span(sentence, "strong"))


def aside(text: str) -> Entry:
    """A remark that explains the figures beside it."""
    return entry(Span(text, "dim"))


def and_more(count: int) -> list[Entry]:
    return [aside(f"and {count:,} more")] if count > 0 else []


def of_kind(records: Iterable[object], kind: type[R]) -> list[R]:
    return [record for record in records if isinstance(record, kind)]


def vote_result(view: RunView, vote: Vote) -> str:
    """Weights and rules decide a vote, so its winner need not have most of the ballots."""
    winner = in_screen_words(view, vote.winner)
    if vote.outcome != "carried":
        return f"{vote.outcome.replace('_', ' ')}, so {winner}"
    ayes = sum(ballot.choice == vote.winner for ballot in vote.ballots)
    backed = f"{winner}, backed by {ayes} of {len(vote.ballots)}"
    return f"{backed}, by weight" if vote.swung else backed


def gone(title: str, why: str, tick: int | None = None) -> Page:
    entries = [answer(why)]
    if tick is not None:
        offer = Span(f"Rewind to {when(tick)}, when it was new", "accent strong")
        entries += [entry(), entry(offer, link=Link("rewind", "", tick))]
    return Page(title, tuple(entries), gone=True)


def aged_out(link: Link) -> Page:
    return gone("Aged out", "This record is no longer among those that are kept.", link.tick)


def as_json(record: object) -> str:
    return json.dumps(record, indent=2, ensure_ascii=False, default=_plain)


def _plain(value: Any) -> object:
    if attrs.has(type(value)):
        return attrs.asdict(value, recurse=False)
    if isinstance(value, Enum):
        return value.name
    return sorted(value) if isinstance(value, frozenset) else str(value)
