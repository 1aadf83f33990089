"""Numbers as people type them. To half the world `24.000` is 24, and to the rest 24,000."""

import re

from sim.core.errors import InputError, quote

_POINT_BEFORE_THREE = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_IN_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")


class AmbiguousNumber(float):
    """A number that was written with a point that may part thousands."""

    def problem(self, *, whole: bool, most: float) -> str:
        """Why it is refused for a value of up to `most`. Empty if it can only be a fraction."""
        text = f"{self:.3f}"
        if not whole and not (text.endswith("0") and abs(self) * 1000 <= most):
            return ""
        choices = [f"{self:g}"] * (self.is_integer() or not whole) + [text.replace(".", "")]
        return (
            f"cannot be {text}: its point may part thousands or decimals. "
            f"Write {' or '.join(choices)}."
        )


def read_float(text: str) -> float:
    """As `float`, for a parser's `parse_float`, but it marks a number that may be ambiguous."""
    return AmbiguousNumber(text) if _POINT_BEFORE_THREE.fullmatch(text.strip()) else float(text)


def refuse_ambiguous(text: str, name: str, *, whole: bool = False, most: float = 1e6) -> None:
    """Raise `InputError` if the `text` that was typed for `name` may mean two numbers."""
    number = read_float(text) if _POINT_BEFORE_THREE.fullmatch(text.strip()) else None
    if isinstance(number, AmbiguousNumber) and (problem := number.problem(whole=whole, most=most)):
        raise InputError(f"{name} {problem}")


def read_number(text: str, label: str) -> int | float:
    """A number as the screen shows it, so with commas between thousands or without."""
    refuse_ambiguous(text, label)
    try:
        number = float(text.replace(",", "") if _IN_THOUSANDS.fullmatch(text.strip()) else text)
    except ValueError:
        mend = " Write decimals after a point." if "," in text else ""
        raise InputError(f"{label} must be a number, not {quote(text)}.{mend}") from None
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
