"""A pane that shows a page: wrapped text in which the cursor goes from link to link."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dosadi_tui.text.page import Entry, Link, Page, entry
from dosadi_tui.text.spans import Line, Span, cut, line, plain, wrap
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.query import Query
from dosadi_tui.ui.widgets.rows import Rows

MARGINS = 4
"""The columns of its body that hold no text."""
_MOST_RAW_LINES = 2000


class PageLine(NamedTuple):
    key: str
    text: Line
    link: Link | None
    leads: bool
    """True for the first line of a link, where the cursor stops."""


def _words_of(each: Entry) -> str:
    return plain(each.text)


class Reader(Rows[PageLine]):
    def __init__(
        self,
        page: Page | None = None,
        *,
        follow_link: Callable[[Link], object] | None = None,
        raw: bool = False,
        empty: str = "",
        id: str | None = None,
    ) -> None:
        super().__init__(page.title if page else "", empty=empty, id=id)
        self.page = page
        self.raw = raw
        self._follow_link = follow_link
        self._wrapped_for = 0

    def show(self, page: Page | None, *, another: bool = False) -> None:
        """Show a newer state of the same page, or `another` page from its top."""
        if page == self.page:
            return
        another = another or self.page is None
        self.page, self.title = page, page.title if page else ""
        self.arrange_rows(rearranged=another)
        self.redraw()

    def _entries(self) -> list[Entry]:
        if self.page is None:
            return []
        if self.raw and self.page.raw:
            texts = self.page.raw.split("\n")[:_MOST_RAW_LINES]
            return [Entry(line(text), hang=len(text) - len(text.lstrip()) + 2) for text in texts]
        return list(self.page.entries)

    def arrange_rows(self, *, rearranged: bool = False) -> None:
        if not self._wrapped_for:
            return
        passes = Query(self.filter_text, _words_of, {})
        seen: Counter[str] = Counter()
        lines = []
        width = self._wrapped_for - MARGINS
        for text, link, hang, tabular in filter(passes, self._entries()):
            text = passes.highlight(text) if passes else text
            name = f"{link.kind} {link.id}" if link else ""
            for at, spans in enumerate([cut(text, width)] if tabular else wrap(text, width, hang)):
                seen[name] += 1
                lines.append(PageLine(f"{name} {seen[name]}", spans, link, bool(link) and not at))
        self.listing.replace(lines)
        if rearranged:
            self.listing.follow()
            start = self.page.start if self.page else None
            in_view = [
                at for at, row in enumerate(self.listing.visible) if start and row.link == start
            ]
            self._seek(1, start=in_view[0] if in_view else 0)

    def _seek(self, way: int, start: int) -> bool:
        """Put the cursor on the nearest link in view from `start` on, if there is one."""
        listing = self.listing
        last = min(len(listing.rows), listing.top + listing.height) - 1
        stops = range(max(start, listing.top), last + 1)
        for at in stops if way > 0 else range(min(start, last), listing.top - 1, -1):
            if listing.rows[at].leads:
                listing.move_to(at)
                return True
        return False

    def _step(self, by: int) -> None:
        way, listing = 1 if by > 0 else -1, self.listing
        if abs(by) > 1:
            listing.move_to(listing.cursor + by)
            self._seek(-way, listing.cursor)
        elif not self._seek(way, listing.cursor + way):
            listing.scroll(way)
            self._seek(way, listing.cursor + way)
        self.moved()

    def handlers(self) -> Handlers:
        # Alone on its screen, it takes tab to go from one group of links to the next.
        alone = len(self.screen.focus_chain) == 1
        has_raw = self.page and self.page.raw
        return super().handlers() | {
            actions.NEXT_PANE: partial(self._next_group, 1) if alone else None,
            actions.PREVIOUS_PANE: partial(self._next_group, -1) if alone else None,
            actions.RAW: self.do_raw if has_raw else None,
            actions.COPY: self.do_copy if has_raw else None,
        }

    def _next_group(self, way: int) -> None:
        listing, rows = self.listing, self.listing.rows
        firsts = [at for at, row in enumerate(rows) if row.link and not (at and rows[at - 1].link)]
        if firsts:
            at = min(firsts, key=lambda at: ((at - listing.cursor) * way - 1) % len(rows))
            if not listing.top <= at < listing.top + listing.height - 3:
                listing.scroll(at - 2 - listing.top)
            listing.move_to(at)
            self.moved()

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        """One click follows a link. A second is what is left of the one that opened this page."""
        if not double:
            super().clicked(x, y, double=x < self.size.width - 1 and y > 0)

    def do_first(self) -> None:
        self.arrange_rows(rearranged=True)
        self.moved()

    def body(self, width: int, height: int) -> list[Line]:
        self.listing.resize(height)
        if width != self._wrapped_for:
            first, self._wrapped_for = not self._wrapped_for, width
            self.arrange_rows(rearranged=first)
        if not self.listing.rows:
            return self.centred("Nothing matches." if self.page else self.empty, width, height)
        lines = [
            (Span("› " if row.leads else "  ", "accent"), *row.text) for row in self.listing.visible
        ]
        if self.active and self.selected and self.selected.link:
            return self.with_cursor(lines, width)
        return [(Span(" "), *spans) for spans in lines]

    def status(self) -> Line:
        return line(Span("raw", "warn", "raw")) if self.raw and self.page and self.page.raw else ()

    def notes(self) -> tuple[Line, Line]:
        listing = self.listing
        below = len(listing.rows) - listing.top - listing.height
        return super().notes()[0], line(Span(f"↓ {below:,} more", "dim")) if below > 0 else ()

    def explain(self) -> list[Entry]:
        return [entry("A line marked › opens another record. Tab goes to the next group of them.")]

    @property
    def can_open(self) -> bool:
        return bool(self._follow_link and self.selected and self.selected.link)

    def do_open(self) -> object:
        link = self.selected.link if self.selected else None
        return self._follow_link(link) if self._follow_link and link else None

    def do_raw(self) -> None:
        self.raw = not self.raw
        self.do_first()

    def do_copy(self) -> None:
        if self.page:
            self.host.copy(self.page.raw)
