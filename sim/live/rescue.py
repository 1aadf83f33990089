"""The last resort for a run that has no other place to be saved in."""

import contextlib
import secrets
import tempfile
from pathlib import Path

from sim.core.errors import StorageError
from sim.simulation import Simulation


def rescue(run: Simulation, saves: Path) -> str:
    """After a save has failed. Returns a sentence on how this one went."""
    path = save_somewhere(run, saves)
    if path is None:
        return "It could not be saved anywhere else either."
    return f"The run is saved as {path} instead."


def save_somewhere(run: Simulation, saves: Path) -> Path | None:
    """Try the saves folder and then the temporary one."""
    name = f"rescued-{run.seed}-day-{run.day}-{secrets.token_hex(2)}.toml"
    for folder in (lambda: saves, tempfile.gettempdir):
        with contextlib.suppress(StorageError, OSError):
            run.save(path := Path(folder(), name))
            return path
    return None
