"""File locks and small JSON notes: how processes that share a folder agree."""

import contextlib
import errno
import fcntl
import json
import os
import stat
import time
from pathlib import Path
from typing import Any, BinaryIO, Self

PATIENCE_SECONDS = 2.0
"""How long to wait for a lock. A holder that slow is suspended, and must not stop the rest."""

_RETRY_SECONDS = 0.0005
_NOTE_BYTES = 64 * 1024 * 1024
_LOCKED_FILE_BYTES = 4096
_UPDATE = os.O_RDWR | os.O_CREAT | os.O_NONBLOCK

_stuck: set[str] = set()
"""The files whose lock was waited for in vain. Nobody waits again until it has been free."""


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


def create(name: str, flags: int) -> int:
    """Open a file with `flags` that create it, making its folders if they are missing."""
    try:
        return os.open(name, flags, 0o666)
    except FileNotFoundError:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        return os.open(name, flags, 0o666)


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


class LockedFile:
    """A small file that is read and rewritten under its lock, so that no update is lost.

    It is rewritten in place with one write, which costs a fraction of replacing the file.
    """

    def __init__(self, name: str) -> None:
        self._descriptor = create(name, _UPDATE)
        self._length = 0
        if not lock(self._descriptor, 0 if name in _stuck else PATIENCE_SECONDS):
            _stuck.add(name)
            os.close(self._descriptor)
            raise OSError(errno.EBUSY, "its lock cannot be taken")
        _stuck.discard(name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        release(self._descriptor)

    def read(self) -> bytes:
        data = os.pread(self._descriptor, _LOCKED_FILE_BYTES, 0)
        self._length = len(data)
        return data

    def write(self, text: str) -> None:
        data = text.encode().ljust(self._length)
        if os.pwrite(self._descriptor, data, 0) < len(data):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
