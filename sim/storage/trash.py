"""The trash: what was removed or replaced waits in the saves folder until it is restored.

Each item is a numbered folder that holds one file, or one folder of results. Beside it, a note of
the same number says where that came from. Nothing leaves the trash unless the user asks.
"""

import contextlib
import itertools
import json
import os
import shlex
import shutil
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import attrs

from sim.core.clock import timestamp
from sim.core.errors import InputError, StorageError, quote, suggest
from sim.core.files import real_path, reason, user_path, write_atomic
from sim.storage.folders import saves_folder, without_suffix
from sim.supervision import disk

TRASH = ".trash"


@attrs.frozen
class Trashed:
    """One item in the trash. A later one has a higher `number`."""

    saves: Path
    number: int
    origin: Path
    """Where it was."""
    trashed_at: datetime

    @property
    def content(self) -> Path:
        """Where it is now."""
        return self.saves / TRASH / str(self.number) / self.origin.name

    @property
    def name(self) -> str:
        """The name that it had as a save, or else its whole path."""
        if self.origin.is_relative_to(self.saves):
            return without_suffix(str(self.origin.relative_to(self.saves)))
        return str(self.origin)

    @property
    def way_back(self) -> str:
        """A sentence with the command that restores it."""
        flags = [] if self.saves == real_path(saves_folder()) else ["--saves", str(self.saves)]
        flags += ["--"] if self.name.startswith("-") else []
        return f"To bring it back: dosadi saves restore {shlex.join([*flags, self.name])}"

    @property
    def files(self) -> list[str]:
        """Of a folder of results, the path of each file within it."""
        paths = (path for path in self.content.rglob("*") if path.is_symlink() or path.is_file())
        return sorted(str(path.relative_to(self.content)) for path in paths)

    def move_out(self, target: Path) -> None:
        """Move it to `target`, where nothing may be in its way. Raises `OSError`."""
        names = self.files if self.content.is_dir() else [""]
        for name in names:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.content / name, target / name)
        self.erase()

    def erase(self) -> None:
        """Remove it for good."""
        shutil.rmtree(self.content.parent, ignore_errors=True)
        disk.discard(self.content.parent.with_suffix(".json"))


def put(saves: Path, origin: Path, *, copy: bool = False) -> Trashed:
    """Move a file to the trash. With `copy` it also stays, until it is replaced."""
    with _filling(saves, real_path(origin.parent) / origin.name) as item:
        (_copy if copy else shutil.move)(item.origin, item.content)
    return item


def put_files(saves: Path, folder: Path, names: Iterable[str], *, copy: bool = False) -> Trashed:
    """Move or copy some of a folder's files to the trash, as one item.

    It is listed before the first file moves, so that a kill at any moment hides nothing.
    """
    with _filling(saves, real_path(folder)) as item:
        item.content.mkdir()
        try:
            for name in names:
                (item.content / name).parent.mkdir(exist_ok=True)
                (shutil.copy2 if copy else shutil.move)(folder / name, item.content / name)
        except OSError:
            with contextlib.suppress(OSError):  # What cannot go back stays listed.
                for still_there in filter(lambda name: (folder / name).exists(), item.files):
                    (item.content / still_there).unlink()
                item.move_out(folder)
            raise
    return item


@contextlib.contextmanager
def _filling(saves: Path, origin: Path) -> Iterator[Trashed]:
    """A new item, beside `origin` if the saves folder cannot be written. Raises `StorageError`."""
    try:
        try:
            item = _new_item(real_path(saves), origin)
        except OSError:
            item = _new_item(origin.parent, origin)
        yield item
    except OSError as error:
        raise StorageError(f"Cannot keep {origin} in the trash: {reason(error)}.") from None


def items(saves: Path) -> list[Trashed]:
    """What the trash of a saves folder holds, the latest first."""
    saves, found = real_path(saves), []
    for number in sorted(_numbers(saves), reverse=True):
        note = disk.read_note(saves / TRASH / f"{number}.json") or {}
        with contextlib.suppress(LookupError, TypeError, ValueError):
            item = Trashed(saves, number, saves / note["from"], datetime.fromisoformat(note["at"]))
            if os.path.lexists(item.content):
                found.append(item)
    return found


def find(saves: Path, typed: str) -> Trashed:
    """The latest item of that name, path or file name. Failing those, the one of that number."""
    held, stem = items(saves), without_suffix(typed)
    path = real_path(user_path(typed))
    found = (
        [item for item in held if item.name == stem]
        or [item for item in held if without_suffix(str(item.origin)) == without_suffix(str(path))]
        or [item for item in held if without_suffix(item.origin.name) == stem]
        or [item for item in held if str(item.number) == typed]
    )
    if not found:
        hint = suggest(stem, dict.fromkeys(item.name for item in held))
        raise InputError(f"The trash of {saves} holds nothing called {quote(typed, 200)}. {hint}")
    if len(names := dict.fromkeys(item.name for item in found)) > 1:
        raise InputError(f"{quote(typed)} may mean {' or '.join(names)}. Name one in full.")
    return found[0]


def _new_item(saves: Path, origin: Path) -> Trashed:
    (saves / TRASH).mkdir(parents=True, exist_ok=True)
    for number in itertools.count(max(_numbers(saves), default=0) + 1):
        with contextlib.suppress(FileExistsError):
            # Private, since the file may come from a folder that others cannot enter.
            (saves / TRASH / str(number)).mkdir(mode=0o700)
            break
    item = Trashed(saves, number, origin, datetime.now(UTC))
    # Relative, so that a saves folder can be copied or moved with its trash.
    source = origin.relative_to(saves) if origin.is_relative_to(saves) else origin
    note = {"from": str(source), "at": timestamp(item.trashed_at)}
    write_atomic(saves / TRASH / f"{number}.json", json.dumps(note) + "\n", private=True)
    return item


def _numbers(saves: Path) -> list[int]:
    try:
        return [int(path.name) for path in (saves / TRASH).iterdir() if path.name.isdecimal()]
    except OSError:
        return []


def _copy(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:  # The trash is on another disk, or on one without links.
        write_atomic(target, source.read_bytes())
        with contextlib.suppress(OSError):
            shutil.copystat(source, target)
