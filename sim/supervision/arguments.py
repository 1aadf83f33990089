"""Checks on what callers pass in, made before anything is logged or changed."""

import operator
from collections.abc import Mapping
from typing import SupportsIndex

from sim.core.errors import InputError, quote
from sim.supervision.events import RISK_LEVELS, Event

_LARGEST_COUNT = 2**63 - 1


def check_id(name: str, value: object) -> None:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{name} must be a non-empty string, not {quote(value)}.")


def check_text(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {quote(value)}.")


def check_switch(on: object) -> None:
    if not isinstance(on, bool):
        raise InputError(f"on must be True or False, not {quote(on)}.")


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
    if isinstance(risk, str) and risk.lower() in RISK_LEVELS:
        fields["risk_level"] = risk.lower()
    return fields
