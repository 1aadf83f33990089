"""Where a save that the user has named goes, and making sure that it replaces nothing unasked."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files import user_path
from sim.storage.folders import path_for
from sim.supervision import disk


class SaveExistsError(InputError):
    """Ask the user, and save again with `overwrite`."""


def save_path(typed: str, saves: Path, cwd: Path) -> Path:
    """A plain name goes in the saves folder. A path has to begin like one."""
    if not typed.startswith(("/", "~/", "./")):
        return path_for(saves, typed)
    folder, _, name = typed.rpartition("/")
    return path_for(cwd / user_path(f"{folder}/"), name)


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
