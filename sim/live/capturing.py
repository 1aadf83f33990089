"""Capturing a run as it is now, while the slow part of that is done later and elsewhere.

Each function returns the rest of its work, for the `Writer`'s thread to call.
"""

import contextlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import attrs

from sim.live.forking import in_child
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.places import store_save
from sim.storage.savefile import write_save

FORK_FROM_POPULATION = 1000
"""A smaller colony's checkpoint takes little more time than a fork."""


def save_later(sim: Simulation, path: Path, saves: Path | None = None) -> Callable[[], str]:
    """Forked at any population: encoding a year's history would stall every thread for 0.1 s.

    For a path that the user has named, give `saves`. The result then says what went to its trash.
    """

    def save(capture: Capture) -> str:
        if saves:
            return store_save(path, capture, saves)
        write_save(path, capture)
        return ""

    sim.date_next_save()
    if finish := _forked(lambda: os.fsencode(save(sim.capture()))):
        return lambda: os.fsdecode(finish())
    return partial(save, sim.capture())


def capture_later(sim: Simulation) -> Callable[[], Capture]:
    is_large = sim.settings.colony.population >= FORK_FROM_POPULATION
    if is_large and (encode := _forked(lambda: sim.capture().world)):
        rest = sim.capture(world=b"")
        return lambda: attrs.evolve(rest, world=encode())
    capture = sim.capture()
    return lambda: capture


def _forked(work: Callable[[], bytes]) -> Callable[[], bytes] | None:
    with contextlib.suppress(OSError):  # With no room for a process, a slow save will do.
        return in_child(work)
    return None
