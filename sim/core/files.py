"""Paths as people type them, text as they save it, and writes that a crash cannot halve."""

import codecs
import contextlib
import fcntl
import os
import secrets
import stat
from collections.abc import Callable
from pathlib import Path

from sim.core.errors import InputError, StorageError

_PIECE_BYTES = 1 << 18


def user_path(typed: str | os.PathLike[str]) -> Path:
    """The path that a user means. A shell leaves `~` alone after `=`, and a dialog has no shell."""
    # Unlike `Path.expanduser`, this takes an unknown `~name` for a name, as a shell does.
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def real_path(path: Path) -> Path:
    """The absolute path with no links in it. Unlike `Path.resolve`, a loop of links is no error."""
    return Path(os.path.realpath(path))


def is_read_only(path: Path) -> bool:
    """Whether an existing file is marked as not to be written. That holds for root too."""
    try:
        return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
    except OSError:
        return False


def read_text(path: Path, limit: int, check: Callable[[bytes], object] = len) -> str:
    """Read UTF-8 or UTF-16, with or without a BOM and any line ends, of at most `limit` bytes.

    `check` is shown each piece as it is read, and may refuse the file by raising `InputError`.
    """
    data = bytearray()
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            # A pipe or a device reports no size, so the read itself is bounded too.
            while max(size, len(data)) <= limit and (piece := file.read(_PIECE_BYTES)):
                check(piece)
                data += piece
    except InputError:
        raise
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a file inside it.") from None
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {reason(error)}.") from None
    if max(size, len(data)) > limit:
        raise InputError(f"{path} is over the limit of {limit:,} bytes. Is it the right file?")
    return decode(data, path)


def decode(data: bytes | bytearray, path: Path) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def with_unseen_cause(error: InputError, text: str) -> InputError:
    """The refusal of `text`, which also names a no-break space there, since no editor shows it."""
    if "\xa0" not in text:
        return error
    line = text.count("\n", 0, text.index("\xa0")) + 1
    return error.followed_by(
        f"Line {line} has a no-break space, as web pages do. Make each a plain space."
    )


def write_atomic(path: Path, text: str | bytes, *, private: bool = False) -> None:
    """Replace `path` with `text` in one step, or raise `StorageError` and leave it as it was.

    A file that is replaced keeps its permissions, and a link still leads to it. A read-only one
    is never replaced. A new file that is `private` is for its user alone.
    """
    data = text.encode("utf-8", "replace") if isinstance(text, str) else text
    try:
        _replace(real_path(path), data, 0o600 if private else 0o666)
    except (OSError, ValueError) as error:
        raise StorageError(
            f"Cannot write {path}: {reason(error)}. Free some space or choose another place."
        ) from None


def _replace(path: Path, data: bytes, mode: int) -> None:
    if path.exists() and not path.is_file():
        raise OSError("it is not a regular file")
    if is_read_only(path):
        raise OSError("it is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            # There may be no older file, and some file systems have no permissions.
            with contextlib.suppress(OSError):
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            _sync(file.fileno())
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    # The new name is on the disk only once its folder is. Not every file system can sync one.
    with contextlib.suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)


def append_synced(path: Path, text: str) -> None:
    """Add to a file that exists, and return once that is on the disk. Raises `StorageError`."""
    try:
        with open(os.open(path, os.O_WRONLY | os.O_APPEND), "ab") as file:  # noqa: PTH123
            file.write(text.encode())
            file.flush()
            _sync(file.fileno())
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {reason(error)}.") from None


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    # On macOS, `fsync` leaves the data in the drive's own cache. A network drive refuses this.
    if hasattr(fcntl, "F_FULLFSYNC"):
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def reason(error: Exception) -> str:
    """The system's words for a failure, without the number and the repeated file name."""
    return (getattr(error, "strerror", None) or str(error)).lower()
