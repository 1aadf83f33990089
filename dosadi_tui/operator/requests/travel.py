"""Going to a moment that the run has yet to reach."""

from time import monotonic
from typing import TYPE_CHECKING

from dosadi_tui.worker import requests

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk


def set_out(desk: "Desk", tick: int) -> int | None:
    """Rewind to a moment that is known. For a later one, run on, and say from which tick."""
    if tick <= desk.sim.frontier:
        requests.rewind(desk, tick)
        return None
    stop(desk)
    requests.step(desk, tick - desk.sim.tick)
    return desk.sim.tick


def under_way(desk: "Desk") -> int | None:
    """The tick that the run has come to. None once it has arrived, or a breakpoint stopped it."""
    tick = desk.sim.tick
    return tick if desk.pacer.paused and desk.pacer.goal(monotonic(), tick) > tick else None


def stop(desk: "Desk") -> None:
    desk.pacer.pause(True)
    desk.urgent = True
