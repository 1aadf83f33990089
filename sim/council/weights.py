"""The weight of a vote: base × performance coefficient × happiness modifier × bonus."""

import attrs

from sim.core.errors import InputError, quote
from sim.council.settings.voting import WeightSettings

_DEFAULTS = WeightSettings()


def performance_coefficient(performance: float, weights: WeightSettings) -> float:
    """The factor that a performance from 0 to 1 gives a vote."""
    line = weights.performance
    return _capped(line.min_coefficient + performance * line.scaling_factor, line.max_coefficient)


def happiness_modifier(happiness: float, weights: WeightSettings) -> float:
    """The factor that a happiness from 0 to 100 gives a vote."""
    line = weights.happiness
    return _capped(line.min_modifier + happiness / 100 * line.scaling_factor, line.max_modifier)


def vote_weight(
    performance: float, happiness: float, bonus: float = 1.0, *, weights: WeightSettings = _DEFAULTS
) -> float:
    """The weight at `performance` (0 to 1) and `happiness` (0 to 100), with a field's `bonus`."""
    for name, value in (("performance", performance), ("happiness", happiness), ("bonus", bonus)):
        if not value >= 0:
            raise InputError(f"{name} must be 0 or more, not {quote(value)}.")
    coefficient = performance_coefficient(min(performance, 1), weights)
    return weights.base * coefficient * happiness_modifier(min(happiness, 100), weights) * bonus


@attrs.frozen
class WeightFactors:
    """One councillor's weight, factor by factor."""

    base: float
    """Lower on probation."""
    performance: float
    happiness: float
    bonus: float
    boost: float
    """Added by a dynamic rule."""
    cap: float | None
    """Set by a dynamic rule, or by the alert that rebalances weights."""

    @property
    def product(self) -> float:
        """The weight before any boost or cap."""
        return self.base * self.performance * self.happiness * self.bonus

    @property
    def total(self) -> float:
        """The weight that the vote has."""
        return _capped(self.product + self.boost, self.cap)


def _capped(value: float, cap: float | None) -> float:
    return value if cap is None else min(value, cap)
