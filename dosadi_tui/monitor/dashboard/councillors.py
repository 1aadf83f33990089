"""The council: how well each member does and feels, what their vote weighs, and the vote."""

from collections.abc import Callable
from itertools import zip_longest

from dosadi_tui.monitor.dashboard.vote import vote_beside, vote_lines
from dosadi_tui.protocol.frames import CouncillorRow, Frame, LatestVote
from dosadi_tui.text.grades import HAPPINESS, PERFORMANCE, grade
from dosadi_tui.text.meters import arrow
from dosadi_tui.text.spans import Line, Span, fit, line
from dosadi_tui.ui.widgets.columns import Column, number_column
from dosadi_tui.ui.widgets.table import RecordTable

_NOTE_TONES = {
    "warned": "bad",
    "burnout": "bad",
    "suspended": "warn",
    "halted": "bad",
    "trial": "accent",
}
_WIDE = range(50, 100_000)
_VOTE_BESIDE_FROM_WIDTH = 74
_DIVIDER = Span("│ ", "border")


def _performance(row: CouncillorRow) -> Line:
    before = row.days[0] if row.days else row.performance
    tone = grade(row.performance, PERFORMANCE, fine="")
    return line(arrow(row.performance - before, 0.05), Span(f"{row.performance:.0%}", tone))


def _note(row: CouncillorRow) -> Span:
    return Span(row.note, _NOTE_TONES.get(row.note, "dim"))


def _described_by(
    title: str, cell: Callable[[CouncillorRow], Span], meaning: str, drop: int
) -> list[Column[CouncillorRow]]:
    """A column, and its form for a narrow pane, in which a note takes the cell's place."""
    return [
        Column(title, cell, meaning, least=13, most=24, drop=drop, shown_at=_WIDE),
        Column(
            f"{title} / note",
            lambda row: _note(row) if row.note else cell(row),
            least=9,
            most=24,
            drop=drop,
            shown_at=range(_WIDE.start),
        ),
    ]


_SEAT = _described_by(
    "Seat",
    lambda row: Span(row.seat, "accent"),
    "The policy of your own that makes their estimates",
    drop=0,
)
_COUNCIL = _described_by(
    "Council", lambda row: Span(row.council, "dim"), "The council they sit on", drop=2
)
_KNOWS = _described_by(
    "Knows",
    lambda row: Span(row.knows.replace(", ", "+"), "dim"),
    "The work that they watch and judge best, and on which their vote weighs more",
    drop=2,
)
_COLUMNS: list[Column[CouncillorRow]] = [
    Column("Name", lambda row: Span(row.name, "strong"), "The councillor", least=7, most=18),
    *_SEAT,
    *_COUNCIL,
    *_KNOWS,
    Column(
        "Perf",
        _performance,
        "Performance on real tasks; the arrow is the last week's way",
        right=True,
        order=lambda row: row.performance,
        marked=True,
    ),
    number_column(
        "Happy",
        lambda row: row.happiness,
        ".0f",
        "Happiness, from 0 to 100",
        marked=True,
        tone=lambda happiness: grade(happiness, HAPPINESS, fine=""),
    ),
    number_column(
        "Weight",
        lambda row: row.weight,
        ".2f",
        "What their vote weighs, before any bonus for their field",
        marked=True,
    ),
    Column(
        "Note",
        _note,
        "trial is on probation, warned may be fired, away is on vacation",
        drop=1,
        shown_at=_WIDE,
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
        seats, councils = any(row.seat for row in rows), len({row.council for row in rows}) > 1
        described = [_SEAT] * seats + [_COUNCIL] * councils + [_KNOWS]
        used = [described[0][1], *(wide for wide, _ in described)]  # One narrow form is enough.
        unused = [column for column in (*_SEAT, *_COUNCIL, *_KNOWS) if column not in used]
        self.set_columns([column for column in _COLUMNS if column not in unused])
        self.show(rows, mark_changes=mark_changes)

    def body(self, width: int, height: int) -> list[Line]:
        """In a narrow pane the vote gets the lines that the members leave, or at least a fifth."""
        if width >= _VOTE_BESIDE_FROM_WIDTH:
            beside = width * 2 // 5
            table = super().body(width - beside, height)
            vote = vote_beside(self._vote, self._governor, beside - 2, height)
            rows = zip_longest(table, vote, [()] * height, fillvalue=())
            return [(*fit(left, width - beside), _DIVIDER, *right) for left, right, _ in rows]
        foot = max(height - self.header_lines - max(1, len(self.records)), height // 5)
        table = super().body(width, height - foot)
        table += [()] * (height - foot - len(table))
        return table + (vote_lines(self._vote, self._governor, width, foot) if foot else [])
