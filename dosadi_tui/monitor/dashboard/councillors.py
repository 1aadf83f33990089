"""The council: how well each member does, how they feel, and what their vote weighs."""

from collections.abc import Callable
from functools import partial

from dosadi_tui.protocol.frames import CouncillorRow
from dosadi_tui.text.meters import arrow, grade, meter, trend_line
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.table import RecordTable

_NOTE_TONES = {
    "warned": "bad",
    "burnout": "bad",
    "suspended": "warn",
    "halted": "bad",
    "trial": "accent",
}
_TREND_DAYS = 7


def _performance(row: CouncillorRow) -> Line:
    before = row.days[-_TREND_DAYS:][0] if row.days else row.performance
    tone = grade(row.performance, 0.6, 0.4, fine="")
    return line(arrow(row.performance - before, 0.02), Span(f"{row.performance:.0%}", tone))


_COUNCIL: Column[CouncillorRow] = Column(
    "Council", lambda row: row.council, "The council they sit on", least=7, most=14, drop=3
)
_COLUMNS: list[Column[CouncillorRow]] = [
    Column("Name", lambda row: Span(row.name, "strong"), "The councillor", least=7, most=18),
    Column(
        "Field",
        lambda row: Span(row.field, "dim"),
        "Their specialization, which weighs more on its own work",
        least=7,
        most=14,
        drop=4,
    ),
    Column(
        "Perf",
        _performance,
        "Performance on real tasks; the arrow is the last week's way",
        right=True,
        order=lambda row: row.performance,
        marked=True,
    ),
    Column(
        "Trend",
        lambda row: partial(trend_line, row.days),
        "Performance, a bar a day",
        least=8,
        most=30,
        fill=True,
        drop=6,
        order=lambda row: row.performance - (row.days or (row.performance,))[0],
    ),
    Column(
        "Happy",
        lambda row: Span(f"{row.happiness:.0f}", grade(row.happiness, 40, 20, fine="")),
        "Happiness, from 0 to 100",
        right=True,
        order=lambda row: row.happiness,
        marked=True,
    ),
    Column(
        "",
        lambda row: partial(meter, row.happiness / 100, tone=grade(row.happiness, 40, 20)),
        least=6,
        most=16,
        fill=True,
        drop=5,
        order=lambda row: row.happiness,
    ),
    Column(
        "Weight",
        lambda row: f"{row.weight:.2f}",
        "What their vote weighs, before any bonus for their field",
        right=True,
        order=lambda row: row.weight,
        marked=True,
    ),
    Column(
        "Note",
        lambda row: Span(row.note, _NOTE_TONES.get(row.note, "dim")),
        "trial is on probation, warned may be fired, away is on vacation",
        least=4,
        drop=1,
    ),
]


class CouncillorsPane(RecordTable[CouncillorRow]):
    def __init__(self, opened: Callable[[CouncillorRow], object]) -> None:
        super().__init__(
            "Councillors",
            _COLUMNS,
            terms={"status": lambda row: f"{row.status} {row.note}", "id": lambda row: row.key},
            about="They read the reports, vote on staffing and carry out the orders.",
            empty="The council has no members. Waiting for one to be hired.",
            opened=opened,
            number=2,
            id="councillors",
        )

    def show_council(self, rows: tuple[CouncillorRow, ...], *, mark_changes: bool) -> None:
        several = len({row.council for row in rows}) > 1
        if several != (_COUNCIL in self.columns):
            self.set_columns([_COLUMNS[0], _COUNCIL, *_COLUMNS[1:]] if several else _COLUMNS)
        self.show(rows, mark_changes=mark_changes)
