"""What a plot shows: curves over days, and moments to mark. Plain data."""

import math
from bisect import bisect_left
from typing import NamedTuple


class Curve(NamedTuple):
    key: str
    label: str
    unit: str
    """Curves of one unit share an axis. A `share` is shown in per cent."""
    days: tuple[int, ...]
    values: tuple[float, ...]
    """NaN where nothing was recorded."""
    about: str = ""
    tone: str = "accent"
    letter: str = "a"
    """Tells it from the others without colour."""

    def on(self, day: float) -> float:
        """The value on that day or, where old days were thinned, the next one that was kept."""
        at = bisect_left(self.days, day)
        return self.values[at] if at < len(self.days) and day >= self.days[0] else math.nan

    @property
    def latest(self) -> float:
        return self.values[-1] if self.values else math.nan


class Moment(NamedTuple):
    kind: str
    """`shock`, `lockdown`, `firing`, or `branch`."""
    day: float
    until: float
    text: str = ""


def figure(value: float, unit: str, *, signed: bool = False, fine: bool = False) -> str:
    """A value as its unit is written. `fine` is for means, and adds a decimal."""
    if not math.isfinite(value):
        return "–"
    decimals = {"times": 2, "weight": 2}.get(unit, 0) + fine
    number = round(value * 100 if unit == "share" else value, decimals) + 0.0
    sign = "+" if signed and number else ""
    return f"{number:{sign},.{decimals}f}" + {"share": "%", "times": "×"}.get(unit, "")
