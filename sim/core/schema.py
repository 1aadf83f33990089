"""How a package declares a setting: its default, meaning and allowed values, in one line."""

from collections.abc import Sequence
from typing import Any, TypeVar

import attrs

from sim.core.errors import InputError, quote, suggest

T = TypeVar("T")

_LARGEST = 1_000_000


class SettingError(InputError):
    """A setting's value is refused. Whoever knows the key's full path adds it to `key`."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.key} {self.problem}"


@attrs.frozen
class Rule:
    """What a setting means and may hold. In a list or a table, it applies to each value."""

    doc: str
    low: float = 0
    high: float = _LARGEST
    choices: Sequence[str] = ()
    fixed: bool = False
    """True if it shapes the founding of a run, and so cannot change in the middle of one."""
    key: str = ""
    """Its name in files, where that is no Python name."""
    since: int = 1
    """The first model that has it."""

    def __call__(self, _owner: object, field: "attrs.Attribute[Any]", value: object) -> None:
        self.check(self.key or field.name, value)

    def check(self, key: str, value: object) -> None:
        if isinstance(value, tuple | list):
            for item in value:
                self.check(key, item)
        elif isinstance(value, dict):
            for name, item in value.items():
                self.check(f"{key}.{name}", item)
        elif isinstance(value, str):
            if self.choices and value not in self.choices:
                raise SettingError(key, f"cannot be {quote(value)}. {suggest(value, self.choices)}")
        # NaN fails every comparison, and so is refused too.
        elif (
            type(value) is not bool
            and isinstance(value, int | float)
            and not self.low <= value <= self.high
        ):
            raise SettingError(key, f"must be {self.span}, not {quote(value)}.")

    @property
    def span(self) -> str:
        return f"from {_number(self.low)} to {_number(self.high)}"


def setting(
    default: T,
    doc: str,
    low: float = 0,
    high: float = _LARGEST,
    *,
    choices: Sequence[str] = (),
    fixed: bool = False,
    key: str = "",
    since: int = 1,
) -> T:
    """An attrs field with a `Rule`. A default of None stands for "auto": a derived value."""
    rule = Rule(doc, low, high, choices, fixed, key, since)
    field: T = attrs.field(default=default, validator=rule)
    return field


def required(
    doc: str, low: float = 0, high: float = _LARGEST, *, choices: Sequence[str] = ()
) -> Any:
    """An attrs field with a `Rule` and no default."""
    return attrs.field(validator=Rule(doc, low, high, choices))


def rule_of(field: "attrs.Attribute[Any]") -> Rule | None:
    return field.validator if isinstance(field.validator, Rule) else None


def in_order(owner: object, lesser: str, greater: str) -> None:
    """Refuse a contradiction, such as a minimum above its maximum. "auto" contradicts nothing."""
    low, high = getattr(owner, lesser), getattr(owner, greater)
    if low is not None and high is not None and low > high:
        raise SettingError(
            lesser, f"({low:g}) is above {greater} ({high:g}). Lower the one or raise the other."
        )


def _number(value: float) -> str:
    return f"{int(value):,}" if value < 1e20 and value == int(value) else f"{value:g}"
