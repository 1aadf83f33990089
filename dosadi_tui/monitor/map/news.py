"""Forecasts, and what an overseer does: side by side on one line, or as a list where zoomed."""

from collections.abc import Sequence

from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.frames import Frame, NewsRow
from dosadi_tui.text.page import Entry, entry
from dosadi_tui.text.spans import Line, Span, cut, line, tinted, width_of
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.rows import Rows
from sim.core.text import printable

_MORE_WIDTH = 4
_LONGEST_NAME = 24


class NewsLine(Rows[NewsRow]):
    DEFAULT_CSS = "NewsLine { height: 1; }"
    ABOUT = ""

    def __init__(self, title: str, empty: str, monitor: Monitor, number: int) -> None:
        super().__init__(
            title, empty=empty, feed=True, opened=lambda row: monitor.open(row.link), number=number
        )
        self.wanted = False
        """Whether this run has such news at all."""
        self._places: dict[int, range] = {}

    def _show(self, rows: Sequence[NewsRow], *, wanted: bool) -> None:
        self.wanted = wanted
        if rows != self.listing.rows:
            self.listing.replace(rows)
            self.redraw()

    def body(self, width: int, height: int) -> list[Line]:
        self._places = {}
        if self.size.height < 3:
            return [self._side_by_side(width)]
        self.listing.resize(height)
        rows = [row.text for row in self.listing.visible]
        return self.with_cursor(rows, width) if rows else self.centred(self.empty, width, height)

    def _side_by_side(self, width: int) -> Line:
        rows, cursor = self.listing.rows, self.listing.cursor if self.active else 0
        spans = line(Span("▌" if self.active else " ", "accent"), self._heading(), " ")
        if not rows:
            return line(spans, " ", Span(self.empty, "dim"))
        room = width - width_of(spans) - _MORE_WIDTH
        texts = [cut(line(" ", row.text, " "), room) for row in rows]
        first = next(
            at for at in range(cursor + 1) if sum(map(width_of, texts[at : cursor + 1])) <= room
        )
        for at, text in enumerate(texts[first:], first):
            if (room := room - width_of(text)) < 0:
                return line(spans, Span(f" +{len(rows) - at}", "dim"))
            self._places[at] = range(width_of(spans), width_of(spans) + width_of(text))
            spans += tinted(text, "selected") if self.active and at == cursor else text
        return spans

    def notes(self) -> tuple[Line, Line]:
        return (), ()

    def explain(self) -> list[Entry]:
        return [entry(self.ABOUT)]

    def handlers(self) -> Handlers:
        return super().handlers() | {actions.FILTER: None, actions.FOLLOW: None}

    def on_blur(self) -> None:
        self.listing.follow()

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        at = next((at for at, place in self._places.items() if x in place), None)
        if at is None:
            super().clicked(x, y, double=double and not self._places)
            return
        self.listing.move_to(at)
        self.moved()
        if double:
            self.do_open()


class Forecasts(NewsLine):
    ABOUT = (
        "A councillor who sees the signs of a shock warns of it, and may be wrong. "
        "Later reports settle it, and it stays here for two more days."
    )

    def __init__(self, monitor: Monitor, number: int = 0) -> None:
        super().__init__("Forecasts", "Nobody sees a shock coming.", monitor, number)

    def show(self, frame: Frame) -> None:
        self._show(frame.forecasts or (), wanted=frame.forecasts is not None)


class OverseerDeeds(NewsLine):
    ABOUT = "What the overseer in the seat has done, newest first. Your own commands overrule it."

    def __init__(self, monitor: Monitor, number: int = 0) -> None:
        super().__init__("Overseer", "It has done nothing so far.", monitor, number)
        self._seated = ""

    def show(self, frame: Frame) -> None:
        if frame.overseer != self._seated:
            self._seated = frame.overseer
            self.redraw()
        self._show(frame.overseer_deeds, wanted=bool(frame.overseer))

    def status(self) -> Line:
        return line(Span(printable(self._seated, _LONGEST_NAME), "accent"))
