"""The saves folder: where it is, what a save in it may be called, and what it holds."""

import contextlib
import os
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import attrs
import platformdirs

from sim.core.errors import InputError, quote, suggest
from sim.core.files import real_path, user_path
from sim.core.text import name_order, printable
from sim.settings.documents import parse_toml
from sim.storage.limits import read_run_file
from sim.storage.savefile import Heading, is_save, read_heading

RUNS = "runs"
ABANDONED = "abandoned-future.toml"
MAX_NAME_BYTES = 200
_LOCAL = Path("saves")
_HEAD_BYTES = 4096
_SAVED_AT = re.compile(rb'\nsaved_at = "([^"]+)"')
_AUTOSAVE = re.compile(rf"({RUNS}/.+)/autosave-(\d+)")


class DatedSave(NamedTuple):
    """What orders a file among the saves. It costs one short read; `describe` tells the rest."""

    name: str
    path: str
    saved_at: datetime

    @property
    def automatic(self) -> bool:
        """Whether it lies in a run's own folder."""
        return self.name.startswith(f"{RUNS}/")


@attrs.frozen
class SaveInfo:
    name: str
    """Its path within the saves folder, without `.toml`. Any command takes it as a source."""
    path: Path
    saved_at: datetime
    """From inside the file, so a copy keeps it. Only a damaged one goes by its file time."""
    heading: Heading | None
    """None if it is damaged, and then `problem` says how."""
    problem: str = ""
    size: int = 0
    """In bytes."""

    @property
    def automatic(self) -> bool:
        return self.name.startswith(f"{RUNS}/")

    @property
    def abandoned(self) -> bool:
        """Whether it is the future that a branch replaced."""
        return self.automatic and self.path.name == ABANDONED

    def age(self, now: datetime | None = None) -> str:
        """Such as `5 min`."""
        return age_of(self.saved_at, now or datetime.now(UTC))


def age_of(moment: datetime, now: datetime) -> str:
    """The time since `moment`, in its largest whole unit."""
    seconds = max(0, (now - moment).total_seconds())
    for unit, size in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= size:
            return f"{seconds // size:.0f} {unit}"
    return f"{seconds:.0f} s"


def saves_folder(given: Path | None = None) -> Path:
    """`given`, else `$DOSADI_SAVES`, else `./saves` if it exists, else the user's data folder.

    It is absolute, so that a later change of the current folder cannot move it.
    """
    default = _LOCAL if _LOCAL.is_dir() else _data_folder() / "saves"
    return (_chosen(given) or default).absolute()


def remember(saves: Path) -> None:
    """Note a `./saves` that is in use, so that `known_folders` finds it from anywhere."""
    with contextlib.suppress(OSError):  # Then `resume` finds it from this folder only.
        if (real := real_path(saves)) == real_path(_LOCAL):
            links = _data_folder() / "saves-folders"
            links.mkdir(parents=True, exist_ok=True)
            (links / f"{zlib.crc32(bytes(real)):08x}").symlink_to(real)


def known_folders(given: Path | None = None) -> list[Path]:
    """The saves folder, and then, unless the user has chosen it, every other default one."""
    folders = [saves_folder(given)]
    if not _chosen(given):
        folders += [_data_folder() / "saves", *_data_folder().glob("saves-folders/*")]
    return list(dict.fromkeys(map(real_path, folders)))


def without_suffix(name: str) -> str:
    """A save may be named with `.toml` or without it."""
    return name[: -len(".toml")] if name.lower().endswith(".toml") else name


def path_for(folder: Path, name: str) -> Path:
    """Where the save that a user calls `name` goes: always directly inside `folder`."""
    name = name.strip()
    stem = without_suffix(name)
    if not stem:
        raise InputError("A save needs a name. Type one.")
    if (
        "/" in stem
        or "\\" in stem
        or stem.startswith(".")
        or printable(stem, len(stem) + 1) != stem
    ):
        raise InputError(
            f"{quote(name)} cannot name a save. "
            "Leave out slashes, control characters and a first dot."
        )
    if len(stem.encode()) > MAX_NAME_BYTES:
        raise InputError(f"A save's name may be {MAX_NAME_BYTES} bytes long at most. Shorten it.")
    return folder / f"{stem}.toml"


def save_paths(folder: Path) -> dict[str, Path]:
    """Every TOML file in the folder and in its runs' folders, by name, in the order of names."""
    files = sorted(_toml_files(folder), key=lambda file: name_order(file[0]))
    return {name: Path(path) for name, path in files}


def find_save(folder: Path, typed: str) -> Path:
    """The file in `folder` of exactly that name, or else the one at that path."""
    paths = save_paths(folder)
    path = paths.get(without_suffix(typed), user_path(typed))
    if not os.path.isfile(path):  # noqa: PTH113 (`Path` raises for an impossible name)
        hint = suggest(typed, [name for name in paths if "/" not in name])
        raise InputError(f"There is no save called {quote(typed, 200)} in {folder}. {hint}")
    return path


def dated_saves(folder: Path) -> list[DatedSave]:
    """The files that may be saves, the newest first, and in a tie the last name first.

    A run's autosaves keep the order of their numbers, whatever its clock did meanwhile.
    """
    dated, autosaves = [], []
    for name, path in _toml_files(folder):
        with contextlib.suppress(OSError):  # Another monitor may retire an autosave at any moment.
            save = DatedSave(name, path, _saved_at(path))
            if found := _AUTOSAVE.fullmatch(name):
                autosaves.append((found[1], int(found[2]), save))
            else:
                dated.append(save)
    latest: dict[str, datetime] = {}
    for run, _, save in sorted(autosaves):
        latest[run] = max(save.saved_at, latest.get(run, save.saved_at))
        dated.append(save._replace(saved_at=latest[run]))
    if len({save.saved_at for save in dated}) < len(dated):
        dated.sort(key=lambda save: name_order(save.name), reverse=True)
    return sorted(dated, key=lambda save: save.saved_at, reverse=True)


def describe(save: DatedSave) -> SaveInfo | None:
    """Check a save, and read its heading. None if it is a scenario, or has gone."""
    path, heading, problem = Path(save.path), None, ""
    try:
        if is_save(text := read_run_file(path)):
            heading = read_heading(path, text)
        elif parse_toml(text, path):
            return None
        else:
            problem = f"{path} is empty."
    except InputError as error:
        problem = str(error)
    with contextlib.suppress(OSError):
        return SaveInfo(save.name, path, save.saved_at, heading, problem, path.stat().st_size)
    return None


def newest_first(folder: Path) -> Iterator[SaveInfo]:
    """Saves and autosaves, each checked when it is reached. Scenarios among them are left out."""
    return filter(None, map(describe, dated_saves(folder)))


def saved_at_of(path: Path) -> datetime | None:
    """When the save at `path` was made, which tells it from any other. None if it has gone."""
    with contextlib.suppress(OSError):
        return _saved_at(str(path))
    return None


def toml_files_in(folder: Path | str) -> Iterator[tuple[str, str]]:
    """The name and the path of each that is a regular file directly in `folder`, and not hidden."""
    for entry in _entries(folder):
        with contextlib.suppress(OSError):
            if (name := without_suffix(entry.name)) != entry.name and entry.is_file():
                yield name, entry.path


def _chosen(given: Path | None) -> Path | None:
    chosen = given or os.environ.get("DOSADI_SAVES")
    return user_path(chosen) if chosen else None


def _data_folder() -> Path:
    return platformdirs.user_data_path("dosadi")


def _toml_files(folder: Path) -> Iterator[tuple[str, str]]:
    """Names and paths, as plain text: a `Path` for each would double the cost of a listing."""
    runs = ((f"{RUNS}/{run.name}/", run.path) for run in _entries(folder / RUNS))
    for prefix, place in (("", str(folder)), *runs):
        for name, path in toml_files_in(place):
            yield prefix + name, path


def _entries(folder: Path | str) -> list[os.DirEntry[str]]:
    """All but the hidden ones, such as the `._x.toml` that macOS leaves beside `x.toml`."""
    try:
        with os.scandir(os.fspath(folder)) as entries:
            return [entry for entry in entries if not entry.name.startswith(".")]
    except OSError:
        return []


def _saved_at(path: str) -> datetime:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            found = _SAVED_AT.search(os.read(descriptor, _HEAD_BYTES))
        finally:
            os.close(descriptor)
        if found:
            return datetime.fromisoformat(found[1].decode()).astimezone(UTC)
        # A long journal may come first, or the file may be in UTF-16.
        heading = read_heading(Path(path), read_run_file(Path(path)))
        return datetime.fromisoformat(heading.saved_at).astimezone(UTC)
    except (OSError, ValueError, OverflowError):
        return datetime.fromtimestamp(Path(path).stat().st_mtime, UTC)
