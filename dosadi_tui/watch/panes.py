"""The parts of the screen that only the watcher has."""

from functools import partial
from pathlib import Path

from rich.cells import cell_len

from dosadi_tui.text.meters import meter
from dosadi_tui.text.spans import Cell, Line, Span, line, spread, tinted, width_of
from dosadi_tui.ui.panes.alerts import badge
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.drawing import Drawing
from dosadi_tui.ui.widgets.table import RecordTable
from dosadi_tui.watch.tally import CapRow, TypeCount
from dosadi_tui.watch.tasks import TaskRow
from sim.core.text import printable


class WatchHeader(Drawing):
    """The top line: the log's path and its figures, in alarm colours during a lockdown."""

    DEFAULT_CSS = "WatchHeader { height: 1; dock: top; }"

    def __init__(self) -> None:
        super().__init__()
        self._path = ""
        self._figures: Line = ()
        self._locked = False

    def show(self, path: Path, figures: Line, *, locked: bool) -> None:
        self._path, self._figures, self._locked = printable(str(path)), figures, locked
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        name = Span(" LOCKDOWN ACTIVE " if self._locked else " Dosadi watch ", "strong")
        figures = line(self._figures, " ")
        # The end of a path says most, and the figures must never give way to it.
        room, path = width - cell_len(name.text) - width_of(figures) - 4, self._path
        while path and cell_len(path) > room:
            path = "…" + path[2:] if len(path) > 2 else ""
        whole = spread(line(name, " ", Span(path, "dim")), figures, width) if path else figures
        return [tinted(whole, "alarm" if self._locked else "bar")]


def _state(row: CapRow) -> Span:
    if row.halted:
        return Span("■ halted", "bad strong")
    if row.reading and row.reading.over:
        return Span("▲ over", "bad")
    if row.quiet:
        return Span("  quiet", "dim")
    if row.no_budget:
        return Span("  no cap", "dim")
    if row.reading and row.reading.near:
        return Span("· at cap" if row.share == 1 else "· near", "warn")
    return Span("  ok", "good")


class _Ranking(RecordTable[CapRow]):
    """While the cursor is on the first row it stays there, whichever task takes that place."""

    def arrange_rows(self, *, rearranged: bool = False) -> None:
        self.listing.following = self.listing.cursor == self.listing.top == 0
        super().arrange_rows(rearranged=rearranged)
        self.listing.following = False


def caps_table(number: int) -> RecordTable[CapRow]:
    columns: list[Column[CapRow]] = [
        Column("Who", lambda row: row.subject, "The task or agent", least=10),
        Column("State", _state, "Halted, over its cap, at it, near it, ok, or quiet of late"),
        Column(
            "Count",
            lambda row: row.reading.figures("/") if row.reading else "",
            "Its latest count or what it has spent, and the cap",
            right=True,
            order=lambda row: row.nearness,
            marked=True,
        ),
        Column(
            "Of",
            lambda row: row.reading.of if row.reading else "",
            "The monitor whose cap is nearest, or what is spent",
            least=6,
            drop=1,
        ),
        Column(
            "",
            lambda row: partial(meter, row.share, tone=_state(row).tone) if row.reading else "",
            least=6,
            most=24,
            fill=True,
            drop=3,
        ),
        Column("Seen", lambda row: Span(row.seen, "dim"), "When that was logged", drop=4),
    ]
    return _Ranking(
        "Nearest their caps",
        columns,
        terms={"is": lambda row: "halted" if row.halted else "quiet" if row.quiet else "running"},
        about="The tasks and agents heard from lately, and all that are halted.",
        empty="No monitor has been called yet.",
        number=number,
        id="caps",
    )


_TASK_STATES = {
    "running": Span("● running", "good"),
    "held": Span("◆ held", "warn strong"),
    "halted": Span("■ halted", "bad strong"),
    "finished": Span("  finished", "dim"),
    "quiet": Span("  quiet", "dim"),
}


def _spending_column(of: str, title: str, drop: int) -> Column[TaskRow]:
    def cell(row: TaskRow) -> Cell:
        if (spent := row.spent(of)) is None:
            return ""
        return Span(spent.figures("/"), "bad" if spent.over else "warn" if spent.near else "")

    return Column(
        title,
        cell,
        f"The {of} that it and its children have spent, and its cap",
        right=True,
        drop=drop,
        order=lambda row: spent.used if (spent := row.spent(of)) else 0,
    )


def tasks_table(number: int) -> RecordTable[TaskRow]:
    columns: list[Column[TaskRow]] = [
        Column(
            "Task",
            lambda row: line(Span(row.branch, "dim"), row.name),
            "A guarded command, or a task with its children below it",
            least=10,
        ),
        Column(
            "State",
            lambda row: _TASK_STATES[row.state],
            "Running, held by the lockdown or for approval, halted, finished, or quiet of late",
        ),
        _spending_column("tokens", "Tokens", 0),
        _spending_column("cost", "Cost", 0),
        _spending_column("calls", "Calls", 1),
        _spending_column("seconds", "Seconds", 2),
        Column(
            "Last call",
            lambda row: Span(row.last_call, "warn" if row.state == "held" else "dim"),
            "When it last called a model, and which; or the tool that waits for approval",
            least=14,
            most=60,
            fill=True,
        ),
    ]
    return RecordTable(
        "Tasks",
        columns,
        terms={"is": lambda row: row.state},
        about="The tasks heard from lately, each with its children. The newest is first.",
        number=number,
        id="tasks",
    )


def _bar(row: TypeCount) -> Cell:
    return lambda width: meter(max(row.share, 1 / max(1, width)), width)  # a rare type still shows


def counts_table(number: int) -> RecordTable[TypeCount]:
    columns: list[Column[TypeCount]] = [
        Column("Type", lambda row: row.key, "The event type", least=18),
        Column(
            "Events",
            lambda row: f"{row.count:,}",
            "How many, rotated files included",
            right=True,
            order=lambda row: row.count,
        ),
        Column("Risk", lambda row: badge(row.risk), "The highest seen", drop=3, most=9),
        Column("", _bar, least=6, most=40, fill=True, drop=4),
    ]
    return RecordTable(
        "Counts",
        columns,
        about="Every event in the log by type, also those of low risk, which Alerts leaves out.",
        empty="No events yet.",
        number=number,
        id="counts",
    )
