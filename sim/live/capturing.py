"""Capturing a run as it is now, while the slow part of that is done later and elsewhere.

Each function returns the rest of its work, for the `Writer`'s thread to call.
"""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import attrs

from sim.live.forking import in_child
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.savefile import write_save

FORK_FROM_POPULATION = 1000
"""A smaller colony is captured in little more time than a fork takes."""


def save_later(sim: Simulation, path: Path) -> Callable[[], object]:
    def save() -> bytes:
        sim.save(path)
        return b""

    return _forked(sim, save) or partial(write_save, path, sim.capture())


def capture_later(sim: Simulation) -> Callable[[], Capture]:
    if encode := _forked(sim, lambda: sim.capture().world):
        rest = sim.capture(world=b"")
        return lambda: attrs.evolve(rest, world=encode())
    capture = sim.capture()
    return lambda: capture


def _forked(sim: Simulation, work: Callable[[], bytes]) -> Callable[[], bytes] | None:
    if sim.settings.colony.population >= FORK_FROM_POPULATION:
        with contextlib.suppress(OSError):  # With no room for a process, a slow save will do.
            return in_child(work)
    return None
