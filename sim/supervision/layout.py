"""What lies where in a supervised folder."""

import functools
import hashlib
import os
from pathlib import Path

LOG = "task_log.jsonl"
CAPS = "config/system_caps.json"
LOCKDOWN = "LOCKDOWN"
STATE = ".supervisor"
HALTS = ".supervisor/halts"
REASONS = ".supervisor/reasons"
SPENDING = ".supervisor/spending"
TERMS = ".supervisor/terms"
HAS_CHILDREN = ".supervisor/terms/has-children"
APPROVALS = ".supervisor/approvals"
IN_FLIGHT = ".supervisor/in-flight"
SURGE = ".supervisor/surge.json"
COUNTS = ".supervisor/counts.json"
RUN_LOCK = ".supervisor/run.lock"

_DIGITS = 6
_SPELLED_BYTES = 64


@functools.lru_cache(256)
def file_stem(target: str) -> str:
    """The name of the file that holds a halt on this id, or its spending."""
    # Encoded, since an id may hold a slash or differ from another only in case. A short one
    # can be read back from the name, even if a full disk left the file empty.
    data = target.encode("utf-8", "surrogatepass")
    return data.hex() if len(data) <= _SPELLED_BYTES else "x" + hashlib.sha256(data).hexdigest()


def archive(log: Path, number: int) -> Path:
    """The name of a rotated log. Padding makes a shell list them from oldest to newest."""
    return log.with_name(f"{log.name}.{number:0{_DIGITS}}")


def archives(log: Path) -> list[tuple[int, Path]]:
    """The rotated parts of `log` with their numbers, oldest first."""
    try:
        names = os.listdir(log.parent)  # noqa: PTH208 - most names are dropped, so make no paths
    except (FileNotFoundError, NotADirectoryError):
        return []
    prefix = f"{log.name}."
    endings = (name.removeprefix(prefix) for name in names if name.startswith(prefix))
    return sorted(
        (int(ending), log.with_name(prefix + ending))
        for ending in endings
        if len(ending) >= _DIGITS and ending.isascii() and ending.isdigit()
    )
