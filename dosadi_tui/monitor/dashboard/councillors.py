"""The council: how well each member does and feels, what their vote weighs, and the vote."""

from collections.abc import Callable
from functools import partial

from dosadi_tui.monitor.dashboard.vote import vote_lines
from dosadi_tui.protocol.frames import CouncillorRow, Frame, LatestVote
from dosadi_tui.text.grades import HAPPINESS, PERFORMANCE, grade
from dosadi_tui.text.meters import arrow, meter, trend_line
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
_FEWEST_VOTE_LINES = 2


def _performance(row: CouncillorRow) -> Line:
    before = row.days[-_TREND_DAYS:][0] if row.days else row.performance
    tone = grade(row.performance, PERFORMANCE, fine="")
    return line(arrow(row.performance - before, 0.02), Span(f"{row.performance:.0%}", tone))


def _right(row: CouncillorRow) -> Span:
    if row.right is None:
        return Span("new", "dim")
    return Span(f"{row.right:.0%}")


_COUNCIL: Column[CouncillorRow] = Column(
    "Council", lambda row: row.council, "The council they sit on", least=7, most=14, drop=2
)
_SEAT: Column[CouncillorRow] = Column(
    "Seat",
    lambda row: Span(row.seat, "accent"),
    "The policy of your own that makes their estimates",
    least=12,
    most=24,
)
_RIGHT: Column[CouncillorRow] = Column(
    "Right",
    _right,
    "How many of their last 20 estimates came close to the later reports",
    right=True,
    order=lambda row: row.right or 0,
)
_COLUMNS: list[Column[CouncillorRow]] = [
    Column("Name", lambda row: Span(row.name, "strong"), "The councillor", least=7, most=18),
    _SEAT,
    _COUNCIL,
    Column(
        "Knows",
        lambda row: Span(row.knows or row.field, "dim"),
        "The work that they judge best, and on which their vote weighs more",
        least=6,
        most=14,
        drop=1,
    ),
    _RIGHT,
    Column(
        "Perf",
        _performance,
        "Performance on real tasks; the arrow is the last week's way",
        right=True,
        drop=2,
        order=lambda row: row.performance,
        marked=True,
    ),
    Column(
        "Trend",
        lambda row: partial(trend_line, row.days),
        "Performance, a bar a day, on a scale of its own",
        least=7,
        most=30,
        fill=True,
        drop=2,
        order=lambda row: row.performance - (row.days or (row.performance,))[0],
    ),
    Column(
        "Happy",
        lambda row: Span(f"{row.happiness:.0f}", grade(row.happiness, HAPPINESS, fine="")),
        "Happiness, from 0 to 100",
        right=True,
        order=lambda row: row.happiness,
        marked=True,
    ),
    Column(
        "",
        lambda row: partial(meter, row.happiness / 100, tone=grade(row.happiness, HAPPINESS)),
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
        least=6,
        drop=1,
    ),
]


class CouncillorsPane(RecordTable[CouncillorRow]):
    def __init__(self, opened: Callable[[CouncillorRow], object]) -> None:
        super().__init__(
            "Councillors",
            _COLUMNS,
            terms={
                "status": lambda row: f"{row.status} {row.note}",
                "id": lambda row: row.key,
                "field": lambda row: f"{row.knows} {row.field}",
            },
            about="They read the reports, vote on staffing and carry out the orders.",
            empty="The council has no members. Waiting for one to be hired.",
            opened=opened,
            number=2,
            id="councillors",
        )
        self._vote: LatestVote | None = None
        self._governor = ""

    def show_council(self, frame: Frame, *, mark_changes: bool) -> None:
        rows, self._vote, self._governor = frame.councillors, frame.vote, frame.governor
        unused = [
            column
            for column, used in (
                (_SEAT, any(row.seat for row in rows)),
                (_COUNCIL, len({row.council for row in rows}) > 1),
                (_RIGHT, any(row.right is not None for row in rows)),
            )
            if not used
        ]
        if (columns := [column for column in _COLUMNS if column not in unused]) != self.columns:
            self.set_columns(columns)
        self.show(rows, mark_changes=mark_changes)

    def body(self, width: int, height: int) -> list[Line]:
        """The vote gets the lines that the members leave, and in a large council a fifth."""
        foot = max(height - self.header_lines - max(1, len(self.records)), height // 5)
        if foot < _FEWEST_VOTE_LINES:
            return super().body(width, height)
        table = super().body(width, height - foot)
        table += [()] * (height - foot - len(table))
        return table + vote_lines(self._vote, self._governor, width, foot)

    def thumb(self, height: int) -> range:
        return super().thumb(self.header_lines + self.listing.height)
