"""The colony's vital signs as a row of small charts, for terminals with the height to spare."""

from dosadi_tui.protocol.frames import Vital
from dosadi_tui.text.meters import arrow, chart, grade
from dosadi_tui.text.spans import Line, Span, fit, line, width_of
from dosadi_tui.ui.widgets.drawing import Drawing

_NARROWEST = 19
_WIDEST_DAY = 4


class Vitals(Drawing):
    def __init__(self) -> None:
        super().__init__(id="vitals")
        self._vitals: tuple[Vital, ...] = ()

    def show(self, vitals: tuple[Vital, ...]) -> None:
        self._vitals = vitals
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        vitals = self._vitals[: width // _NARROWEST]
        lines: list[Line] = [()] * height
        for at, vital in enumerate(vitals):
            size = width * (at + 1) // len(vitals) - width * at // len(vitals)
            box = _box(vital, size, height)
            lines = [so_far + part for so_far, part in zip(lines, box, strict=False)]
        return lines


def _box(vital: Vital, width: int, height: int) -> list[Line]:
    days = (*vital.days, vital.value)
    change = vital.value - days[-3:][0]
    way = arrow(change, 0.02, rise_is_good=vital.bad < vital.warn)
    value = Span(f"{vital.value:.0%}", f"{vital.tone} strong")
    title = line(f" {vital.label.capitalize()} ", value, way if way.text != " " else "", " ")
    side = Span("│", "border")
    rule = "─" * (width - 3 - width_of(title))
    # A young run's few days are drawn wider, so that the chart is not mostly empty.
    stretch = min(_WIDEST_DAY, -(-(width - 2) // len(days)))
    span = f" {min(len(vital.days), (width - 2) // stretch)}d "
    bars = chart(
        [day for day in days for _ in range(stretch)],
        width - 2,
        height - 2,
        tone=lambda day: f"{grade(day, vital.warn, vital.bad)} faint",
    )
    return [
        fit((Span("╭─", "border"), *title, Span(rule + "╮", "border")), width),
        *[(side, *spans, side) for spans in bars],
        (
            Span("╰" + "─" * (width - 3 - len(span)), "border"),
            Span(span, "dim"),
            Span("─╯", "border"),
        ),
    ]
