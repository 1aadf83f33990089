"""The moments of a run's history that the timeline and the plots mark."""

from collections.abc import Iterator, Sequence

from dosadi_tui.protocol.frames import Mark
from dosadi_tui.text.curves import Moment
from sim import history
from sim.core.clock import TICKS_PER_DAY
from sim.simulation import Simulation

_TIMELINE_PLACES = 400


def timeline_marks(marks: Sequence[history.Mark], now: int) -> tuple[Mark, ...]:
    """No more of any kind than a bar has room for."""
    places = {
        (mark.kind, mark.tick * _TIMELINE_PLACES // max(1, now)): mark
        for mark, _ in _with_lockdowns_joined(marks, now)
    }
    return tuple(places.values())


def plot_moments(sim: Simulation) -> tuple[Moment, ...]:
    return tuple(
        Moment(mark.kind, mark.tick / TICKS_PER_DAY, mark.until / TICKS_PER_DAY, text)
        for mark, text in _with_lockdowns_joined(sim.history.marks, sim.tick)
        if mark.kind != "command"
    )


def _with_lockdowns_joined(marks: Sequence[history.Mark], now: int) -> Iterator[tuple[Mark, str]]:
    """Each mark with its text. A lockdown and its lifting make one mark that spans the two."""
    locked_at: int | None = None
    for mark in marks:
        if mark.kind == "lockdown":
            locked_at = mark.tick
        elif mark.kind == "lifted":
            # Its beginning may have aged out. It then reaches back at least to the oldest mark.
            start = marks[0].tick if locked_at is None else locked_at
            yield Mark("lockdown", start, mark.tick), "Lockdown"
            locked_at = None
        else:
            yield Mark(mark.kind, mark.tick, mark.tick), mark.text
    if locked_at is not None:
        yield Mark("lockdown", locked_at, now), "Lockdown"
