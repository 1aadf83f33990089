"""The two axes of a plot, with round numbers at even distances."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from dosadi_tui.text.curves import finest_step, range_of

_MOST_ROWS_A_TICK = 7
_LEAST_FILL = 0.5
_ROUNDING = 1e-9


def round_step(rough: float) -> float:
    """The least of 1, 2, 5, 10, 20, 25, 50, 100 and so on that is no less than `rough`."""
    scale = 10 ** math.floor(math.log10(max(1, rough)))
    steps = (int(step * scale) for step in (1, 2, 2.5, 5, 10))
    return next(step for step in steps if step >= rough - _ROUNDING)


class Days(NamedTuple):
    """The axis of days: `first` to `last` over the columns in `track`, at two dots to a column."""

    first: float
    last: float
    track: range

    def dot(self, day: float) -> int:
        return round((day - self.first) / (self.last - self.first) * (2 * len(self.track) - 1))

    def cell(self, day: float) -> int:
        return min(len(self.track) - 1, max(0, self.dot(day) // 2))

    def day_at(self, x: int) -> int:
        share = (2 * (x - self.track.start) + 0.5) / (2 * len(self.track) - 1)
        return round(self.first + min(1, max(0, share)) * (self.last - self.first))

    def ticks(self) -> range:
        room = len(f"d{self.last:.0f}") + 5
        step = int(round_step((self.last - self.first) * room / len(self.track)))
        return range(math.ceil(self.first / step) * step, int(self.last) + 1, step)


class Scale(NamedTuple):
    """The axis of values. `low` lies in the middle of the last row, and a row is four dots high."""

    rows: int
    low: float
    step: float
    rows_a_tick: int

    @property
    def high(self) -> float:
        return self.low + self.step * max(1, self.rows - 1) / self.rows_a_tick

    def dot(self, value: float) -> int:
        """Counted from the top."""
        share = (self.high - value) / (self.high - self.low)
        return round(1 + share * 4 * (self.rows - 1)) if self.rows > 1 else round(share * 3)

    def ticks(self) -> dict[int, float]:
        """The value of each row that has a label."""
        rows = range(self.rows - 1, -1, -self.rows_a_tick)
        return {row: round(self.low + at * self.step, 9) for at, row in enumerate(rows)}


def scale_for(values: Iterable[float], unit: str, rows: int) -> Scale:
    """Of those that hold all the values, the one that spreads them most."""
    (low, high), finest = range_of(values, unit), finest_step(unit)

    def tightest(rows_a_tick: int, parts: int) -> Scale:
        """Its lowest tick is a multiple of a round number near one of a step's `parts`."""
        steps = round_step((high - low) / finest * rows_a_tick / max(1, rows - 1))
        while True:
            grain = round_step(steps / parts) * finest
            lowest = math.floor(low / grain + _ROUNDING) * grain
            scale = Scale(rows, lowest, steps * finest, rows_a_tick)
            if scale.high >= high - _ROUNDING:
                return scale
            steps = round_step(steps + 1)

    def best(parts: int) -> Scale:
        sparsest = max(1, min(_MOST_ROWS_A_TICK, rows // 2))
        scales = (tightest(each, parts) for each in range(sparsest, 0 if rows < 4 else 1, -1))
        return min(scales, key=lambda scale: round(scale.high - scale.low, 9))

    # The roundest ticks read best, unless they leave the curve only a small part of the height.
    roundest = best(parts=1)
    return roundest if high - low >= _LEAST_FILL * (roundest.high - roundest.low) else best(parts=5)
