"""An event as one line of strict JSON, whatever the caller put in it."""

import json
import math
from collections.abc import Mapping
from datetime import date

from sim.supervision.events import Event

_DEEPEST = 32
_ENCODER = json.JSONEncoder(allow_nan=False)
_REFUSALS = (TypeError, ValueError, RecursionError)


def encode(event: Event) -> bytes:
    """What JSON cannot hold is written as text, and `converted_fields` names those fields."""
    try:
        text = _ENCODER.encode(event)
    except _REFUSALS:
        text = _ENCODER.encode(storable(event))
    return (text + "\n").encode("ascii")


def storable(event: Event) -> Event:
    """`event` itself if JSON can hold it, or else a converted copy."""
    if _fits(event):
        return event
    copy: Event = {}
    converted = []
    for key, value in event.items():
        fits = _fits({key: value})
        copy[_text(key)] = value if fits else _plain(value, (id(event),))
        if not fits:
            converted.append(_text(key))
    return {**copy, "converted_fields": converted}


def spellings(value: object) -> list[str]:
    """An id that is no plain string, as the log shows it and as `str` gives it."""
    logged = json.loads(_ENCODER.encode(_plain(value, ())))
    return list(dict.fromkeys([str(logged), _text(value)]))


def _fits(value: object) -> bool:
    try:
        _ENCODER.encode(value)
    except _REFUSALS:
        return False
    return True


def _plain(value: object, parents: tuple[int, ...]) -> object:
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        if id(value) in parents:
            return "<circular>"
        if len(parents) > _DEEPEST:
            return "<nested too deeply>"
        parents = (*parents, id(value))
        if isinstance(value, Mapping):
            return {_text(key): _plain(item, parents) for key, item in value.items()}
        return [_plain(item, parents) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if _fits(value) else _text(value)


def _text(value: object) -> str:
    try:
        if isinstance(value, date):
            return value.isoformat()
        return repr(value) if isinstance(value, BaseException) else str(value)
    except Exception:  # a caller's own __str__ may raise anything
        return f"<{type(value).__name__}>"
