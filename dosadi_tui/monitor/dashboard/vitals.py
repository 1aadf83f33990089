"""The colony's vital signs as a row of small charts, for terminals with the height to spare."""

import math
from collections.abc import Sequence

from dosadi_tui.protocol.frames import Vital
from dosadi_tui.text.grades import Limits, grade
from dosadi_tui.text.meters import arrow, chart
from dosadi_tui.text.spans import Line, Span, fit, line, width_of
from dosadi_tui.ui.widgets.drawing import Drawing

_NARROWEST = 22
_WIDEST_DAY = 4
_FEWEST = 3
_MOVED_BY = 0.08
_SCALE_STEPS = 10
"""A chart's scale runs between two of this many steps from 0 to 1."""


class Vitals(Drawing):
    def __init__(self) -> None:
        super().__init__(id="vitals")
        self._vitals: tuple[Vital, ...] = ()

    def show(self, vitals: tuple[Vital, ...]) -> None:
        self._vitals = vitals
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        vitals = worth_showing(self._vitals, width // _NARROWEST)
        lines: list[Line] = [()] * height
        for at, vital in enumerate(vitals):
            size = width * (at + 1) // len(vitals) - width * at // len(vitals)
            box = _box(vital, size, height)
            lines = [so_far + part for so_far, part in zip(lines, box, strict=False)]
        return lines


def worth_showing(vitals: Sequence[Vital], most: int) -> list[Vital]:
    """The first, then those that worry or have moved, in their usual order."""

    def interest(vital: Vital) -> float:
        known = _known(vital)
        moved = max(known) - min(known)
        return (vital.tone != "good") + (moved if moved >= _MOVED_BY else 0)

    ranked = [*vitals[:1], *sorted(vitals[1:], key=interest, reverse=True)]
    chosen = [vital for at, vital in enumerate(ranked[:most]) if at < _FEWEST or interest(vital)]
    return [vital for vital in vitals if vital in chosen]


def _known(vital: Vital) -> list[float]:
    return [day for day in (*vital.days, vital.value) if not math.isnan(day)]


def _scale(vital: Vital) -> tuple[float, float]:
    """It takes in the level that starts to be a worry, so that noise does not look like news."""
    values = [*_known(vital), vital.warn]
    low, high = math.floor(min(values) * _SCALE_STEPS), math.ceil(max(values) * _SCALE_STEPS)
    return low / _SCALE_STEPS, high / _SCALE_STEPS


def _box(vital: Vital, width: int, height: int) -> list[Line]:
    days = (*vital.days, vital.value)
    change = vital.value - days[-3:][0]
    way = arrow(change, 0.02, rise_is_good=vital.bad < vital.warn)
    value = Span(f"{vital.value:.0%}", f"{vital.tone} strong")
    title = line(f" {vital.label.capitalize()} ", value, way if way.text != " " else "", " ")
    side = Span("│", "border")
    rule = "─" * (width - 3 - width_of(title))
    # A young run's few days are drawn wider, so that the chart is not mostly empty.
    stretch = min(_WIDEST_DAY, math.ceil((width - 2) / len(days)))
    low, high = _scale(vital)
    axes = f" {low * 100:.0f}–{high:.0%}, {min(len(vital.days), (width - 2) // stretch)}d "
    bars = chart(
        [day for day in days for _ in range(stretch)],
        width - 2,
        height - 2,
        low,
        high,
        tone=lambda day: f"{grade(day, Limits(vital.warn, vital.bad))} faint",
    )
    return [
        fit((Span("╭─", "border"), *title, Span(rule + "╮", "border")), width),
        *[(side, *spans, side) for spans in bars],
        (
            Span("╰" + "─" * (width - 3 - len(axes)), "border"),
            Span(axes, "dim"),
            Span("─╯", "border"),
        ),
    ]
