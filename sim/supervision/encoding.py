"""An event as one line of strict JSON, whatever the caller put in it."""

import json
from collections.abc import Mapping
from datetime import date

from sim.supervision.events import Event

_STRICT = json.JSONEncoder(allow_nan=False, check_circular=False)
"""A value that holds itself still raises, as a `RecursionError`."""
_REFUSALS = (TypeError, ValueError, RecursionError)


def encode(event: Event) -> bytes:
    """One line. What JSON cannot hold is written as text, and named in `converted_fields`."""
    try:
        text = _STRICT.encode(event)
    except _REFUSALS:
        text = _STRICT.encode(storable(event))
    return (text + "\n").encode("ascii")


def storable(event: Event) -> Event:
    """`event` itself if JSON can hold it, or else a converted copy."""
    if _fits(event):
        return event
    copy = {_text(key): _plain(value) for key, value in event.items()}
    converted = [_text(key) for key, value in event.items() if not _fits({key: value})]
    return {**copy, "converted_fields": converted}


def spellings(value: object) -> list[str]:
    """An id that is no plain string, as the log shows it and as `str` gives it."""
    return list(dict.fromkeys([str(_plain(value)), _text(value)]))


def _fits(value: object) -> bool:
    try:
        _STRICT.encode(value)
    except _REFUSALS:
        return False
    return True


def _plain(value: object) -> object:
    try:
        text = json.dumps(value, default=_substitute)
        return json.loads(text, parse_constant=lambda word: str(float(word)))
    except _REFUSALS:  # It holds itself, or has a key that JSON cannot have.
        return _text(value)


def _substitute(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, set | frozenset) else _text(value)


def _text(value: object) -> str:
    try:
        if isinstance(value, date):
            return value.isoformat()
        return repr(value) if isinstance(value, BaseException) else str(value)
    except Exception:  # a caller's own __str__ may raise anything
        return f"<{type(value).__name__}>"
