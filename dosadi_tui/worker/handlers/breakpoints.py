"""The run's breakpoints. Each request answers with all of them, as they then are."""

from typing import TYPE_CHECKING, NamedTuple

from sim.core.errors import InputError, quote

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk


class BreakpointRow(NamedTuple):
    key: str
    """Its condition."""
    lockdown: bool = False
    holding: bool = False


Vocabulary = tuple[tuple[str, tuple[str, ...]], ...]
"""The names that a condition may use, in groups with a heading each."""


def vocabulary(desk: "Desk") -> Vocabulary:
    from sim.breakpoints import MOMENTS
    from sim.colony.work_types import WORK_NAMES
    from sim.council import monitoring
    from sim.governance.condition_names import READINGS

    of_work = [name for name in READINGS if name.endswith(WORK_NAMES)]
    rest = [name for name in READINGS if name not in (*of_work, *monitoring.READINGS)]
    return (
        ("Events", tuple(MOMENTS)),
        ("Council", tuple(monitoring.READINGS)),
        ("Colony", tuple(rest)),
        ("Work", tuple(sorted(of_work, reverse=True))),
    )


def list_breakpoints(desk: "Desk") -> list[BreakpointRow]:
    points = {point.condition: point for point in desk.sim.breakpoints}
    return [BreakpointRow(text, point.lockdown, point.holding) for text, point in points.items()]


def add_breakpoint(desk: "Desk", condition: str, lockdown: bool) -> list[BreakpointRow]:
    from sim.breakpoints import Breakpoint

    point = Breakpoint(" ".join(condition.split()), lockdown)
    if _plain(condition) in [_plain(other.condition) for other in desk.sim.breakpoints]:
        raise InputError(f"{quote(point.condition)} is a breakpoint already.")
    # What is true already has not just become true, and must not lock the colony down unasked.
    point.trips(desk.sim.world, ())
    desk.sim.breakpoints.append(point)
    return list_breakpoints(desk)


def remove_breakpoint(desk: "Desk", condition: str) -> list[BreakpointRow]:
    desk.sim.breakpoints[:] = [p for p in desk.sim.breakpoints if p.condition != condition]
    return list_breakpoints(desk)


def toggle_breakpoint_lockdown(desk: "Desk", condition: str) -> list[BreakpointRow]:
    for point in desk.sim.breakpoints:
        if point.condition == condition:
            point.lockdown = not point.lockdown
    return list_breakpoints(desk)


def _plain(condition: str) -> str:
    return "".join(condition.lower().split())
