"""The record table: keyed rows in columns that fit the room, to sort and filter."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from rich.cells import cell_len

from dosadi_tui.text.page import Entry, entry, facts, section
from dosadi_tui.text.spans import Line, Span, cut, fit, line, tinted, width_of, wrap
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.columns import Column, share_width
from dosadi_tui.ui.widgets.listing import R, height_to_pin
from dosadi_tui.ui.widgets.query import Query
from dosadi_tui.ui.widgets.rows import Rows

_HIGHLIGHT_SECONDS = 1.2


class RecordTable(Rows[R]):
    """Shows frozen rows that have a unique `key`. A `feed` is given newest first.

    The filter knows each column's title as a key, and those in `terms`.
    """

    wraps = False
    """Whether a last cell that is too long goes on beneath itself, where there is room."""

    def __init__(
        self,
        title: str,
        columns: Sequence[Column[R]],
        *,
        terms: Mapping[str, Callable[[R], str]] | None = None,
        about: str = "",
        empty: str = "",
        feed: bool = False,
        header: bool = True,
        opened: Callable[[R], object] | None = None,
        number: int = 0,
        id: str | None = None,
    ) -> None:
        super().__init__(title, empty=empty, feed=feed, opened=opened, number=number, id=id)
        self.about = about
        self.header_lines = int(header)
        self.records: Sequence[R] = ()
        self.unfiltered: frozenset[str] = frozenset()
        """The keys of rows that pass any filter."""
        self._own_terms = dict(terms or {})
        self._filtered: dict[str, tuple[R, bool]] = {}
        self._found: Sequence[R] = ()
        self._problem = ""
        self._changed_at: dict[tuple[str, int], float] = {}
        self._gap = 1
        self._extra_lines: dict[str, int] = {}
        """By key, the lines that a wrapped row takes beyond its first."""
        self._adopt(columns)

    def _adopt(self, columns: Sequence[Column[R]]) -> None:
        self.columns = columns
        self._widths: dict[int, int] = {}
        self._sorted_by: int | None = None
        self._descending = False
        self._natural = [cell_len(column.title) for column in columns]
        named = {column.title.lower(): column.text for column in columns if column.title.isalpha()}
        self._terms: dict[str, Callable[[R], str]] = {**named, **self._own_terms}
        self.filter = Query(self.filter_text, self._words, self._terms)

    def set_columns(self, columns: Sequence[Column[R]]) -> None:
        if columns != self.columns:
            self._adopt(columns)
            self.set_filter(self.filter_text)

    def show(self, records: Sequence[R], *, mark_changes: bool = True) -> None:
        if mark_changes:
            self._highlight_changes(records)
        self.records = records
        self.arrange_rows()
        self.redraw()

    def _highlight_changes(self, records: Sequence[R]) -> None:
        marked = [(at, column) for at, column in enumerate(self.columns) if column.marked]
        before = {row.key: row for row in self.listing.visible} if marked else {}
        changes = {
            (row.key, at): time.monotonic()
            for row in (records if before else ())
            for at, column in marked
            if row.key in before and column.text(row) != column.text(before[row.key])
        }
        if changes and self.is_mounted:
            self._changed_at |= changes
            self.set_timer(_HIGHLIGHT_SECONDS, self._fade_highlights)

    def _fade_highlights(self) -> None:
        oldest = time.monotonic() - _HIGHLIGHT_SECONDS * 0.9
        self._changed_at = {cell: at for cell, at in self._changed_at.items() if at > oldest}
        self.redraw()

    def _words(self, row: R) -> str:
        return " ".join(
            [of(row) for of in (*[c.text for c in self.columns], *self._own_terms.values())]
        )

    @property
    def found(self) -> Sequence[R]:
        return self._found

    @property
    def is_sorted(self) -> bool:
        return self._sorted_by is not None

    def candidates(self) -> Sequence[R]:
        """The rows that are put to the filter, which may have a say in which they are."""
        return self.records

    def stays_in_view(self, row: R) -> bool:
        """Whether the row is pinned above the rest, whatever is filtered, sorted or scrolled."""
        return False

    def arrange_rows(self, *, rearranged: bool = False) -> None:
        if rearranged:
            self.filter = Query(self.filter_text, self._words, self._terms)
        rows = everything = self.candidates()
        known, self._filtered = {} if rearranged else self._filtered, {}
        if self.filter:
            for row in rows:
                result = known.get(row.key)
                self._filtered[row.key] = (
                    result if result and result[0] is row else (row, self.filter(row))
                )
            rows = [
                row
                for row, passed in self._filtered.values()
                if passed or row.key in self.unfiltered
            ]
        if rearranged or self._problem:
            self._problem = self.filter.problem(everything)
        if self._sorted_by is not None:
            column = self.columns[self._sorted_by]
            order = column.order or (lambda row: column.text(row).casefold())
            rows = sorted(rows, key=order, reverse=self._descending)
        self._found = rows
        if pinned := list(filter(self.stays_in_view, everything)):
            rows = [*pinned, *[row for row in rows if not self.stays_in_view(row)]]
        self.listing.replace(self.grouped(rows), rearranged=rearranged, pinned=len(pinned))

    def grouped(self, rows: Sequence[R]) -> Sequence[R]:
        """The rows to show, given those that pass the filter. Override it to fold some away."""
        return rows

    def body(self, width: int, height: int) -> list[Line]:
        room = height - self.header_lines
        self._extra_lines = self._share_lines(width, room) if self.wraps else {}
        self.listing.resize(room - sum(self._extra_lines.values()))
        missed = ""
        if self.filter and self.records and not self.found:
            keys = ", ".join(self._own_terms or self._terms)
            how = f" Filter by a word, or by KEY:VALUE. Keys: {keys}." if keys else ""
            missed = self.no_match or self._problem or f"Nothing matches.{how}"
        if not self.listing.rows:
            return self.centred(missed or self.empty, width, height)
        why = wrap(line(" ", Span(missed, "dim")), width, 1) if missed else []
        return self._table(self.listing.visible, width) + why

    def row_on_each_line(self) -> list[int]:
        rows, extra = self.listing.rows, self._extra_lines
        return [at for at in self.listing.window for _ in range(1 + extra.get(rows[at].key, 0))]

    def _share_lines(self, width: int, room: int) -> dict[str, int]:
        """Pinned rows wrap at the cost of the others, and those only into empty lines."""
        rows = self.listing.rows[:room]
        pinned = list(filter(self.stays_in_view, rows))
        empty = room - len(rows)
        others_wanted = self.listing.top or self.listing.cursor >= len(pinned)
        spare = max(empty, room - (height_to_pin(len(pinned)) if others_wanted else len(pinned)))
        turns = [  # Every row gets its second line before any gets a third.
            (row not in pinned, turn, at)
            for at, (row, texts) in enumerate(zip(rows, self._measure(rows, width), strict=True))
            if not callable(last := texts[-1])
            for turn in range(len(wrap(last, self._widths.get(len(texts) - 1, 0))) - 1)
        ]
        return Counter(
            rows[at].key
            for given, (scrolls, _, at) in enumerate(sorted(turns))
            if given < (empty if scrolls else spare)
        )

    def _measure(self, rows: Sequence[R], width: int) -> list[list[Line | Callable[[int], Line]]]:
        """The cells of these rows, to which it fits the widths of the columns."""
        cells = [[column.cell(row) for column in self.columns] for row in rows]
        texts = [[cell if callable(cell) else line(cell) for cell in row] for row in cells]
        for at in range(len(self.columns)):
            # A column never narrows, or its neighbours would jitter as values come and go.
            sizes = [width_of(text) for row in texts if not callable(text := row[at])]
            title = cell_len(self.columns[at].title) + (at == self._sorted_by)
            self._natural[at] = max(self._natural[at], title, *sizes)
        self._widths, self._gap = share_width(self.columns, self._natural, width - 2)
        return texts

    def _table(self, rows: Sequence[R], width: int) -> list[Line]:
        texts, gap = self._measure(rows, width), Span(" " * self._gap)
        lines: list[Line] = []
        for row, row_texts in zip(rows, texts, strict=True):
            spans: list[Span] = []
            beneath: list[Line] = []
            for at, size in self._widths.items():
                text = row_texts[at]
                drawn = text(size) if callable(text) else text
                if (row.key, at) in self._changed_at:
                    drawn = tinted(drawn, "changed")
                if self.filter.seeks:
                    drawn = self.filter.highlight(drawn, self.columns[at].title.lower())
                if at == len(row_texts) - 1 and (extra := self._extra_lines.get(row.key)):
                    drawn, *rest = _on_lines(drawn, size, 1 + extra)
                    beneath = [(Span(" " * width_of(tuple(spans))), *each) for each in rest]
                spans += (*fit(drawn, size, right=self.columns[at].right), gap)
            lines += [tuple(spans[:-1]), *beneath]
        return [self._header()] * self.header_lines + self.with_cursor(lines, width)

    def _header(self) -> Line:
        spans = [Span(" ")]
        for at, size in self._widths.items():
            column = self.columns[at]
            title = Span(column.title, "dim")
            if at == self._sorted_by:
                title = Span(column.title + "↑↓"[self._descending], "accent strong")
            spans += (*fit(line(title), size, right=column.right), Span(" " * self._gap))
        return tuple(spans[:-1])

    def notes(self) -> tuple[Line, Line]:
        left, right = super().notes()
        if self._sorted_by is not None and not (left or self.header_lines):
            title = self.columns[self._sorted_by].title + "↑↓"[self._descending]
            left = line(Span(f"by {title}", "accent", "sort"))
        if self._problem and self.found and not (self.typing or self.no_match):
            left = line(left, " ", Span(self._problem, "warn"))
        return left, right

    def explain(self) -> list[Entry]:
        columns = facts(*[(column.title, column.help) for column in self.columns])
        keys = ", ".join(f"{key}:" for key in self._terms)
        how = (
            f'Words, "a phrase", -not, and the terms {keys} as in key:one,other, key:3-6 or key:>3.'
        )
        return [entry(self.about), *section("Columns", columns), *section("Filter", [entry(how)])]

    def handlers(self) -> Handlers:
        return super().handlers() | {
            actions.SORT: self.do_sort,
            actions.REVERSE: self.do_reverse,
        }

    def sort_by(self, at: int | None, *, descending: bool = False) -> None:
        self._sorted_by, self._descending = at, descending
        self.arrange_rows(rearranged=True)
        self.moved()

    def do_sort(self) -> None:
        after = -1 if self._sorted_by is None else self._sorted_by
        at = next((at for at in self._widths if at > after and self.columns[at].title), None)
        self.sort_by(at, descending=at is not None and self.columns[at].order is not None)

    def do_reverse(self) -> None:
        self.sort_by(self._sorted_by or 0, descending=not self._descending)

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        if not (self.header_lines and y == self.framed and self.listing.rows):
            super().clicked(x, y, double=double)
            return
        edge = self.framed + 1
        for at, size in self._widths.items():
            edge += size + self._gap
            if x < edge:
                self.sort_by(at, descending=at == self._sorted_by and not self._descending)
                return


def _on_lines(text: Line, width: int, count: int) -> list[Line]:
    """Wrapped onto exactly so many lines, the last of which is cut if they are too few."""
    lines = wrap(text, width)
    if lines[count:]:
        lines[count - 1] = cut(line(lines[count - 1], "…"), width)
    return [*lines, *[()] * count][:count]
