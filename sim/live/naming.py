"""Saves by name: where a new one goes, and renaming and removing one."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files import user_path
from sim.live.recovery import retire_journal
from sim.storage import trash
from sim.storage.capture import NEVER_SAVED
from sim.storage.folders import DatedSave, describe, find_save, path_for
from sim.storage.places import check_file, check_writable, unwritable
from sim.supervision import disk


class SaveExistsError(InputError):
    """Ask the user, and save again with `overwrite`."""


def save_path(typed: str, saves: Path, cwd: Path) -> Path:
    """A plain name goes in the saves folder. A path has to begin like one."""
    if not typed.startswith(("/", "~/", "./")):
        return path_for(saves, typed)
    folder, _, name = typed.rpartition("/")
    return path_for(cwd / user_path(f"{folder}/"), name)


def remove_saves(saves: Path, names: Iterable[str]) -> list[trash.Trashed]:
    """Move the saves of those names or paths to the trash. If one is refused, none is moved."""
    paths = dict.fromkeys(_existing_save(saves, name) for name in names)
    for path in paths:
        check_writable(path)
    for folder in {path.parent for path in paths}:
        retire_journal(folder)
    return [trash.put(saves, path) for path in paths]


def rename_save(saves: Path, old: str, new: str, cwd: Path = Path()) -> Path:
    """Give a save another name or path, which must be free. Returns where it is now."""
    source, target = _existing_save(saves, old), save_path(new, saves, cwd)
    with claimed(target):
        check_file(target)
        retire_journal(source.parent)
        try:
            shutil.move(source, target)
        except OSError as error:
            raise unwritable(target.parent, error) from None
    return target


def _existing_save(saves: Path, name: str) -> Path:
    """In the saves folder a damaged one counts too, since the listing shows it."""
    path = find_save(saves, name)
    listed = describe(DatedSave(name, str(path), NEVER_SAVED))
    if not (listed and (listed.heading or path.is_relative_to(saves))):
        raise InputError(f"{path} is not a save, so it is left alone.")
    return path


@contextlib.contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Hold a new name until its file is written, so that two runs cannot both take it."""
    claim = path.with_name(f".{path.stem}.claim")
    with contextlib.ExitStack() as stack:
        taken = False
        # Where no claim can be made, no save can either, and the write will say why.
        with contextlib.suppress(OSError):
            descriptor = disk.create(str(claim), os.O_RDWR | os.O_CREAT)
            stack.callback(disk.release, descriptor)
            if disk.lock(descriptor, patience=0):
                stack.callback(disk.discard, claim)
            else:
                taken = disk.is_locked(claim)  # A file system may have no locks.
        if taken or os.path.lexists(path):
            raise SaveExistsError(f"There is a save called {path.stem} already.")
        yield
