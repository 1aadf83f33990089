"""A table's columns, and how they share whatever width there is."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import attrs

from dosadi_tui.text.spans import Cell, Span, line, plain

R = TypeVar("R")

_LUXURY = 3
_ELBOW_ROOM = 4


@attrs.frozen(eq=False)
class Column(Generic[R]):
    title: str
    cell: Callable[[R], Cell]
    help: str = ""
    least: int = 0
    """The width that it may be cut to. At 0 it is shown whole or not at all, as numbers must be."""
    most: int = 40
    fill: bool = False
    """Whether it takes spare room, up to `most`: a sentence or a graph."""
    right: bool = False
    drop: int = 0
    """Columns with the highest `drop` leave first as room shrinks. From 3 up, it is a luxury:
    it leaves before anything else is cut or crowded."""
    shown_at: range = range(100_000)
    """The widths of the table at which it is shown, so that a sentence beside it keeps its room."""
    order: Callable[[R], Any] | None = None
    """What it sorts by, if not its text."""
    marked: bool = False
    """Whether a changed value is briefly marked."""

    def text(self, row: R) -> str:
        cell = self.cell(row)
        return "" if callable(cell) else plain(line(cell))


def number_column(
    title: str,
    of: Callable[[R], float],
    form: str,
    help: str = "",
    *,
    drop: int = 0,
    marked: bool = False,
    tone: Callable[[float], str] = lambda _: "",
) -> Column[R]:
    """A figure in the format `form`, set to the right, which sorts as a number."""

    def cell(row: R) -> Span:
        return Span(format(of(row), form), tone(of(row)))

    return Column(title, cell, help, right=True, drop=drop, order=of, marked=marked)


def share_width(
    columns: Sequence[Column[R]], natural: Sequence[int], width: int
) -> tuple[dict[int, int], int]:
    """The width of each column that stays, by its place, and the gap between columns."""
    wanted = [min(size, column.most) for column, size in zip(columns, natural, strict=True)]
    widths = {
        at: column.least if column.fill and column.least else min(column.least or want, want)
        for at, (column, want) in enumerate(zip(columns, wanted, strict=True))
        if max(0, width) in column.shown_at
    }

    def spare() -> int:
        return width - sum(widths.values()) - len(widths) + 1

    while len(widths) > 1:
        first = max(widths, key=lambda at: (columns[at].drop, at))
        cut = sum(wanted[at] - size for at, size in widths.items() if not columns[at].fill)
        if spare() >= (cut + _ELBOW_ROOM if columns[first].drop >= _LUXURY else 0):
            break
        del widths[first]
    if spare() < 0:
        return dict.fromkeys(widths, max(0, width)), 1

    def grow(limits: dict[int, int], room: int) -> int:
        while room and (short := [at for at, limit in limits.items() if widths[at] < limit]):
            for at in short[:room]:
                step = min(limits[at] - widths[at], max(1, room // len(short)))
                widths[at] += step
                room -= step
        return room

    room = grow({at: wanted[at] for at in widths}, spare())
    gaps = len(widths) - 1
    gap = 2 if 0 < gaps <= room else 1
    room = grow(
        {at: columns[at].most for at in widths if columns[at].fill}, room - (gap - 1) * gaps
    )
    return widths, gap + (min(4, room // gaps) if gaps else 0)
