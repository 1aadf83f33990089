"""What a sweep varies, read from `KEY=A,B`."""

import re
from collections.abc import Sequence

import attrs

from sim.core.errors import InputError, quote
from sim.settings.layers import split_assignment
from sim.settings.scenario import PLAY_KEYS

PRESET, CONFIG = "preset", "config"
NONE = "none"
"""Stands for no preset, or no config file."""
_RANGE = re.compile(r"(-?\d{0,20}\.?\d{1,20}) ?(?:\.{2,3}|:|-|to) ?(-?\d{0,20}\.?\d{1,20})")
_AFTER_A_THOUSANDS_COMMA = re.compile(r"0[0-9]{2}")
_TOKEN = re.compile(r"""\s*"(?:[^"\\]|\\.)*"|\s*'[^']*'|[^,\[\]{}=]+|.""", re.DOTALL)


@attrs.frozen
class Axis:
    key: str
    values: tuple[str, ...]
    """As they were typed."""


def parse_axes(texts: Sequence[str]) -> tuple[Axis, ...]:
    axes: dict[str, Axis] = {}
    for axis in map(_parse, texts):
        if axes.setdefault(axis.key, axis) is not axis:
            raise InputError(f"--vary has {quote(axis.key)} twice. List all its values at once.")
    return tuple(axes.values())


def _parse(text: str) -> Axis:
    key, listed = split_assignment(text, "--vary")
    key, values = key.lower(), _split(listed)
    if key == "seed":
        raise InputError("--vary cannot take seed: every variant gets the same seeds. Use --seeds.")
    if key in PLAY_KEYS:
        raise InputError(f"--vary cannot take {key}: every variant runs for --days, with no pause.")
    if not all(values):
        raise InputError(f"--vary {quote(text)} has an empty value. Write KEY=A,B.")
    seen = set()
    for value in values:
        if ends := _RANGE.fullmatch(value):
            raise InputError(
                f"--vary takes no range. List each value, as in {key}={ends[1]},{ends[2]}."
            )
        if _AFTER_A_THOUSANDS_COMMA.fullmatch(value):
            raise InputError(
                f"--vary {quote(text)}: a comma parts the values here. Write 1000, not 1,000."
            )
        if value in seen:
            raise InputError(f"--vary {quote(key)} has {quote(value)} twice. Remove one.")
        seen.add(value)
    return Axis(key, tuple(values))


def _split(text: str) -> list[str]:
    """At the commas outside brackets and quotes, so that a value may be a list."""
    values: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in "[{") - (token in "]}")
        if token == "," and depth <= 0:
            values.append([])
        else:
            values[-1].append(token)
    return ["".join(tokens).strip() for tokens in values]
