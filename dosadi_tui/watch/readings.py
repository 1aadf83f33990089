"""What a task or an agent has used, against its cap."""

import attrs

from sim.supervision.events import NEARLY_SPENT


@attrs.frozen
class Reading:
    of: str
    """A monitor, such as `loop`, or a budget, such as `tokens`."""
    used: float
    cap: float | None

    @property
    def share(self) -> float:
        """From 0 to 1, which is at the cap or past it."""
        if self.cap is None:
            return 0.0
        return 1.0 if self.used >= self.cap else self.used / self.cap

    @property
    def over(self) -> bool:
        return self.cap is not None and self.used > self.cap

    def figures(self, between: str) -> str:
        """Such as `4 of 3`, or only the first where there is no cap."""
        return between.join(_figure(each) for each in (self.used, self.cap) if each is not None)


@attrs.frozen
class Count(Reading):
    @property
    def near(self) -> bool:
        return self.cap is not None and self.used >= self.cap - 1


@attrs.frozen
class Spent(Reading):
    @property
    def near(self) -> bool:
        return self.share >= NEARLY_SPENT


def _figure(value: float) -> str:
    """Whole from 1,000 up. Below that, four digits are enough to tell a cost by."""
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
