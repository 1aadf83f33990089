"""The last resort for a run that could not be saved where it should be."""

import contextlib
import secrets
import tempfile
from pathlib import Path

from sim.core.errors import StorageError
from sim.simulation import Simulation


def rescue(run: Simulation, saves: Path) -> str:
    """Try the saves folder and then the temporary one. Returns a sentence on how that went."""
    name = f"rescued-{run.seed}-day-{run.day}-{secrets.token_hex(2)}.toml"
    for folder in (lambda: saves, tempfile.gettempdir):
        with contextlib.suppress(StorageError, OSError):
            run.save(path := Path(folder(), name))
            return f"The run is saved as {path} instead."
    return "It could not be saved anywhere else either."
