"""File locks and small JSON notes: how processes that share a folder agree."""

import contextlib
import fcntl
import json
import os
import stat
import time
from pathlib import Path
from typing import Any, BinaryIO

PATIENCE_SECONDS = 2.0
"""How long to wait for a lock. A holder that slow is suspended, and must not stop the rest."""

_RETRY_SECONDS = 0.0005
_NOTE_BYTES = 64 * 1024 * 1024


def lock(descriptor: int, patience: float = PATIENCE_SECONDS) -> bool:
    """Take an open file's lock. False if it stays taken, or the file system has no locks."""
    deadline = None
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            deadline = deadline or time.monotonic() + patience
            if time.monotonic() >= deadline:
                return False
            time.sleep(_RETRY_SECONDS)
        except OSError:
            return False
        else:
            return True


def release(descriptor: int) -> None:
    """Unlock and close. Closing alone would leave the lock with a child forked meanwhile."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_UN)
    except OSError:
        pass
    finally:
        os.close(descriptor)


def is_locked(path: Path) -> bool:
    """Whether a living process holds the lock on `path`."""
    try:
        with open_regular(path) as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        pass
    return False


def open_regular(path: Path) -> BinaryIO:
    """Open a file to read. A pipe or a device in its place is an error, and never a wait."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError("it is not a regular file")
    return os.fdopen(descriptor, "rb", buffering=0)


def read_note(path: Path) -> dict[str, Any] | None:
    """The JSON object in `path`: None if there is no such file, empty if it is unreadable."""
    try:
        with open_regular(path) as file:
            note = json.loads(file.read(min(os.fstat(file.fileno()).st_size, _NOTE_BYTES)))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, RecursionError):
        return {}
    return note if isinstance(note, dict) else {}


def write_note(path: Path, note: object) -> None:
    """Replace `path` in one step. It does not wait for the disk: callers are in a hurry."""
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps(note) + "\n", encoding="ascii")
        draft.replace(path)
    except OSError:
        discard(draft)
        raise


def discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
