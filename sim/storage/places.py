"""The one rule for writing where a user points: nothing is destroyed unasked.

A file that Dosadi did not write, or that is read-only, is refused before the work begins. One of
Dosadi's own goes to the trash when it is replaced, unless the new one holds all that it did.
"""

import contextlib
import os
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from sim.core.errors import InputError, StorageError
from sim.core.files import is_read_only, real_path, reason, write_atomic
from sim.settings.settings_files import is_written_settings
from sim.storage import trash
from sim.storage.capture import Capture
from sim.storage.limits import read_run_file
from sim.storage.savefile import read_heading, read_save, save_text
from sim.supervision import disk, layout
from sim.supervision.finding import is_agents_folder

FIGURE_MAKER = "Dosadi, with Matplotlib"
"""Every figure names this as its maker, which is how one is known again."""
PAGE_OPENING = "<!doctype html>\n<!-- A debrief, written by Dosadi. -->"
"""How a debrief's page begins, for the same purpose."""
_SAVE = re.compile(r'\Aformat = \d+\nname = ".*\ndescription = "|\n\[snapshot\]\nschema = \d')
_AGENTS_FILES = (layout.LOG, layout.LOCKDOWN, Path(layout.CAPS).name)
_WRITER_PATIENCE_SECONDS = 60
_LARGEST_FIGURE_BYTES = 50_000_000


class PlaceError(InputError, StorageError):
    """Nothing may be written there. It is bad input before a run, and a failed write after it."""


class TakenError(PlaceError):
    """Something of Dosadi's own is there. Ask the user, and try again with `overwrite`."""


def check_folder(folder: Path) -> None:
    """Raise `PlaceError` unless files can be made in `folder`. It creates nothing."""
    try:
        nearest = next(path for path in (folder, *folder.parents) if _is_there(path))
        if not nearest.is_dir():
            raise PlaceError(f"{nearest} is not a folder. Choose another place.")
        tempfile.TemporaryFile(dir=nearest).close()
    except PlaceError:
        raise
    except (OSError, ValueError) as error:
        raise PlaceError(
            f"Cannot write in {folder}: {reason(error)}. Choose another place."
        ) from None


def check_file(path: Path) -> bool:
    """Raise `PlaceError` unless a file may be written at `path`. True if it would replace one."""
    check_folder(real_path(path).parent if os.path.islink(path) else path.parent)  # noqa: PTH114
    return _holds_own_file(path)


def check_save(path: Path, overwrite: bool = False) -> None:
    """As `check_file`. Without `overwrite`, only a save that can be read may be replaced."""
    if check_file(path) and not overwrite:
        try:
            read_heading(path, read_run_file(path))
        except InputError:
            raise TakenError(f"{path} exists, and is not a save that Dosadi can read.") from None


def check_writable(path: Path) -> None:
    """Raise `PlaceError` if `path` is read-only, which is its owner's way of keeping it."""
    if is_read_only(path):
        raise PlaceError(f"{path} is read-only. Choose another place, or make it writable.")


def check_no_agents(folder: Path) -> None:
    """Raise `PlaceError` if an export's audit log would take the place of real agents' own."""
    if is_agents_folder(folder):
        raise PlaceError(
            f"{folder} is where real agents keep their audit log. "
            f"Choose another place, such as {folder / 'results'}."
        )


def replace_file(path: Path, content: str | bytes, saves: Path) -> str:
    """Write a figure or settings. Returns a sentence on what went to the trash, if anything did."""
    data = content.encode() if isinstance(content, str) else content
    with _one_writer(path):
        return _write(path, data, saves, _holds_own_file(path) and path.read_bytes() != data)


def store_save(path: Path, capture: Capture, saves: Path) -> str:
    """Write a save. Returns a sentence on what went to the trash, if anything did.

    A save that this one continues is simply replaced, and hands on its note.
    """
    with _one_writer(path):
        keep_old, note = _holds_own_file(path), ""
        with contextlib.suppress(InputError):  # What cannot be read is kept.
            if keep_old and capture.continues(read_save(path, text := read_run_file(path))):
                keep_old, note = False, read_heading(path, text).note
        return _write(path, save_text(capture, note), saves, keep_old)


def restore(item: trash.Trashed, target: Path) -> str:
    """Take `item` out of the trash. What stood at `target` goes in, as the result then says."""
    if item.content.is_dir():
        check_folder(target)
        if present(item.content, [layout.LOG]):
            check_no_agents(target)
        displaced = set_aside(target, item.files, item.saves)
    else:
        target = real_path(target)
        displaced = trash.put(item.saves, target) if check_file(target) else None
    try:
        item.move_out(target)
    except OSError as error:
        raise unwritable(target.parent, error) from None
    return replaced(displaced)


def set_aside(folder: Path, names: Iterable[str], saves: Path) -> trash.Trashed | None:
    """Move those of `names` that exist to the trash."""
    if not (taken := present(folder, names)):
        return None
    for name in taken:
        check_writable(folder / name)
    return trash.put_files(saves, folder, taken)


def replaced(item: trash.Trashed | None) -> str:
    """What the user is told when something has made way, and else nothing."""
    return f"What was there before is in the trash. {item.way_back}" if item else ""


def present(folder: Path, names: Iterable[str]) -> list[str]:
    """Those of `names` that exist in `folder`, if only as a broken link."""
    return [name for name in names if os.path.lexists(folder / name)]


def unwritable(folder: Path, error: OSError) -> StorageError:
    return StorageError(
        f"Cannot write in {folder}: {reason(error)}. Free some space or choose another place."
    )


def not_ours(path: Path) -> PlaceError:
    return PlaceError(
        f"{path} exists, and Dosadi did not write it. Choose another place, or move it away."
    )


def _holds_own_file(path: Path) -> bool:
    """False if nothing is there but an empty file, as `mktemp` makes. Raises if it must stay."""
    if real_path(path).name in _AGENTS_FILES:
        raise PlaceError(f"{path} has the name of a file that agents use. Choose another name.")
    try:
        if not _is_there(real_path(path)):
            return False
        if not path.is_file():
            kind = "a folder" if path.is_dir() else "not a regular file"
            raise PlaceError(f"{path} is {kind}. Name a file.")
        check_writable(path)
        if not path.stat().st_size:
            return False
        if not _is_ours(path):
            raise not_ours(path)
    except OSError as error:
        raise PlaceError(f"Cannot write {path}: {reason(error)}. Choose another name.") from None
    return True


def _is_ours(path: Path) -> bool:
    """Whether it is a save, even a damaged one, a figure, a debrief or written settings."""
    with path.open("rb") as file:
        if (head := file.read(5)).startswith((b"\x89PNG", b"%PDF", b"<?xml")):
            return FIGURE_MAKER.encode() in head + file.read(_LARGEST_FIGURE_BYTES)
        if head + file.read(len(PAGE_OPENING) - len(head)) == PAGE_OPENING.encode():
            return True
    try:
        text = read_run_file(path)
    except InputError:
        return False
    return bool(_SAVE.search(text)) or is_written_settings(text, path)


def _write(path: Path, content: str | bytes, saves: Path, keep_old: bool) -> str:
    kept = trash.put(saves, real_path(path), copy=True) if keep_old else None
    try:
        write_atomic(path, content)
    except StorageError:
        if kept:
            kept.erase()
        raise
    return replaced(kept)


@contextlib.contextmanager
def _one_writer(path: Path) -> Iterator[None]:
    """Of two runs that write one file at once, the second must see what the first has written."""
    real = real_path(path)
    lock = real.with_name(f".{zlib.crc32(os.fsencode(real.name)):08x}.tmp")
    with contextlib.ExitStack() as stack:
        # Where no lock can be made, no file can either, and the write will say why.
        with contextlib.suppress(OSError, ValueError):
            while True:
                descriptor = disk.create(str(lock), os.O_RDWR | os.O_CREAT)
                stack.callback(disk.release, descriptor)
                # Whoever held it may have removed it meanwhile.
                if not disk.lock(descriptor, _WRITER_PATIENCE_SECONDS) or (
                    os.fstat(descriptor).st_nlink
                ):
                    break
            stack.callback(disk.discard, lock)
        yield


def _is_there(path: Path) -> bool:
    """Unlike `exists`, it raises for a name that is impossible, and counts a broken link."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True
