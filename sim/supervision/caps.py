"""The caps of real agents: those that the colony has too, a task's budget, and the surge alert."""

from collections.abc import Callable
from typing import Any

import attrs

from sim.core.errors import InputError
from sim.supervision.arguments import checked_amount, checked_count, checked_switch
from sim.supervision.settings import SystemCaps

DEFAULT_SURGE_SECONDS = 60.0
BUDGET_KEYS = ("max_tokens_per_task", "max_cost_per_task", "max_seconds_per_task")


def _off_unless_set(check: Callable[[str, object], object]) -> Any:
    def convert(value: object, field: "attrs.Attribute[Any]") -> object:
        return None if value is None else check(field.name, value)

    return attrs.field(default=None, converter=attrs.Converter(convert, takes_field=True))


@attrs.frozen
class FleetCaps(SystemCaps):
    max_tokens_per_task: int | None = _off_unless_set(checked_count)
    max_cost_per_task: float | None = _off_unless_set(checked_amount)
    max_seconds_per_task: float | None = _off_unless_set(checked_amount)
    surge_delegations: int | None = _off_unless_set(checked_count)
    """More delegations than this within the window, by all agents together, are a surge."""
    surge_seconds: float | None = _off_unless_set(checked_amount)
    surge_lockdown: bool | None = _off_unless_set(checked_switch)

    @property
    def surge_window(self) -> float:
        return self.surge_seconds or DEFAULT_SURGE_SECONDS

    @property
    def budget(self) -> tuple[float | None, ...]:
        """The caps on tokens, cost and seconds."""
        return self.max_tokens_per_task, self.max_cost_per_task, self.max_seconds_per_task

    def in_force(self) -> dict[str, float]:
        """Each cap by its key, without those that are off."""
        return super().in_force() | attrs.asdict(self, filter=lambda _, cap: cap is not None)

    def check_surge(self) -> None:
        """Only once arguments and file are merged, since each may hold a part of the alert."""
        if self.surge_seconds == 0:
            raise InputError("surge_seconds must be above 0.")
        if self.surge_delegations is None and (self.surge_seconds or self.surge_lockdown):
            key = "surge_lockdown" if self.surge_lockdown else "surge_seconds"
            raise InputError(f"{key} does nothing without surge_delegations. Set that too.")
