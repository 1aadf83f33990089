"""The save under whose name a run was last saved or loaded. It is followed when it is renamed."""

import contextlib
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files import real_path
from sim.storage.capture import Capture
from sim.storage.folders import DatedSave, dated_saves, saved_at_of
from sim.storage.limits import read_run_file
from sim.storage.savefile import read_heading, read_save
from sim.supervision import disk

NOTE = ".saved-as"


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

    @classmethod
    def noted_beside(cls, autosave: Path, saves: Path, generation: int) -> "NamedSave | None":
        """That of the run which wrote `autosave`, if it is still there and is no later."""
        note = disk.read_note(autosave.with_name(NOTE)) or {}
        when, latest = str(note.get("saved_at")), saved_at_of(autosave)
        paths = [str(note.get("path")), *(save.path for save in _named_saves(saves) if note)]
        for path in map(Path, paths):
            if (at := saved_at_of(path)) and latest and at.isoformat() == when and at <= latest:
                return cls(path, saves, None, generation if note.get("goes_on") else -1)
        return None

    def read_if_at(self, tick: int, generation: int) -> Capture | None:
        """Its contents, if it was saved at that moment of the run. Only then is it unpacked."""
        with contextlib.suppress(InputError):  # A damaged one holds nothing of the run.
            text = read_run_file(self.path)
            if (read_heading(self.path, text).tick, self.generation) == (tick, generation):
                return read_save(self.path, text)
        return None

    def note_in(self, folder: Path, generation: int) -> None:
        """Leave word of it beside a run's autosaves, for whoever opens one."""
        at, goes_on = self._saved_at and self._saved_at.isoformat(), generation == self.generation
        with contextlib.suppress(OSError):  # The autosave will say what is wrong.
            disk.write_note(
                folder / NOTE, {"path": str(self.path), "saved_at": at, "goes_on": goes_on}
            )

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
        for save in () if self.there else _named_saves(self._saves):
            if save.saved_at == self._saved_at:
                self.move_to(Path(save.path))
                self.there = True
                return


def _named_saves(saves: Path) -> list[DatedSave]:
    return [save for save in dated_saves(saves) if not save.automatic]
