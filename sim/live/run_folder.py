"""A live run's own folder: its audit log, its graveyard, its autosaves, and its switchboard."""

import contextlib
import re
import secrets
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from sim.core.errors import StorageError
from sim.core.files import reason
from sim.core.records import Event, Record
from sim.council.graveyard import Graveyard
from sim.council.records import GraveyardRecord
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.folders import RUNS
from sim.storage.savefile import write_save
from sim.supervision.audit import AuditLog
from sim.supervision.layout import LOG
from sim.supervision.switchboard import Switchboard

AUTOSAVES_KEPT = 3
GRAVEYARD = "graveyard.db"
_AUTOSAVE = re.compile(r"autosave-(\d+)\.toml")


class RunFolder:
    """Nothing here raises when the disk fails: it tells `complain`, and the run goes on."""

    def __init__(self, saves: Path, run: Simulation, complain: Callable[[str], object]) -> None:
        scenario = re.sub(r"[^a-z0-9-]+", "", run.scenario.name.lower())[:20] or "run"
        name = f"{datetime.now():%Y%m%d-%H%M%S}-{scenario}-{run.seed}-{secrets.token_hex(2)}"
        self.path = saves / RUNS / name
        self.switchboard = Switchboard(self.path)
        self._complain = complain
        self._log = AuditLog(self.path / LOG, on_failure=complain)
        self._graveyard = Graveyard(self.path / GRAVEYARD)
        self._autosaves: list[Path] = []
        self._written = 0
        self._burial_failed = False
        try:
            self.path.mkdir(parents=True)
            (self.path / LOG).touch()
            self.switchboard.open()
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

    def autosave(self, capture: Capture) -> Path:
        """Raises `StorageError`. Only once a new one is whole is the oldest one deleted."""
        self._written += 1
        path = self.path / f"autosave-{self._written}.toml"
        write_save(path, capture)
        self._autosaves.append(path)
        while len(self._autosaves) > AUTOSAVES_KEPT:
            with contextlib.suppress(OSError):
                self._autosaves.pop(0).unlink()
        return path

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
