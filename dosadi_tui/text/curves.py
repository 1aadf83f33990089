"""What a plot shows: curves over days, and moments to mark. Plain data."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

SHARES = ("share", "small share")
"""A small one, such as unmet work, matters at a size that would not show beside the others."""
_LEAST_RANGES = {"share": 0.05, "small share": 0.005, "times": 0.2, "weight": 0.2}
_LEAST_RANGE_OF_COUNTS = 4
_DECIMALS = {"small share": 1, "times": 2, "weight": 2}


class Curve(NamedTuple):
    key: str
    label: str
    unit: str
    """Curves of one unit share an axis. Those in `SHARES` are shown in per cent."""
    days: tuple[int, ...]
    values: tuple[float, ...]
    """NaN where nothing was recorded."""
    about: str = ""
    tone: str = "accent"
    letter: str = "a"
    """Tells it from the others without colour."""

    def on(self, day: float) -> float:
        """The value on that day. NaN for an old day that was thinned out."""
        at = bisect_left(self.days, day)
        return self.values[at] if self.days[at : at + 1] == (day,) else math.nan

    @property
    def latest(self) -> float:
        return self.values[-1] if self.values else math.nan


class Moment(NamedTuple):
    kind: str
    """`trouble`, `shock`, `lockdown`, `quarantine`, `firing`, or `branch`."""
    day: float
    until: float
    text: str = ""


def figure(value: float, unit: str, *, signed: bool = False, fine: bool = False) -> str:
    """A value as its unit is written. `fine` is for means, and adds a decimal."""
    if not math.isfinite(value):
        return "–"
    decimals = _DECIMALS.get(unit, 0) + fine
    number = round(value * 100 if unit in SHARES else value, decimals) + 0.0
    sign = "+" if signed and number else ""
    suffix = "%" if unit in SHARES else "×" if unit == "times" else ""
    return f"{number:{sign},.{decimals}f}{suffix}"


def finest_step(unit: str) -> float:
    """The least difference that `figure` shows."""
    return 10.0 ** -(_DECIMALS.get(unit, 0) + (2 if unit in SHARES else 0))


def range_of(values: Iterable[float], unit: str) -> tuple[float, float]:
    """The range over which to draw some values.

    Their own, so that change shows; but wide enough that noise does not look like news.
    """
    known = [value for value in values if math.isfinite(value)] or [0.0]
    low, high, least = min(known), max(known), _LEAST_RANGES.get(unit, _LEAST_RANGE_OF_COUNTS)
    if high - low >= least:
        return low, high
    ceiling = max(1, high) if unit in SHARES else math.inf
    low = max(min(0, low), min((low + high - least) / 2, ceiling - least))
    return low, low + least
