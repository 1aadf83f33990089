"""The colony simulation. `Simulation` is the way in, and `sim.commands` what it can be told."""

from typing import TYPE_CHECKING

from sim.core.lazy import exports

if TYPE_CHECKING:
    from sim.core.errors import DosadiError as DosadiError
    from sim.core.errors import InputError as InputError
    from sim.core.errors import StorageError as StorageError
    from sim.minds.errors import MindError as MindError
    from sim.simulation import Simulation as Simulation

_HOMES = {
    "DosadiError": "core.errors",
    "InputError": "core.errors",
    "StorageError": "core.errors",
    "MindError": "minds.errors",
    "Simulation": "simulation",
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)
