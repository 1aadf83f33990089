"""Checks on what callers pass in, made before anything is logged or changed."""

import contextlib
import numbers
import operator
from collections.abc import Mapping
from decimal import Decimal
from typing import SupportsIndex

from sim.core.errors import InputError, quote
from sim.core.records import RISKS
from sim.supervision.events import Event

_LARGEST_COUNT = 2**63 - 1


def check_id(name: str, value: object) -> None:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{name} must be a non-empty string, not {quote(value)}.")


def check_text(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {quote(value)}.")


def checked_switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be True or False, not {quote(value)}.")
    return value


def checked_amount(name: str, value: object) -> float:
    """`value` as a float. A `Decimal`, a `Fraction` and NumPy's numbers are welcome."""
    if type(value) is float and 0 <= value <= _LARGEST_COUNT:
        return value
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError, ValueError):
            if 0 <= (amount := float(value)) <= _LARGEST_COUNT:
                return amount
    raise InputError(f"{name} must be a number, 0 or more, not {quote(value)}.")


def checked_count(name: str, value: object) -> int:
    """`value` as a plain int. Other libraries' integers, such as NumPy's, are welcome."""
    count = value
    if type(value) is not int and not isinstance(value, bool) and isinstance(value, SupportsIndex):
        count = operator.index(value)
    if type(count) is not int or not 0 <= count <= _LARGEST_COUNT:
        raise InputError(f"{name} must be a whole number, 0 or more, not {quote(value)}.")
    return count


def checked_event(event: object) -> Event:
    """A copy of a caller's own event, with a type and a risk level."""
    if not isinstance(event, Mapping):
        raise InputError(f"event must be a dict, not {quote(event)}.")
    fields = {"event_type": "custom_event", "risk_level": "low", **event}
    check_id("event_type", fields["event_type"])
    if fields["event_type"].strip().lower() == "total":
        raise InputError("event_type cannot be 'total', which names the sum of all the counts.")
    risk = fields["risk_level"]
    if isinstance(risk, str) and risk.lower() in RISKS:
        fields["risk_level"] = risk.lower()
    return fields
