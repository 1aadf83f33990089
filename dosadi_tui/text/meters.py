"""Meters, sparklines, charts and arrows, as spans."""

import math
from collections.abc import Callable, Sequence

from dosadi_tui.text.curves import range_of
from dosadi_tui.text.spans import Line, Span

_RISING = " ▁▂▃▄▅▆▇█"


def _share(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low))) if high > low else 0.0


def meter(share: float, width: int, tone: str = "accent") -> Line:
    """A bar of `width` cells. Its track is another glyph, so it reads without colour too."""
    filled = round(_share(share, 0, 1) * width) if math.isfinite(share) else 0
    return (Span("■" * filled, tone), Span("·" * (width - filled), "border"))


def chart(
    values: Sequence[float],
    width: int,
    height: int,
    low: float = 0,
    high: float = 1,
    tone: str | Callable[[float], str] = "accent",
) -> list[Line]:
    """Columns of blocks, a value each, the newest on the right. Only NaN leaves a blank."""
    shown = list(values[-width:]) if width > 0 else []
    shown = [math.nan] * (width - len(shown)) + shown
    eighths = [1 + round(_share(v, low, high) * (height * 8 - 1)) if v == v else 0 for v in shown]
    runs: list[tuple[int, str]] = []
    for at, value in enumerate(shown):
        own = tone if isinstance(tone, str) else tone(value)
        if not runs or runs[-1][1] != own:
            runs.append((at, own))
    ends = [start for start, _ in runs[1:]] + [width]
    lines = []
    for floor in range((height - 1) * 8, -1, -8):
        text = "".join([_RISING[min(8, max(0, level - floor))] for level in eighths])
        lines.append(tuple(Span(text[a:b], own) for (a, own), b in zip(runs, ends, strict=False)))
    return lines


def sparkline(
    values: Sequence[float],
    width: int,
    low: float = 0,
    high: float = 1,
    tone: str | Callable[[float], str] = "accent",
) -> Line:
    """A chart on one line. It stops short of the top, or rows of them would run together."""
    capped = [high if value > high else value for value in values[-width:]]
    return chart(capped, width, 1, low, low + (high - low) * 7 / 6, tone)[0]


def trend_line(shares: Sequence[float], width: int, *, whole: bool = False) -> Line:
    """A sparkline scaled to its own range, though never so finely that noise looks like news.

    It shows the last shares that fit, or with `whole` a sample of them all.
    """
    shares = shares if whole else shares[-width:]
    low, high = range_of(shares, "share")
    if len(shares) > width:
        shares = [shares[at * (len(shares) - 1) // max(1, width - 1)] for at in range(width)]
    return sparkline(shares, width, low, high, "accent faint")


def arrow(change: float, least: float, *, rise_is_good: bool = True) -> Span:
    """Which way a value went, if it moved by more than `least`."""
    if not abs(change) > least:
        return Span(" ")
    return Span("▲" if change > 0 else "▼", "good" if (change > 0) == rise_is_good else "warn")
