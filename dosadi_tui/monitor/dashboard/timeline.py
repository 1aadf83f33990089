"""The whole run on one line, with what happened marked. A click offers to go there."""

from collections.abc import Callable

from dosadi_tui.monitor.charts.glyphs import GLYPHS
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.text.spans import Line, Span, line, width_of
from dosadi_tui.ui.widgets.drawing import Drawing
from sim.core.clock import TICKS_PER_DAY, day_of

_SHORTEST_DAYS = 30
_LEGEND_FROM_WIDTH = 110
_LEGEND = {kind: glyph for kind, glyph in GLYPHS.items() if kind != "shock"}
"""A shock, which only `v` shows, has the sign of trouble."""
_CROWDED_SHARE = 0.3
_MOMENTS = ("command", "trouble", "shock")


class Timeline(Drawing):
    DEFAULT_CSS = "Timeline { height: 1; }"

    def __init__(self, frame: Frame, go_to: Callable[[int], object]) -> None:
        super().__init__()
        self._frame = frame
        self._go_to = go_to
        self._track = range(0)

    def show(self, frame: Frame) -> None:
        self._frame = frame
        self.redraw()

    @property
    def _end(self) -> int:
        return max(self._frame.tick, self._frame.last_tick)

    @property
    def _scale(self) -> int:
        return max(self._end, _SHORTEST_DAYS * TICKS_PER_DAY)

    def draw(self, width: int, height: int) -> list[Line]:
        frame = self._frame
        left = line(Span(" d0 ", "dim"))
        right = line(Span(f" d{day_of(self._scale)} ", "dim"))
        if width >= _LEGEND_FROM_WIDTH:
            right = line(right, *[line(" ", m, Span(f" {k} ", "dim")) for k, m in _LEGEND.items()])
        self._track = range(width_of(left), width - width_of(right))
        cells = len(self._track)
        if cells < 2:
            return []

        def cell(tick: int) -> int:
            return min(cells - 1, tick * cells // self._scale)

        now, end = cell(frame.tick), cell(self._end)
        track = [Span("━", "accent faint")] * now + [Span("─", "dim")] * (end + 1 - now)
        track += [Span("·", "border")] * (cells - len(track))
        for kind, glyph in GLYPHS.items():
            own = [each for each in frame.milestones if each.kind == kind]
            marked = {x for each in own for x in range(cell(each.tick), cell(each.until) + 1)}
            # So many that they would hide the bar only tint it.
            crowded = kind in _MOMENTS and len(marked) > cells * _CROWDED_SHARE
            for x in marked:
                track[x] = Span("━", f"{glyph.tone} faint") if crowded else glyph
        track[now] = Span("●", "accent strong")
        return [(*left, *track, *right)]

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        if x in self._track and not double:
            tick = (x - self._track.start) * self._scale // len(self._track)
            if tick <= self._end:
                self._go_to(day_of(tick) * TICKS_PER_DAY)
