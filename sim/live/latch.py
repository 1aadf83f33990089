"""The latch: a file that locks a live run down while its worker is too busy to answer.

The worker looks at it before each request and each slice, and `resume` looks at it after a kill.
So a lockdown holds from the moment that the file is written. Clients import this, and no engine.
"""

import contextlib
import json
import os
from collections.abc import Iterator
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
    hours: float | None = None


def set_latch(path: Path, throw: Throw) -> None:
    """Return once it is on the disk, or raise `StorageError`."""
    write_atomic(path, json.dumps(throw._replace(reason=throw.reason[:LONGEST_REASON])._asdict()))


def read_latch(path: Path) -> Throw | None:
    """The latch's throw, if it is set or was being taken. One that cannot be read still counts."""
    for file in filter(os.path.lexists, (_being_taken(path), path)):
        match disk.read_note(file):
            case {"by": str(by), "reason": str(reason), "made": float(made), **rest}:
                hours = rest.get("hours")
                return Throw(by, reason, made, hours if isinstance(hours, int | float) else None)
        return Throw()
    return None


@contextlib.contextmanager
def taking(path: Path) -> Iterator[Throw | None]:
    """Yield the throw, and clear it once it has been dealt with. One set meanwhile is kept."""
    with contextlib.suppress(OSError):
        path.replace(_being_taken(path))
    yield (throw := read_latch(path))
    if throw:
        disk.discard(_being_taken(path))


def clear_latch(path: Path) -> None:
    """Remove the latch of a run that is no longer live. A worker uses `taking`."""
    disk.discard(path)
    disk.discard(_being_taken(path))


def _being_taken(path: Path) -> Path:
    return path.with_suffix(".taken")
