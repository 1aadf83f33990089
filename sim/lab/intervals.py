"""A mean with its 95% confidence interval, by Student's t."""

import functools
import math
import statistics
from collections.abc import Sequence

import attrs

CONFIDENCE = 0.95


@attrs.frozen
class SampleMean:
    """The mean of some runs, with its confidence interval."""

    count: int
    mean: float
    margin: float | None
    """Half the interval's width. None for a single value, which says nothing of its noise."""
    further_down: float = 0.0
    """How much further than `margin` the interval reaches below the mean."""

    @classmethod
    def of(cls, values: Sequence[float]) -> "SampleMean":
        count = len(values)
        if count == 1:
            return cls(1, values[0], None)
        error = statistics.stdev(values) / math.sqrt(count)
        return cls(count, statistics.fmean(values), critical_t(count - 1) * error)

    @property
    def bounds(self) -> tuple[float, float]:
        margin = self.margin or 0
        return self.mean - margin - self.further_down, self.mean + margin


@functools.cache
def critical_t(freedom: int) -> float:
    """The t that is exceeded, in either direction, one time in twenty."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if _chance_within(middle, freedom) < CONFIDENCE else (low, middle)
        )
    return math.sqrt(freedom) * math.tan(low)


def _chance_within(angle: float, freedom: int) -> float:
    """Of |T| < √freedom · tan(angle). For whole degrees of freedom it is a finite series."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series
