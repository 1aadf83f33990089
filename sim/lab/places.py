"""Checking where results will go, before the work that makes them."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from sim.core.errors import InputError, StorageError
from sim.core.files import read_text, reason
from sim.storage.savefile import MAX_SAVE_BYTES, read_heading


class TakenError(InputError):
    """Something would be overwritten. Ask the user, and try again with `overwrite`."""


def check_folder(folder: Path) -> None:
    """Raises `InputError` unless files can be made in `folder`. Creates nothing."""
    try:
        nearest = next(path for path in (folder, *folder.parents) if _is_there(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder. Choose another place.")
        tempfile.TemporaryFile(dir=nearest).close()
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"Cannot write in {folder}: {reason(error)}. Choose another place."
        ) from None


def check_save(path: Path, overwrite: bool = False) -> None:
    """Raises `InputError` unless a save can go to `path` and replace, at most, another save."""
    check_folder(path.parent)
    try:
        if not _is_there(path):
            return
        if not path.is_file():
            kind = "a folder" if path.is_dir() else "not a regular file"
            raise InputError(f"{path} is {kind}. Name a file for the save, such as run.toml.")
        empty = path.stat().st_size == 0
    except OSError as error:
        raise InputError(f"Cannot write {path}: {reason(error)}. Choose another name.") from None
    if not (overwrite or empty):
        try:
            read_heading(path, read_text(path, MAX_SAVE_BYTES))
        except InputError:
            raise TakenError(f"{path} exists, and is not a save that Dosadi can read.") from None


def present(folder: Path, names: Iterable[str]) -> list[str]:
    return [name for name in names if os.path.lexists(folder / name)]


def unwritable(folder: Path, error: OSError) -> StorageError:
    return StorageError(
        f"Cannot write in {folder}: {reason(error)}. Free some space or choose another place."
    )


def _is_there(path: Path) -> bool:
    """Unlike `exists`, it raises for a name that is impossible, and counts a broken link."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True
