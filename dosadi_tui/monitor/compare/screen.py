"""The compare screen: a branch laid over the future that it replaced."""

import contextlib
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from dosadi_tui.monitor.charts.plot import FEWER_DAYS, MORE_DAYS, Plot, PlotView
from dosadi_tui.monitor.compare.differences import NEW, OLD, differences_page, how_to_branch
from dosadi_tui.monitor.dialogs.go_to_day import go_to
from dosadi_tui.protocol.compare import (
    Branching,
    ForgetBranching,
    GetBranching,
    SeriesPair,
    TotalPair,
)
from dosadi_tui.protocol.wire import WorkerGoneError
from dosadi_tui.text.curves import Moment, figure
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action, Handlers
from dosadi_tui.ui.widgets.columns import Column, number_column
from dosadi_tui.ui.widgets.reader import Reader
from dosadi_tui.ui.widgets.table import RecordTable
from sim.core.clock import TICKS_PER_DAY, day_of
from sim.core.errors import InputError

_SHORTER = {"reports_strain_high": "Strain flags", "reports_queue_chronic": "Queue flags"}


CATCH_UP = Action(
    "catch_up", ("A",), "Catch up", "Run a branch to the end of the other", "Plots", 85
)


def _mean(title: str, of: Callable[[tuple[float, float]], float], about: str) -> Column[SeriesPair]:
    gap = title == "B−A"

    def cell(row: SeriesPair) -> Span:
        if row.means is None:
            return Span("–", "dim")
        text = figure(of(row.means), row.branch.unit, signed=gap, fine=True)
        return Span(text, "strong" if gap else "")

    def order(row: SeriesPair) -> float:
        return of(row.means) if row.means else 0

    return Column(title, cell, about, right=True, order=order, drop=int(gap))


def _total_name(row: TotalPair) -> str:
    return _SHORTER.get(row.key, row.key.replace("_", " ").capitalize())


_SERIES: list[Column[SeriesPair]] = [
    Column("Mean of", lambda row: row.branch.label, "The selected one is plotted", 10, fill=True),
    _mean("A", lambda means: means[0], "In the replaced future, since they parted"),
    _mean("B", lambda means: means[1], "In the branch, over the same days"),
    _mean("B−A", lambda means: means[1] - means[0], "What the branch changed"),
]
_TOTALS: list[Column[TotalPair]] = [
    Column("Total", _total_name, least=15, fill=True),
    number_column("A", lambda row: row.replaced, ",", "Replaced"),
    number_column("B", lambda row: row.branch, ",", "The branch"),
    Column(
        "B−A",
        lambda row: Span(f"{row.gap:+,}" if row.gap else "", "strong"),
        "Shown once both have run for as long",
        right=True,
        drop=1,
        order=lambda row: row.gap,
    ),
]


class _Totals(RecordTable[TotalPair]):
    ends: tuple[int, int] | None = None

    def status(self) -> Line:
        if self.ends is None:
            return ()
        a, b = map(day_of, self.ends)
        if self.ends[0] == self.ends[1]:
            return line(Span(f"both to d{a}", "dim"))
        return line(Span(f"A to d{a}, B to d{b}" if a != b else "at other hours", "warn"))


class Compare(PlotView):
    DEFAULT_CSS = "Compare Horizontal { height: 1fr; }"

    def __init__(self) -> None:
        super().__init__()
        self.series = RecordTable(
            "Series", _SERIES, about="Means of the days that both have run since they parted."
        )
        self.plot = Plot("Overlay", "Waiting for the end of the first day.")
        self.totals = _Totals("Totals", _TOTALS, about="Counted from day 0.")
        self.differences = Reader(follow_link=self._follow, empty="Fetching…")
        self._above = Horizontal(self.series, self.plot)
        self._found: Branching | None = None
        self._against: int | None = None

    def content(self) -> ComposeResult:
        yield self._above
        yield Horizontal(self.totals, self.differences)

    def fit_to_terminal(self) -> None:
        width, height = self.app.size
        self.series.styles.width = self.totals.styles.width = max(36, min(56, width * 2 // 5))
        self._above.styles.height = max(12, height - 22, (height - 3) * 3 // 5)
        # With nothing to compare, one pane says how to get there.
        self._above.display = self.totals.display = self._found is not None
        if self._found is None:
            self.focus_pane(self.differences)

    @property
    def link(self) -> Link | None:
        """Beyond the branch's end lie only days of the other future."""
        link = self.plot.link
        return (
            link if link and self._found and (link.tick or 0) <= self._found.branch.tick else None
        )

    async def fetch(self) -> None:
        before = self._found
        try:
            found = self._found = await self.monitor.call(GetBranching(self._against))
        except InputError:  # An earlier future's file is gone, which is to be said only once.
            self._against = None
            raise
        self.differences.show(differences_page(found) if found else how_to_branch(self.monitor))
        if (before is None) != (found is None):
            self.fit_to_terminal()
            self.focus_pane(self.series if found else self.differences)
        if found:
            self.totals.ends = found.replaced.tick, found.branch.tick
            level = found.replaced.tick == found.branch.tick
            self.totals.set_columns(_TOTALS if level else _TOTALS[:-1])
            self.totals.show(found.totals)
            self.series.show(found.series)
        self._overlay()
        self.monitor.redraw_footer()

    def _follow(self, link: Link) -> None:
        if link.kind == "future":
            self._against = int(link.id)
            self.monitor.run_handler(self.fetch)
        else:
            self.monitor.open(link)

    def on_rows_selected(self) -> None:
        self._overlay()

    def _overlay(self) -> None:
        found, pair = self._found, self.series.selected
        if not (found and pair):
            self.plot.show(())
            return
        parting: list[Moment] = []
        if found.parts_at is not None:
            day = found.parts_at / TICKS_PER_DAY
            parting = [Moment("branch", day, day, found.verdict)]
        self.plot.title = pair.branch.label
        curves = [
            pair.replaced._replace(label="replaced", letter="A", tone=OLD),
            pair.branch._replace(label="branch", letter="B", tone=NEW),
        ]
        self.plot.show(curves, [*found.moments, *parting])

    def handlers(self) -> Handlers:
        offered = super().handlers()
        if self._found is None:
            return offered | dict.fromkeys(
                (actions.NEXT_PANE, actions.PREVIOUS_PANE, FEWER_DAYS, MORE_DAYS)
            )
        end = self._found.replaced.tick
        behind = self._found.branch.tick != end
        return offered | {CATCH_UP: partial(go_to, self.monitor, end) if behind else None}

    def on_unmount(self) -> None:
        monitor = self.monitor

        async def forget() -> None:
            with contextlib.suppress(WorkerGoneError):
                await monitor.call(ForgetBranching())

        if self.app.is_running:
            monitor.run_handler(forget)
