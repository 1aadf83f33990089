"""A pane that plots curves, with a cursor to read them by and a window of days."""

from collections.abc import Sequence
from functools import partial

from dosadi_tui.monitor.charts.axes import Days
from dosadi_tui.monitor.charts.line_chart import LEAST_HEIGHT, LEAST_WIDTH, SIGNS, plot
from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.text.curves import Curve, Moment
from dosadi_tui.text.page import Entry, Link, entry, facts, section
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action, Handlers
from dosadi_tui.ui.terminal import has_braille
from dosadi_tui.ui.widgets.pane import Pane
from sim.core.clock import TICKS_PER_DAY

_WINDOWS = (10, 30, 90, 365, 1460)
"""In days. Beyond the last comes the whole run."""
_LEAST_DAYS = 10
_PAGE_DAYS = 10

DAY_BEFORE = Action("day_before", (",",), "Day before", "Move the plot's cursor back", "Plots")
DAY_AFTER = Action("day_after", (";",), "Day after", "Move the plot's cursor on", "Plots")
FEWER_DAYS = Action("fewer_days", ("]",), "Closer", "Plot fewer days", "Plots", 84)
MORE_DAYS = Action("more_days", ("[",), "Wider", "Plot more days", "Plots", 84)


class Plot(Pane):
    def __init__(self, title: str, empty: str) -> None:
        super().__init__(title)
        self.empty = empty
        self.curves: Sequence[Curve] = ()
        self.moments: Sequence[Moment] = ()
        self.cursor: int | None = None
        """The day being read. With none, the plot follows the run."""
        self._length: int | None = None
        self._window_end: int | None = None
        self._days: Days | None = None

    def show(self, curves: Sequence[Curve], moments: Sequence[Moment] = ()) -> None:
        if (curves, moments) != (self.curves, self.moments):
            self.curves, self.moments = curves, moments
            self._read(self.cursor)

    @property
    def extent(self) -> tuple[int, int]:
        """The first and the last day with a value."""
        ends = [day for curve in self.curves for day in curve.days[:1] + curve.days[-1:]]
        return min(ends, default=0), max(ends, default=0)

    @property
    def window(self) -> tuple[int, int]:
        first, last = self.extent
        first = first if first > 1 else 0
        if self._length is None or self._length >= last - first:
            return first, max(last, first + _LEAST_DAYS)
        end = max(first + self._length, min(last, self._window_end or last))
        return end - self._length, end

    @property
    def link(self) -> Link | None:
        """The day under the cursor, for a rewind to go to."""
        return None if self.cursor is None else Link("rewind", "", self.cursor * TICKS_PER_DAY)

    def body(self, width: int, height: int) -> list[Line]:
        self._days = None
        if not any(curve.days for curve in self.curves):
            return self.centred(self.empty, width, height)
        if width < LEAST_WIDTH or height < LEAST_HEIGHT:
            return self.centred("Too small to plot.", width, height)
        no_dots = not has_braille() or (self.app.no_color and len(self.curves) > 1)
        lines, self._days = plot(
            self.curves,
            self.moments,
            self.window,
            (width, height),
            cursor=self.cursor,
            dots=not no_dots,
        )
        return lines

    def status(self) -> Line:
        first, last = self.window
        days = Span(f"days {first:,} to {last:,}", "dim") if self._days else ""
        return join(
            [days, "" if self.cursor is None else Span(f"at day {self.cursor:,}", "accent")]
        )

    def notes(self) -> tuple[Line, Line]:
        first, last = self.window
        if self.cursor is not None:
            reach = max(1, (last - first) / len(self._days.track) / 2) if self._days else 1
            near = [m for m in self.moments if m.day - reach <= self.cursor < m.until + reach]
            if near:
                return join([line(SIGNS[moment.kind], " ", moment.text) for moment in near]), ()
        kinds = {m.kind for m in self.moments if m.until >= first and m.day <= last}
        keys = [line(sign, Span(f" {k}", "dim")) for k, sign in SIGNS.items() if k in kinds]
        return (), join(keys, "  ") if self._days else ()

    def explain(self) -> list[Entry]:
        key = self.host.key_for
        return [
            entry("A point is the day that ended there. Each unit has a chart of its own."),
            *section(
                "Reading it",
                facts(
                    (f"{key('day_before')} {key('day_after')} ← →", "Move the cursor; or click"),
                    (f"{key('fewer_days')} {key('more_days')}", "Fewer or more days; or scroll"),
                    (key("go_to_moment"), "Rewind to the cursor"),
                    (key("back"), "Drop the cursor, and follow the run again"),
                ),
            ),
        ]

    def move(self, days: int) -> None:
        self._read(self.extent[1] + min(0, days + 1) if self.cursor is None else self.cursor + days)

    def narrow(self) -> None:
        first, last = self.window
        self._show_days(
            max((days for days in _WINDOWS if days < last - first), default=_WINDOWS[0])
        )

    def widen(self) -> None:
        first, last = self.window
        self._show_days(min((days for days in _WINDOWS if days > last - first), default=None))

    def _show_days(self, length: int | None) -> None:
        self._length = length
        if length and self.cursor is not None:
            self._window_end = self.cursor + length // 2
        self.redraw()

    def _read(self, day: int | None) -> None:
        first, last = self.extent
        self.cursor = None if day is None or not last else min(last, max(first, day))
        start, end = self.window
        if self.cursor is None:
            self._window_end = None
        else:
            self._window_end = end + min(0, self.cursor - start) + max(0, self.cursor - end)
        self.redraw()

    def handlers(self) -> Handlers:
        return {
            actions.BACK: None if self.cursor is None else partial(self._read, None),
            actions.UP: partial(self.move, -1),
            actions.DOWN: partial(self.move, 1),
            actions.PAGE_UP: partial(self.move, -_PAGE_DAYS),
            actions.PAGE_DOWN: partial(self.move, _PAGE_DAYS),
            actions.FIRST: partial(self._read, 0),
            actions.LAST: lambda: self._read(self.extent[1]),
        }

    def on_mouse_scroll_up(self) -> None:
        self.narrow()

    def on_mouse_scroll_down(self) -> None:
        self.widen()

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        if y == 0 and double:
            self.host.perform("zoom")
        elif y and self._days:
            self._read(self._days.day_at(x - self.framed))
            self.host.redraw_footer()


class PlotView(LiveView):
    """A screen on which the plot's keys work from every pane."""

    plot: Plot

    @property
    def link(self) -> Link | None:
        return self.plot.link

    def own_key(self, key: str) -> bool:
        """On the plot, left and right move its cursor, and only tab leaves it."""
        if mine := key in ("left", "right") and self.focused is self.plot:
            self.plot.move(1 if key == "right" else -1)
        return mine

    def handlers(self) -> Handlers:
        return super().handlers() | {
            DAY_BEFORE: partial(self.plot.move, -1),
            DAY_AFTER: partial(self.plot.move, 1),
            FEWER_DAYS: self.plot.narrow,
            MORE_DAYS: self.plot.widen,
        }
