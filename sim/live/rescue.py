"""The last resort for a run that has no other place to be saved in."""

import contextlib
import secrets
import tempfile
from pathlib import Path

from sim.core.errors import StorageError
from sim.simulation import Simulation
from sim.storage.savefile import write_save


def rescue(run: Simulation, saves: Path) -> str:
    """Try to save elsewhere after a save has failed. Returns a sentence on how that went."""
    path = save_somewhere(run, saves)
    if path is None:
        return "It could not be saved anywhere else either."
    return f"The run is saved as {path} instead."


def save_somewhere(run: Simulation, saves: Path) -> Path | None:
    """Try the saves folder and then the temporary one, where the file is private."""
    name = f"rescued-{run.seed}-day-{run.day}-{secrets.token_hex(2)}.toml"
    run.date_next_save()
    for folder in (lambda: saves, tempfile.gettempdir):
        with contextlib.suppress(StorageError, OSError):
            path = Path(folder(), name)
            write_save(path, run.capture(), private=path.parent != saves)
            return path
    return None
