"""Curves as lines of spans: a chart for each unit, stacked over one axis of days."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from dosadi_tui.monitor.charts.axes import Days, Scale, scale_for
from dosadi_tui.monitor.charts.glyphs import GLYPHS
from dosadi_tui.text.curves import SHARES, Curve, Moment, figure
from dosadi_tui.text.spans import Line, Span, cut, line, width_of

# Later ones are drawn over earlier ones.
SIGNS = {
    "quarantine": GLYPHS["quarantine"],
    "lockdown": GLYPHS["lockdown"],
    "firing": GLYPHS["firing"],
    "trouble": GLYPHS["trouble"],
    "shock": GLYPHS["shock"],
    "branch": GLYPHS["command"],
}
LEAST_WIDTH, LEAST_HEIGHT = 20, 5

_BRAILLE = 0x2800
_DOT_BITS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_GUTTER = 3
_AXIS_LINES = 2
_LONGEST_KEY = 30
_CELLS_A_RULE = 6
"""With less room than this for each, shocks are marked on the axis alone."""
_BLANK = Span(" ")


def plot(
    curves: Sequence[Curve],
    moments: Sequence[Moment],
    window: tuple[float, float],
    size: tuple[int, int],
    *,
    cursor: int | None = None,
    dots: bool = True,
) -> tuple[list[Line], Days]:
    """Draw curves as lines of spans: in braille, or without `dots` in their letters."""
    (first, last), (width, height) = window, size
    units = list(dict.fromkeys(curve.unit for curve in curves))
    charts = [[curve for curve in curves if curve.unit == unit] for unit in units]
    legends = [_legend(chart, cursor, width) for chart in charts]
    if sum(map(len, legends)) + 2 * len(charts) > height - _AXIS_LINES:
        legends = [legend[:1] for legend in legends]
    del charts[max(1, (height - _AXIS_LINES) // 2) :], legends[len(charts) :]
    room = height - _AXIS_LINES - sum(map(len, legends))
    heights = [(room + at) // len(charts) for at in reversed(range(len(charts)))]
    points = [[_within(curve, first, last) for curve in chart] for chart in charts]
    scales = [
        scale_for([value for each in own for _, value in each], unit, rows)
        for own, unit, rows in zip(points, units, heights, strict=False)
    ]
    labels = [_labels(scale, unit) for scale, unit in zip(scales, units, strict=False)]
    margin = 1 + max((len(label) for own in labels for label in own.values()), default=0)
    days = Days(first, max(last, first + 1), range(margin + 1, max(margin + 2, width - _GUTTER)))
    moments = [moment for moment in moments if moment.until >= first and moment.day <= last]
    ground = _ground(moments, days, cursor)
    lines: list[Line] = []
    for chart, own, scale, legend, named in zip(
        charts, points, scales, legends, labels, strict=True
    ):
        canvas = _Canvas(ground, scale, dots)
        for curve, its in zip(chart, own, strict=True):
            canvas.draw(curve, [(days.dot(day), value) for day, value in its])
        lines += legend
        for y in range(scale.rows):
            axis = Span("┤" if y in named else "│", "border")
            lines.append((Span(named.get(y, "").rjust(margin), "dim"), axis, *canvas.row(y)))
    return [*lines, *_axis(days, moments)], days


def _labels(scale: Scale, unit: str) -> dict[int, str]:
    ticks = scale.ticks().items()
    return {row: figure(tick, unit) for row, tick in ticks if unit not in SHARES or tick <= 1}


def _within(curve: Curve, first: float, last: float) -> list[tuple[int, float]]:
    return [(d, v) for d, v in zip(curve.days, curve.values, strict=True) if first <= d <= last]


def _legend(curves: Sequence[Curve], cursor: int | None, width: int) -> list[Line]:
    lines: list[Line] = [()]
    for curve in curves:
        value = figure(curve.latest if cursor is None else curve.on(cursor), curve.unit)
        # The value's room is kept, or the legend would jump as the cursor moves.
        figures = Span(f" {value:<4} ", "strong")
        name = cut(
            line(Span(f" {curve.letter}━ ", curve.tone), curve.label), min(_LONGEST_KEY, width - 7)
        )
        if lines[-1] and width_of((*lines[-1], *name, figures)) > width:
            lines.append(())
        lines[-1] += (*name, figures)
    return lines


def _ground(moments: Sequence[Moment], days: Days, cursor: int | None) -> list[Span]:
    """What stands behind the curves, in each column."""
    columns = [_BLANK] * len(days.track)
    shocks = [moment for moment in moments if moment.kind in ("shock", "trouble")]
    for moment in shocks if len(shocks) * _CELLS_A_RULE <= len(columns) else ():
        columns[days.cell(moment.day)] = Span("│", "warn faint")
    for kind, shade in (("lockdown", Span("░", "bad faint")), ("branch", Span("│", "accent"))):
        for moment in moments:
            if moment.kind == kind:
                for x in range(days.cell(moment.day), days.cell(moment.until) + 1):
                    columns[x] = shade
    if cursor is not None:
        columns[days.cell(cursor)] = Span("┃", "dim")
    return columns


class _Canvas:
    """Cells of two dots by four."""

    def __init__(self, ground: list[Span], scale: Scale, dots: bool) -> None:
        self._ground, self._scale, self._dots = ground, scale, dots
        self._cells: list[dict[int, tuple[int, Curve]]] = [{} for _ in range(scale.rows)]
        self._ends: list[list[Span]] = [[] for _ in range(scale.rows)]

    def draw(self, curve: Curve, points: Sequence[tuple[int, float]]) -> None:
        places = [(x, self._scale.dot(v)) if math.isfinite(v) else None for x, v in points]
        for start, end in pairwise([None, *places]):
            if end:
                self._join(start or end, end, curve)
        if final := next(filter(None, reversed(places)), None):
            free = min(
                range(self._scale.rows), key=lambda y: (len(self._ends[y]), abs(y - final[1] // 4))
            )
            self._ends[free].append(Span(curve.letter, curve.tone))

    def _join(self, start: tuple[int, int], end: tuple[int, int], curve: Curve) -> None:
        across, down = end[0] - start[0], end[1] - start[1]
        steps = max(abs(across), abs(down), 1)
        for step in range(steps + 1):
            x, y = start[0] + round(across * step / steps), start[1] + round(down * step / steps)
            row = self._cells[y // 4]
            bits = row[x // 2][0] if x // 2 in row else 0
            row[x // 2] = bits | _DOT_BITS[x % 2][y % 4], curve

    def row(self, y: int) -> Line:
        cells = list(self._ground)
        for x, (bits, curve) in self._cells[y].items():
            cells[x] = Span(chr(_BRAILLE + bits) if self._dots else curve.letter, curve.tone)
        return _runs([*cells, _BLANK, *self._ends[y][: _GUTTER - 1]])


def _axis(days: Days, moments: Sequence[Moment]) -> list[Line]:
    cells = len(days.track)
    rule, labels = [Span("─", "border")] * cells, " " * (days.track.start + cells + _GUTTER)
    for day in days.ticks():
        rule[x := days.cell(day)], text = Span("┬", "border"), f"d{day}"
        at = max(0, min(days.track.start + x - len(text) // 2, len(labels) - len(text)))
        labels = labels[:at] + text + labels[at + len(text) :]
    for kind, sign in SIGNS.items():
        for moment in moments:
            if moment.kind == kind:
                for x in range(days.cell(moment.day), days.cell(moment.until) + 1):
                    rule[x] = sign
    corner = Span("└".rjust(days.track.start), "border")
    return [_runs([corner, *rule]), (Span(labels, "dim"),)]


def _runs(cells: Sequence[Span]) -> Line:
    """Neighbours of one tone as one span: painting costs by the span."""
    runs = groupby(cells, key=lambda cell: cell.tone)
    return tuple(Span("".join([cell.text for cell in run]), tone) for tone, run in runs)
