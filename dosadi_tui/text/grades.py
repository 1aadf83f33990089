"""From which value a figure is shown as a worry, so that every pane and page agrees on it."""

from typing import NamedTuple

from dosadi_tui.text.spans import Span


class Limits(NamedTuple):
    """Where a worry begins, and a serious one. If `bad` is below `warn`, then less is worse."""

    warn: float
    bad: float


UNMET = Limits(0.03, 0.1)
STRAIN = Limits(0.3, 0.5)
GAUGE = Limits(0.75, 0.5)
PERFORMANCE = Limits(0.6, 0.4)
HAPPINESS = Limits(40, 20)
STRESS = Limits(0.4, 0.7)
MORALE = Limits(0.45, 0.3)
HUNGER = Limits(0.6, 1.2)
HYDRATION = Limits(0.5, 0.2)


def grade(value: float, limits: Limits, fine: str = "good") -> str:
    """The tone in which to show a value."""
    warn, bad = limits
    sign = 1 if bad > warn else -1
    return "bad" if value * sign > bad * sign else "warn" if value * sign > warn * sign else fine


def strain_tone(share: float) -> str:
    return grade(share, STRAIN)


def share_cell(share: float | None) -> Span:
    """A share of strained or queuing work, as every table shows it."""
    if share is None:
        return Span("–", "dim")
    flagged = share > STRAIN.warn
    return Span(f"{'▲' if flagged else ''}{share:.0%}", strain_tone(share) if flagged else "")
