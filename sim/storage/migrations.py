"""Bringing an older snapshot up to the newest schema, one version at a time.

Only its second line is migrated. The first, the world, stays as its model wrote it, for that is
what the digest hashes.
"""

from collections.abc import Callable
from typing import Any

from sim.storage.schema import SCHEMA_VERSION

Line = dict[str, Any]


def _to_2(rest: Line, tick: int) -> Line:
    """Schema 1 knew only model 1, and did not measure unmet work."""
    return rest | {"settings": rest["settings"] | {"model": 1}, "meter": {"counted_from": tick}}


def _to_3(rest: Line, tick: int) -> Line:
    """Schema 2 did not book unmet work to its causes."""
    return rest | {"meter": rest["meter"] | {"booked_from": tick}}


_STEPS: dict[int, Callable[[Line, int], Line]] = {2: _to_2, 3: _to_3}


def migrate(rest: Line, version: int, tick: int) -> Line:
    """`rest` is the second line of a snapshot of that `version`, which was taken at `tick`."""
    for later in range(version + 1, SCHEMA_VERSION + 1):
        if later in _STEPS:
            rest = _STEPS[later](rest, tick)
    return rest
