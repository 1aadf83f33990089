"""The saves folder: where it is, what a save in it may be called, and what it holds."""

import contextlib
import os
import stat
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import attrs
import platformdirs

from sim.core.errors import InputError, quote
from sim.core.files import read_text, user_path
from sim.core.text import printable
from sim.settings.documents import parse_toml
from sim.storage.savefile import MAX_SAVE_BYTES, Heading, is_save, read_heading

RUNS = "runs"
ABANDONED = "abandoned-future.toml"
MAX_NAME_BYTES = 200


@attrs.frozen
class SaveInfo:
    name: str
    """Its path within the saves folder, without `.toml`. Any command takes it as a source."""
    path: Path
    modified: datetime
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
        seconds = max(0, ((now or datetime.now(UTC)) - self.modified).total_seconds())
        units = (("d", 86_400), ("h", 3600), ("min", 60))
        return next(
            (f"{seconds // s:.0f} {u}" for u, s in units if seconds >= s), f"{seconds:.0f} s"
        )


def saves_folder(given: Path | None = None) -> Path:
    """`given`, else `$DOSADI_SAVES`, else `./saves` if it exists, else the user's data folder."""
    if chosen := given or os.environ.get("DOSADI_SAVES"):
        return user_path(chosen)
    return (
        Path("saves") if Path("saves").is_dir() else platformdirs.user_data_path("dosadi") / "saves"
    )


def path_for(folder: Path, name: str) -> Path:
    """Where the save that a user calls `name` goes: always directly inside `folder`."""
    name = name.strip()
    stem = name[: -len(".toml")] if name.lower().endswith(".toml") else name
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
    """Every TOML file in the folder and in its runs' folders, by name."""
    try:
        paths = [*folder.glob("*.[tT][oO][mM][lL]"), *folder.glob(f"{RUNS}/*/*.toml")]
    except OSError:
        return {}
    return {path.relative_to(folder).with_suffix("").as_posix(): path for path in paths}


def newest_first(folder: Path) -> Iterator[SaveInfo]:
    """Saves and autosaves, each checked when it is reached. Scenarios among them are left out."""
    dated = []
    for name, path in save_paths(folder).items():
        # Another monitor may retire an autosave at any moment.
        with contextlib.suppress(OSError):
            if stat.S_ISREG((status := path.stat()).st_mode):
                dated.append((status.st_mtime, name, path, status.st_size))
    for modified, name, path, size in sorted(dated, reverse=True):
        info = SaveInfo(name, path, datetime.fromtimestamp(modified, UTC), None, size=size)
        try:
            text = read_text(path, MAX_SAVE_BYTES)
            if is_save(text):
                yield attrs.evolve(info, heading=read_heading(path, text))
            elif not parse_toml(text, path):
                raise InputError(f"{path} is empty.")
        except InputError as error:
            if path.exists():
                yield attrs.evolve(info, problem=str(error))
