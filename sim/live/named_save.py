"""The save under whose name a run was last saved or loaded. It is followed when it is renamed."""

from pathlib import Path

from sim.core.files import real_path
from sim.storage.folders import RUNS, dated_saves, saved_at_of


def file_version(path: Path) -> object:
    """A value that changes whenever the file does. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class NamedSave:
    """It is known by its `saved_at`, which a new name or a new note leaves as it is."""

    def __init__(self, path: Path, saves: Path, state: object, generation: int) -> None:
        self._saves = saves
        self.state, self.generation = state, generation
        """Those of the run when it was the same as this save."""
        self.there = True
        """False once it has been removed, or replaced by another save."""
        self._saved_at = saved_at_of(path)
        self.move_to(path)

    def move_to(self, path: Path) -> None:
        """Take note of where it is now."""
        self.path, self._version = path, file_version(path)
        in_saves = real_path(path.parent) == real_path(self._saves)
        self.name = path.stem if in_saves else str(path)
        """As it would be typed to save there again."""

    def follow(self) -> None:
        """Look for it in the saves folder, if its file has changed since the last look."""
        if (version := file_version(self.path)) == self._version:
            return
        self._version = version
        self.there = self._saved_at is not None and saved_at_of(self.path) == self._saved_at
        for save in () if self.there else dated_saves(self._saves):
            if save.saved_at == self._saved_at and not save.name.startswith(f"{RUNS}/"):
                self.move_to(Path(save.path))
                self.there = True
                return
