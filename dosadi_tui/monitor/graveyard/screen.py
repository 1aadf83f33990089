"""The graveyard screen: who was fired or quit, why, and the figures on all of them."""

from collections import Counter
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.monitor.preview import Preview
from dosadi_tui.protocol.graveyard import GetGraves, GraveRow, Graves
from dosadi_tui.text.grades import PERFORMANCE, grade
from dosadi_tui.text.page import Link, Page, facts
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.ui.widgets.columns import Column, number_column
from dosadi_tui.ui.widgets.reader import Reader
from dosadi_tui.ui.widgets.table import RecordTable
from sim.core.clock import day_of
from sim.core.text import plural

_PREVIEW_FROM_WIDTH = 150
_FIGURES_HEIGHT = 7
_MOST_FIELDS = 5


def _tenure(row: GraveRow, width: int) -> Line:
    joined, left = (round(share * (width - 1)) for share in row.tenure)
    return line(" " * joined, Span("━" * (left - joined), "accent"), Span("✕", "bad"))


_COLUMNS: list[Column[GraveRow]] = [
    Column(
        "Day",
        lambda row: Span(f"d{day_of(row.tick)}", "dim"),
        "When they left",
        order=lambda row: row.tick,
    ),
    Column("Name", lambda row: Span(row.name, "strong"), least=7, most=18),
    Column("Field", lambda row: Span(row.field, "dim"), least=7, most=14, drop=4),
    number_column("Served", lambda row: row.served, ",.0f", "Days on the council"),
    number_column(
        "Perf",
        lambda row: row.performance,
        ".0%",
        "Performance at the end",
        tone=lambda share: grade(share, PERFORMANCE, fine=""),
    ),
    number_column("Happy", lambda row: row.happiness, ".0f", "Happiness at the end", drop=3),
    Column(
        "Won",
        lambda row: f"{row.wins:,}/{row.wins + row.losses:,}",
        "Contested votes, or competitive rounds: won / all",
        right=True,
        drop=2,
        order=lambda row: row.wins,
    ),
    Column("Reason", lambda row: row.reason, "Why they left", least=30, most=60, fill=True),
    Column(
        "Tenure",
        lambda row: partial(_tenure, row),
        "When they sat, from day 0 to the last departure",
        least=16,
        most=60,
        fill=True,
        drop=5,
    ),
]


class GraveyardScreen(LiveView):
    def __init__(self) -> None:
        super().__init__()
        self.figures = Reader()
        self.figures.can_focus = False
        self.graves = RecordTable(
            "Graveyard",
            _COLUMNS,
            terms={"day": lambda row: str(day_of(row.tick))},
            about="All that stays of a councillor. Enter opens the record and its causes.",
            empty="Fetching…",
            feed=True,
            opened=self.open_selected,
        )
        self.preview = Preview(self.monitor, lambda: self.link)
        self._beside = Vertical(self.figures, self.preview)
        self._both = Horizontal(self.graves, self._beside)
        self._stamp = ""

    def content(self) -> ComposeResult:
        yield self._both

    @property
    def link(self) -> Link | None:
        row = self.graves.selected
        return Link("record", row.key, row.tick) if row else None

    def fit_to_terminal(self) -> None:
        wide = self.app.size.width >= _PREVIEW_FROM_WIDTH
        self._both.styles.layout = "horizontal" if wide else "vertical"
        self.graves.styles.width = "2fr" if wide else "1fr"
        self._beside.styles.height = "1fr" if wide else _FIGURES_HEIGHT
        self._beside.display = bool(self.graves.records)
        self.figures.styles.height = _FIGURES_HEIGHT + wide
        self.preview.display = wide

    async def fetch(self) -> None:
        if found := await self.monitor.call(GetGraves(self._stamp)):
            self._stamp = found.stamp
            self.graves.empty = "No graves yet. Waiting for a councillor to be fired or to quit."
            self.graves.show(found.rows)
            self.figures.show(_statistics(found))
            self.fit_to_terminal()
            self.monitor.redraw_footer()
        await self.preview.fetch()

    def on_rows_selected(self) -> None:
        self.preview.follow_cursor()


def _statistics(found: Graves) -> Page:
    gone, kept = found.fired + found.quit, len(found.rows)
    fields = Counter(row.field for row in found.rows).most_common(_MOST_FIELDS)
    entries = facts(
        (
            "Gone",
            join([Span(f"{gone:,}", "strong"), f"{found.fired:,} fired", f"{found.quit:,} quit"]),
        ),
        ("Served", f"{plural(round(found.served), 'day')} on average"),
        ("Performance", f"{found.performance:.0%} at the end, on average"),
        ("Votes", join([f"{found.wins:,} won", f"{found.losses:,} lost"])),
        ("Fields", join([f"{count:,} {field}" for field, count in fields])),
    )
    return Page(f"Statistics of the last {kept:,}" if kept < gone else "Statistics", tuple(entries))
