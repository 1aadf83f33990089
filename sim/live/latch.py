"""The latch: a file that locks a live run down while its worker is too busy to answer.

The worker looks at it before each request and each slice, and `resume` looks at it after a kill.
So a lockdown holds from the moment that the file is written. Clients import this, and no engine.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

from sim.core.files import write_atomic
from sim.supervision import disk

LONGEST_REASON = 500


class Throw(NamedTuple):
    by: str = "operator"
    reason: str = ""
    made: float = 0.0
    """By `time.monotonic`, which all processes of a machine share."""


def set_latch(path: Path, throw: Throw) -> None:
    """Return once it is on the disk, or raise `StorageError`."""
    write_atomic(path, json.dumps(throw._replace(reason=throw.reason[:LONGEST_REASON])._asdict()))


def read_latch(path: Path) -> Throw | None:
    """None unless it is set. One that cannot be read still counts."""
    if not os.path.lexists(path):
        return None
    match disk.read_note(path):
        case {"by": str(by), "reason": str(reason), "made": float(made)}:
            return Throw(by, reason, made)
    return Throw()
