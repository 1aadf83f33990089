"""The trends screen: any of the recorded series, several at once."""

from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal

from dosadi_tui.monitor.charts.plot import Plot, PlotView
from dosadi_tui.protocol.series import GetSeries
from dosadi_tui.text.curves import Curve, Moment, figure, range_of
from dosadi_tui.text.meters import sparkline
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui.actions import Action, Handlers
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.table import RecordTable

_PENS = {"a": "accent", "b": "warn", "c": "good", "d": "bad", "e": "", "f": "dim"}
_AT_FIRST = {"a": "unmet", "b": "water", "c": "avg_happiness"}


ONLY_SERIES = Action(
    "only_series", ("E",), "Only this", "Plot the selected series alone", "Plots", 79
)


class _Row(NamedTuple):
    key: str
    curve: Curve
    plotted: bool


def _box(row: _Row) -> Span:
    curve = row.curve
    return Span(f"{curve.letter}━", curve.tone) if row.plotted else Span("·", "dim")


def _lately(curve: Curve, width: int) -> Line:
    low, high = range_of(curve.values[-width:], curve.unit)
    return sparkline(curve.values, width, low, high, "accent faint")


_COLUMNS: list[Column[_Row]] = [
    Column("", _box, order=lambda row: row.plotted),
    Column(
        "Series",
        lambda row: Span(row.curve.label, "strong" if row.plotted else ""),
        least=12,
        most=23,
    ),
    Column(
        "Now",
        lambda row: figure(row.curve.latest, row.curve.unit),
        "At the end of the last whole day",
        right=True,
        drop=3,
    ),
    Column(
        "Lately",
        lambda row: partial(_lately, row.curve),
        "Each on a scale of its own",
        least=8,
        most=20,
        fill=True,
        drop=4,
    ),
]


class _Series(RecordTable[_Row]):
    def status(self) -> Line:
        return line(Span(f"{self.host.key_for('open')} plots", "dim", "open"))

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        """One click on a row's letter, or on the dot in its place, switches it."""
        on_box = x <= 4 and y > self.header_lines
        if not (on_box and double):
            super().clicked(x, y, double=double or on_box)


class Trends(PlotView):
    def __init__(self) -> None:
        super().__init__()
        self.series = _Series(
            "Series",
            _COLUMNS,
            terms={
                "key": lambda row: row.key,
                "about": lambda row: row.curve.about,
            },
            about=f"Enter plots a series, or takes it off. Up to {len(_PENS)} show at once. "
            "Hidden figures, such as true strain, are listed only while the truth is revealed.",
            empty="Fetching…",
            opened=self._switch,
        )
        self.plot = Plot("Trends", "")
        if self.monitor.plotted is None:
            self.monitor.plotted = dict(_AT_FIRST)
        self._chosen = self.monitor.plotted
        self._curves: tuple[Curve, ...] = ()
        self._moments: tuple[Moment, ...] = ()
        self._stamp = ""

    def content(self) -> ComposeResult:
        yield Horizontal(self.series, self.plot)

    def fit_to_terminal(self) -> None:
        width = self.app.size.width
        self.series.styles.width = 27 if width < 110 else 38 if width < 160 else 56

    async def fetch(self) -> None:
        found = await self.monitor.call(GetSeries(self._stamp))
        if found.curves is not None:
            self._curves = found.curves
        self._stamp, self._moments = found.stamp, found.moments
        self._draw()
        self.monitor.redraw_footer()

    def _draw(self) -> None:
        letters = {key: letter for letter, key in self._chosen.items()}
        rows = [
            _Row(c.key, c._replace(letter=letter, tone=_PENS[letter]), True)
            if (letter := letters.get(c.key))
            else _Row(c.key, c, False)
            for c in self._curves
        ]
        self.series.show(rows)
        self.plot.empty = (
            "Waiting for the end of the first day." if letters else "Choose a series to plot."
        )
        curves = sorted((row.curve for row in rows if row.plotted), key=lambda c: c.letter)
        self.plot.show(curves, self._moments)

    def _switch(self, row: _Row) -> None:
        own = [letter for letter, key in self._chosen.items() if key == row.key]
        listed = {curve.key for curve in self._curves}  # A hidden one gives up its letter.
        free = [letter for letter in _PENS if self._chosen.get(letter) not in listed]
        if own:
            del self._chosen[own[0]]
        elif free:
            self._chosen[free[0]] = row.key
        else:
            self.monitor.say(f"A plot holds {len(_PENS)} series. Take one off first.")
        self._draw()

    def handlers(self) -> Handlers:
        return super().handlers() | {
            ONLY_SERIES: self.do_only_series if self.series.selected else None,
        }

    def do_only_series(self) -> None:
        if row := self.series.selected:
            self._chosen.clear()
            self._switch(row)
