"""The moments of a run's history that the timeline and the plots mark."""

from collections.abc import Iterator, Sequence

from dosadi_tui.protocol.frames import Mark
from dosadi_tui.text.curves import Moment
from sim import views
from sim.core.clock import TICKS_PER_DAY
from sim.simulation import Simulation

_TIMELINE_PLACES = 400
_LIFTS = {"lifted": "lockdown", "quarantine_lifted": "quarantine"}


def timeline_marks(marks: Sequence[views.Mark], now: int) -> tuple[Mark, ...]:
    """No more of any kind than a bar has room for."""
    places = {
        (mark.kind, mark.tick * _TIMELINE_PLACES // max(1, now)): mark
        for mark, _ in _with_stoppages_joined(marks, now)
    }
    return tuple(places.values())


def plot_moments(sim: Simulation) -> tuple[Moment, ...]:
    return tuple(
        Moment(mark.kind, mark.tick / TICKS_PER_DAY, mark.until / TICKS_PER_DAY, text)
        for mark, text in _with_stoppages_joined(
            sim.view.records.known_marks(sim.tick, sim.tick), sim.tick
        )
        if mark.kind != "command"
    )


def _with_stoppages_joined(marks: Sequence[views.Mark], now: int) -> Iterator[tuple[Mark, str]]:
    """Each mark with its text. A lockdown or a quarantine makes one mark with its lifting.

    Quarantines that overlap may swap their ends, and still cover the same days between them.
    """
    starts: dict[str, list[int]] = {kind: [] for kind in _LIFTS.values()}
    for mark in marks:
        if mark.kind in starts:
            starts[mark.kind].append(mark.tick)
        elif kind := _LIFTS.get(mark.kind):
            # Its beginning may have aged out. It then reaches back at least to the oldest mark.
            start = starts[kind].pop() if starts[kind] else marks[0].tick
            yield Mark(kind, start, mark.tick), kind.capitalize()
        else:
            yield Mark(mark.kind, mark.tick, mark.tick), mark.text
    for kind, ticks in starts.items():
        yield from ((Mark(kind, start, now), kind.capitalize()) for start in ticks)
