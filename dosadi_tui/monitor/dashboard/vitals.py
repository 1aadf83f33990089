"""The colony's vital signs as a row of small charts, each of which keeps its place."""

import math

from dosadi_tui.protocol.frames import Vital
from dosadi_tui.text.grades import Limits, grade
from dosadi_tui.text.meters import arrow, chart
from dosadi_tui.text.spans import Line, Span, fit, line, width_of
from dosadi_tui.ui.widgets.drawing import Drawing

CHART_WIDTH = 26
_TOPS = 0.2, 0.5, 1.0


class Vitals(Drawing):
    def __init__(self) -> None:
        super().__init__()
        self._vitals: tuple[Vital, ...] = ()

    def show(self, vitals: tuple[Vital, ...]) -> None:
        self._vitals = vitals
        if self.display:
            self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        vitals = self._vitals[: width // CHART_WIDTH]
        lines: list[Line] = [()] * height
        for at, vital in enumerate(vitals):
            size = width * (at + 1) // len(vitals) - width * at // len(vitals)
            box = _box(vital, size, height)
            lines = [so_far + part for so_far, part in zip(lines, box, strict=False)]
        return lines


def _top(vital: Vital) -> float:
    """A level fills its chart at 100%. A trouble's chart ends above its worst day."""
    if vital.bad < vital.warn:
        return 1.0
    worst = max(day for day in (*vital.days, vital.value) if not math.isnan(day))
    return next(top for top in _TOPS if top >= min(1.0, max(worst, vital.bad)))


def _box(vital: Vital, width: int, height: int) -> list[Line]:
    days = (*vital.days, vital.value)
    change = vital.value - days[-3:][0]
    way = arrow(change, 0.02, rise_is_good=vital.bad < vital.warn)
    value = Span(f"{vital.value:.0%}", f"{vital.tone} strong")
    title = line(f" {vital.label.capitalize()} ", value, way if way.text != " " else "", " ")
    side = Span("│", "border")
    rule = "─" * (width - 3 - width_of(title))
    high = _top(vital)
    axes = f" 0–{high:.0%}, {width - 2} days "
    bars = chart(
        days[-(width - 2) :],
        width - 2,
        height - 2,
        high=high,
        tone=lambda day: f"{grade(day, Limits(vital.warn, vital.bad), 'accent')} faint",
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
