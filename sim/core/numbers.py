"""Arithmetic that gives the same bits on every machine and every supported Python.

`math.exp`, `math.log` and `**` come from the system's C library, whose last digit varies. One such
digit would change a digest, so the world uses none of them.
"""

import functools
import math
from collections.abc import Iterable
from decimal import Context, Decimal

_DECIMAL = Context(prec=15)


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value


def mean(values: Iterable[float], default: float = 0.0) -> float:
    # The built-in `sum` rounds floats differently from Python 3.12 on.
    items = list(values)
    return math.fsum(items) / len(items) if items else default


def fade(x: float) -> float:
    """`exp(-x)` to within 0.001, for `x` from 0 up."""
    t = x / 8.0
    y = 1.0 + t * (1.0 + t * (0.5 + t / 6.0))
    y *= y
    y *= y
    return 1.0 / (y * y)


def grow(x: float) -> float:
    """`exp(x)`, as closely as `fade` gives it."""
    return fade(-x) if x < 0 else 1 / fade(x)


def relative_gap(a: float, b: float) -> float:
    """`a - b` as a share of their mean: close to `log(a / b)`, but never beyond ±2."""
    return share(2 * (a - b), a + b)


def log(x: float) -> float:
    return float(_DECIMAL.ln(Decimal(x)))


@functools.lru_cache(maxsize=64)
def root(x: float, degree: int) -> float:
    return float(_DECIMAL.power(Decimal(x), _DECIMAL.divide(1, degree)))


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
