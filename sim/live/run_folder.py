"""A live run's own folder: its audit log, its graveyard, and its autosaves."""

import contextlib
import os
import re
import secrets
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from sim.core.errors import StorageError
from sim.core.files import reason
from sim.core.records import Event, Record
from sim.council.graveyard import Graveyard
from sim.council.records import GraveyardRecord
from sim.live.housekeeping import holds_only_a_runs_files
from sim.simulation import Simulation
from sim.storage.folders import RUNS
from sim.supervision import disk
from sim.supervision.audit import AuditLog
from sim.supervision.layout import LOG, RUN_LOCK

AUTOSAVES_KEPT = 3
GRAVEYARD = "graveyard.db"
_AUTOSAVE = re.compile(r"autosave-(\d+)\.toml")


class RunFolder:
    """Nothing here raises when the disk fails: it tells `complain`, and the run goes on."""

    def __init__(self, saves: Path, run: Simulation, complain: Callable[[str], object]) -> None:
        name = f"{datetime.now():%Y%m%d-%H%M%S}-{short_name(run)}-{secrets.token_hex(2)}"
        self.path = saves / RUNS / name
        self._lock: int | None = None
        self._complain = complain
        self._log = AuditLog(self.path / LOG, on_failure=complain)
        self._graveyard = Graveyard(self.path / GRAVEYARD)
        self._autosaves: list[Path] = []
        self._written = 0
        self._burial_failed = False
        try:
            self.path.mkdir(parents=True)
            (self.path / LOG).touch()
            self._lock = disk.create(str(self.path / RUN_LOCK), os.O_RDWR | os.O_CREAT)
            disk.lock(self._lock)
        except OSError as error:
            self._burial_failed = True
            complain(
                f"Cannot write to {self.path}: {reason(error)}. The run goes on, but nothing is "
                "logged or autosaved until that is mended."
            )
        self._bury(*run.history.graves)

    def record(self, record: Record, by: str = "") -> None:
        """`by` is the author of the last command, which the world itself must not know."""
        if isinstance(record, Event) and record.kind == "supervision":
            signed = any(link.id.startswith("command:") for link in record.caused_by)
            self._log.append({**record.details, "by": by} if signed else dict(record.details))
        elif isinstance(record, GraveyardRecord):
            self._bury(record)

    def next_autosave(self) -> Path:
        self._written += 1
        return self.path / f"autosave-{self._written}.toml"

    def autosaved(self, path: Path) -> None:
        """Only now that a new one is whole is the oldest one deleted."""
        self._autosaves.append(path)
        while len(self._autosaves) > AUTOSAVES_KEPT:
            disk.discard(self._autosaves.pop(0))

    def close(self) -> None:
        """Until now, its lock has told any Dosadi that looks at the folder that it is in use."""
        if self._lock is not None:
            disk.release(self._lock)
            self._lock = None

    def remove(self) -> None:
        if holds_only_a_runs_files(self.path):
            shutil.rmtree(self.path, ignore_errors=True)
            with contextlib.suppress(OSError):
                self.path.parent.rmdir()

    def _bury(self, *graves: GraveyardRecord) -> None:
        try:
            self._graveyard.add(*graves)
        except StorageError as error:
            if not self._burial_failed:
                self._complain(str(error))
            self._burial_failed = True


def last_autosave(folder: Path) -> Path | None:
    """The newest autosave in a run's folder, as when its worker has died."""
    numbered = ((_AUTOSAVE.fullmatch(path.name), path) for path in folder.glob("autosave-*.toml"))
    return max(((int(found[1]), path) for found, path in numbered if found), default=(0, None))[1]


def short_name(run: Simulation) -> str:
    """Such as `drought-7`. It is safe in a file's name and on a command line."""
    scenario = re.sub(r"[^a-z0-9-]+", "", run.scenario.name.lower()).lstrip("-")[:20]
    return f"{scenario or 'run'}-{run.seed}"
