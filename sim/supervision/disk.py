"""Private files, their locks, and small JSON notes: how processes that share a folder agree."""

import contextlib
import errno
import fcntl
import json
import os
import stat
import time
from pathlib import Path
from typing import Any, BinaryIO, Self

from sim.supervision import layout

PATIENCE_SECONDS = 2.0
"""How long to wait for a lock. A holder that slow is suspended, and must not stop the rest."""

_PRIVATE = 0o600
_RETRY_SECONDS = 0.0005
_NOTE_BYTES = 64 * 1024 * 1024
_USUAL_BYTES = 64 * 1024
_UPDATE = os.O_RDWR | os.O_CREAT | os.O_NONBLOCK

_stuck: set[str] = set()
"""The files whose lock was waited for in vain."""


def lock(descriptor: int, patience: float = PATIENCE_SECONDS, kind: int = fcntl.LOCK_EX) -> bool:
    """Take an open file's lock. False if it stays taken, or the file system has no locks."""
    # The filelock package takes over twenty times as long, which is more than a monitor's call.
    deadline = None
    while True:
        try:
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            deadline = deadline or time.monotonic() + patience
            if time.monotonic() >= deadline:
                return False
            time.sleep(_RETRY_SECONDS)
        except OSError:
            return False
        else:
            return True


def lock_unless_stuck(descriptor: int, name: str, kind: int = fcntl.LOCK_EX) -> bool:
    """As `lock`, but after one wait in vain, nobody waits again until the file has been free."""
    if not lock(descriptor, 0 if name in _stuck else PATIENCE_SECONDS, kind):
        _stuck.add(name)
        return False
    _stuck.discard(name)
    return True


def create(name: str, flags: int) -> int:
    """Open a file with `flags` that create it. A new one is private, and its folders are made."""
    try:
        return os.open(name, flags & ~os.O_CREAT)
    except FileNotFoundError:
        folder = Path(name).parent
        make_folder(folder)
        descriptor = os.open(name, flags, _PRIVATE)
        _set_access(descriptor, folder)
        return descriptor


def is_public(folder: os.stat_result) -> bool:
    """Whether a folder is like /tmp: anybody may put files there, and nobody shares them."""
    return bool(folder.st_mode & stat.S_ISVTX and folder.st_mode & stat.S_IWOTH)


def make_private(path: Path) -> None:
    """Take from an existing file the permissions that a new one would not get."""
    with contextlib.suppress(OSError):
        status = path.lstat()
        allowed = stat.S_IRWXU | _mode_in(path.parent.stat())
        if stat.S_ISREG(status.st_mode) and stat.S_IMODE(status.st_mode) & ~allowed:
            path.chmod(status.st_mode & allowed)


def _mode_in(folder: os.stat_result) -> int:
    """A file's permissions: its user's, and the group's if its folder is shared with a group."""
    given_to_group = folder.st_gid not in (0, os.getegid())
    shared = given_to_group or folder.st_mode & (stat.S_IWGRP | stat.S_ISGID)
    if not shared or is_public(folder):
        return _PRIVATE
    return _PRIVATE | folder.st_mode & (stat.S_IRGRP | stat.S_IWGRP)


def _set_access(new: int | Path, folder: Path, *, searchable: bool = False) -> None:
    with contextlib.suppress(OSError):  # Some file systems have no permissions.
        status = folder.stat()
        mode = _mode_in(status)
        # What root makes in a user's folder is that user's, or `sudo` would shut their agents out.
        owner = status.st_uid if os.geteuid() == 0 else -1
        group = status.st_gid if mode != _PRIVATE else -1
        try:
            os.chown(new, owner, group)
        except OSError:
            mode = _PRIVATE  # The file's group is not the one that the folder is shared with.
        if searchable:
            mode |= (mode & 0o440) >> 2 | status.st_mode & stat.S_ISGID
        os.chmod(new, mode)  # noqa: PTH101


def make_folder(folder: Path) -> None:
    """Make a folder and its parents. The supervisor's own are private, as file names spell ids."""
    if layout.STATE not in folder.parts[-2:]:
        folder.mkdir(parents=True, exist_ok=True)
    elif not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(stat.S_IRWXU, exist_ok=True)
        _set_access(folder, folder.parent, searchable=True)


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
    """Replace `path` in one step. Unlike `write_atomic`, it is private and waits for no disk."""
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with os.fdopen(create(str(draft), os.O_WRONLY | os.O_CREAT), "w") as file:
            file.write(json.dumps(note) + "\n")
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
        if not lock_unless_stuck(self._descriptor, name):
            os.close(self._descriptor)
            raise OSError(errno.EBUSY, "its lock cannot be taken")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        release(self._descriptor)

    def read(self) -> bytes:
        data = os.pread(self._descriptor, _USUAL_BYTES, 0)
        if len(data) == _USUAL_BYTES:
            data = os.pread(
                self._descriptor, min(os.fstat(self._descriptor).st_size, _NOTE_BYTES), 0
            )
        self._length = len(data)
        return data

    def write(self, text: str) -> None:
        """Replace all that was read."""
        self.write_at(0, text.encode().ljust(self._length))

    def write_at(self, offset: int, data: bytes) -> None:
        if os.pwrite(self._descriptor, data, offset) < len(data):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
