"""A page of details: lines of text, some of which lead to other records. Plain data."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from dosadi_tui.text.spans import Line, Span, Text, fit, line, width_of

_WIDEST_COLUMN = 28


class Link(NamedTuple):
    """A record to open. With its tick, one that has aged out can still be reached by a rewind."""

    kind: str
    id: str
    tick: int | None = None
    repeats: tuple[str, ...] = ()
    """The ids of earlier alerts that this one repeats."""


class Entry(NamedTuple):
    text: Line = ()
    link: Link | None = None
    hang: int = 0
    """The indent of its later lines, if it has to be wrapped."""
    tabular: bool = False
    """True for a row under column titles. It is cut and never wrapped, so the columns hold."""


@attrs.frozen
class Page:
    title: str
    entries: tuple[Entry, ...]
    raw: str = ""
    """The record behind the page, as JSON."""
    gone: bool = False
    """True if the record is no longer kept."""
    start: Link | None = None
    """Where the cursor begins, if that is in view: the first cause, so that enter asks "why?"."""

    @property
    def widest_table(self) -> int:
        return max((width_of(each.text) for each in self.entries if each.tabular), default=0)


def entry(*parts: Text, link: Link | None = None) -> Entry:
    return Entry(line(*parts), link)


def section(title: str, entries: Sequence[Entry], empty: str = "") -> list[Entry]:
    """A heading and its entries. With none it says `empty`, or is left out."""
    if not (entries or empty):
        return []
    return [Entry(), entry(Span(title, "accent strong")), *(entries or [entry(Span(empty, "dim"))])]


def grid(
    rows: Sequence[Sequence[Text]],
    links: Sequence[Link | None] = (),
    *,
    head: Sequence[str] = (),
    right: Sequence[int] = (),
) -> list[Entry]:
    """Rows in aligned columns, numbers in those listed in `right`. With no `head`, they wrap."""
    if not rows:
        return []
    titles: list[Sequence[Text]] = [[Span(title, "dim") for title in head]] if head else []
    cells = [[line(cell) for cell in row] for row in (*titles, *rows)]
    widths = [min(_WIDEST_COLUMN, max(map(width_of, each))) for each in zip(*cells, strict=True)]
    last = len(widths) - 1
    targets = [None] * len(titles) + list(links or [None] * len(rows))
    entries = []
    for row, link in zip(cells, targets, strict=True):
        text: Line = ()
        for at, cell in enumerate(row):
            text += (
                cell if at == last and at not in right else fit(cell, widths[at], right=at in right)
            )
            text += (Span("  "),) if at < last else ()
        entries.append(Entry(text, link, sum(widths[:last]) + 2 * last, tabular=bool(head)))
    return entries


def facts(*pairs: tuple[str, Text]) -> list[Entry]:
    """Labels and values, without the pairs whose value is empty."""
    return grid([(Span(label, "dim"), value) for label, value in pairs if value])
