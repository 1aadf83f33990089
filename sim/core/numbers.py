"""Arithmetic that gives the same bits on every supported Python."""

import math
from collections.abc import Iterable


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value


def mean(values: Iterable[float], default: float = 0.0) -> float:
    # The built-in `sum` rounds floats differently from Python 3.12 on.
    items = list(values)
    return math.fsum(items) / len(items) if items else default


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
