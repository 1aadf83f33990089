"""A live run's own folder: its audit log, its journal, its graveyard, and its autosaves."""

import contextlib
import os
import re
import secrets
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from time import monotonic
from typing import Any

from sim.core.errors import StorageError
from sim.core.files import reason
from sim.core.records import Record
from sim.council.graveyard import Graveyard
from sim.council.records import GraveyardRecord
from sim.events import SupervisionEvent
from sim.live.housekeeping import holds_only_a_runs_files
from sim.live.journal_file import JournalFile
from sim.simulation import Simulation
from sim.storage.folders import RUNS
from sim.supervision import disk
from sim.supervision.audit import AuditLog
from sim.supervision.layout import LOG, RUN_LOCK

AUTOSAVES_KEPT = 3
_RETRY_SECONDS = 1.0
GRAVEYARD = "graveyard.db"
_AUTOSAVE = re.compile(r"autosave-(\d+)\.toml")


class RunFolder:
    """A live run's folder: its autosaves, its journal and its audit log.

    Nothing here raises when the disk fails: it tells `complain`, and the run goes on.
    """

    def __init__(
        self,
        saves: Path,
        run: Simulation,
        complain: Callable[[str], object],
        latch: Path | None = None,
    ) -> None:
        name = f"{datetime.now():%Y%m%d-%H%M%S}-{short_name(run)}-{secrets.token_hex(2)}"
        self.path = saves / RUNS / name
        self._lock: int | None = None
        self._complain = complain
        self._log = AuditLog(self.path / LOG, on_failure=complain)
        self._graveyard = Graveyard(self.path / GRAVEYARD)
        self._journal = JournalFile(self.path, latch)
        self._journal_problem = ""
        self._unlogged: list[dict[str, Any]] = []
        """Commands' lines that the log could not take. They are written once it can."""
        self._retry_at = 0.0
        self._autosaves: list[Path] = []
        self._written = 0
        self._burial_failed = False
        try:
            self.path.mkdir(parents=True)
            os.close(disk.create(str(self.path / LOG), os.O_WRONLY | os.O_CREAT))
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
        if line := audit_line(record, by):
            if not self._log.append(line) and "by" in line:
                self._unlogged.append(line)
        elif isinstance(record, GraveyardRecord):
            self._bury(record)

    @property
    def unrecorded(self) -> str:
        """Why a command that has acted is missing from the journal or the log, if one is."""
        unlogged = f"The command is not in {self._log.path} yet, which cannot be written."
        return self._journal_problem or (unlogged if self._unlogged else "")

    def keep_journal(self, run: Simulation, *, at_once: bool = False) -> None:
        """Put the run's commands on the disk. What has failed is tried again now and then.

        `at_once` is for a command that is about to be confirmed. Even if it has changed nothing,
        the run must not be resumed from before it.
        """
        if self.unrecorded and not at_once and monotonic() < self._retry_at:
            return
        self._retry_at = monotonic() + _RETRY_SECONDS
        self._log_late()
        if self._journal.holds(run) and not at_once:
            return
        try:
            self._journal.write(run)
            self._journal_problem = ""
        except StorageError as error:
            self._journal_problem = f"The command holds, but would not outlast a crash. {error}"
            if at_once:
                self._complain(self._journal_problem)

    def next_autosave(self) -> Path:
        self._written += 1
        return autosave_path(self.path, self._written)

    def autosaved(self, path: Path) -> None:
        """Note that a new autosave is whole, and only now delete the oldest."""
        self._autosaves.append(path)
        while len(self._autosaves) > AUTOSAVES_KEPT:
            disk.discard(self._autosaves.pop(0))

    def close(self) -> None:
        """Release the lock that has told any Dosadi that the folder is in use."""
        self._log_late()
        if self._lock is not None:
            disk.release(self._lock)
            self._lock = None

    def remove(self) -> None:
        if holds_only_a_runs_files(self.path):
            shutil.rmtree(self.path, ignore_errors=True)
            with contextlib.suppress(OSError):
                self.path.parent.rmdir()

    def _log_late(self) -> None:
        while self._unlogged and AuditLog(self._log.path).append(self._unlogged[0]):
            del self._unlogged[0]

    def _bury(self, *graves: GraveyardRecord) -> None:
        try:
            self._graveyard.add(*graves)
        except StorageError as error:
            if not self._burial_failed:
                self._complain(str(error))
            self._burial_failed = True


def audit_line(record: Record, by: str) -> dict[str, Any] | None:
    """A record's line in the audit log, if it has one. One that a command caused is signed."""
    if not isinstance(record, SupervisionEvent):
        return None
    signed = any(link.id.startswith("command:") for link in record.caused_by)
    return {**record.details, "by": by} if signed else record.details


def autosave_path(folder: Path, number: int) -> Path:
    return folder / f"autosave-{number}.toml"


def autosaves_in(folder: Path) -> dict[int, Path]:
    """The autosaves in a run's folder, by their numbers, the newest first."""
    named = ((_AUTOSAVE.fullmatch(path.name), path) for path in folder.glob("autosave-*.toml"))
    return dict(sorted(((int(found[1]), path) for found, path in named if found), reverse=True))


def last_autosave(folder: Path) -> Path | None:
    return next(iter(autosaves_in(folder).values()), None)


def short_name(run: Simulation) -> str:
    """A run's name, such as `drought-7`. It is safe in a file's name and on a command line."""
    scenario = re.sub(r"[^a-z0-9-]+", "", run.scenario.name.lower()).lstrip("-")[:20]
    return f"{scenario or 'run'}-{run.seed}"
