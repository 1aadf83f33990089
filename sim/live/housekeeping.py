"""Run folders on disk: telling one from any other folder, and removing those that are done with."""

import contextlib
import os
import re
from collections.abc import Collection
from pathlib import Path

import attrs

from sim.supervision import disk, layout

_RUN_FOLDER = re.compile(r"\d{8}-\d{6}-[a-z0-9-]+-\d+-[0-9a-f]{4}")
_OWN_FILE = re.compile(
    r"autosave-\d+\.toml|abandoned-future\.toml|task_log\.jsonl(\.\d+)?|graveyard\.db(-\w+)?"
    r"|journal\.jsonl|\.saved-as|\.supervisor|\.\w+\.tmp"
)


@attrs.frozen
class OldRun:
    path: Path
    size: int
    modified: float


def is_run_folder(path: Path) -> bool:
    """Whether it is a run's folder, by its marker or by its name: the marker may be lost."""
    named = path.parent.name == "runs" and _RUN_FOLDER.fullmatch(path.name)
    return bool(named) or os.path.lexists(path / layout.RUN_LOCK)


def is_in_use(path: Path) -> bool:
    return disk.is_locked(path / layout.RUN_LOCK)


def run_folders(folder: Path) -> list[Path]:
    """The runs' folders in a saves folder, or in its `runs`, the oldest first."""
    runs = folder if folder.name == "runs" else folder / "runs"
    try:
        return sorted(path for path in runs.iterdir() if is_run_folder(path))
    except OSError:
        return []


def holds_only_a_runs_files(path: Path) -> bool:
    """False once the user has put something there, such as a named save."""
    try:
        return not path.is_symlink() and all(_OWN_FILE.fullmatch(p.name) for p in path.iterdir())
    except OSError:
        return False


def old_runs(saves: Path, before: float, live: Collection[str]) -> list[OldRun]:
    """The run folders that may go: unchanged since `before`, and none of the `live` paths."""
    found = []
    for path in run_folders(saves):
        if holds_only_a_runs_files(path) and not (is_in_use(path) or str(path.resolve()) in live):
            files = _files_in(path)
            modified = max((status.st_mtime for status in files), default=0)
            found.append(OldRun(path, sum(status.st_size for status in files), modified))
    return [run for run in found if run.modified <= before]


def size_of(folder: Path) -> int:
    return sum(status.st_size for status in _files_in(folder))


def _files_in(folder: Path) -> list[os.stat_result]:
    found = []
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):  # A live run may retire an autosave at any moment.
                found.append(Path(parent, name).lstat())
    return found
