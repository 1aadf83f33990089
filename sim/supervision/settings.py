"""The limits that the monitors enforce."""

import attrs

from sim.core.errors import quote
from sim.core.schema import SettingError, setting


@attrs.frozen
class SystemCaps:
    """The highest count that each monitor still lets through."""

    max_loops_per_task: int = setting(3, "Loops that a task may run before it is halted.")
    max_delegation_depth: int = setting(2, "How many times a task may be handed down.")
    max_reflections: int | None = setting(
        None, "Reflections allowed before a warning. Auto: the same as max_loops_per_task."
    )

    def __attrs_post_init__(self) -> None:
        for key, value in SystemCaps.in_force(self).items():
            if type(value) is not int:
                raise SettingError(key, f"must be a whole number, not {quote(value)}.")

    @property
    def reflection_cap(self) -> int:
        return self.max_loops_per_task if self.max_reflections is None else self.max_reflections

    def in_force(self) -> dict[str, float]:
        """Each cap by its key, with "auto" worked out."""
        return {
            "max_loops_per_task": self.max_loops_per_task,
            "max_delegation_depth": self.max_delegation_depth,
            "max_reflections": self.reflection_cap,
        }
