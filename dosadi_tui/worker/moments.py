"""The moments of a run's history that the timeline and the plots show."""

from collections.abc import Iterator, Sequence

from dosadi_tui.protocol.frames import MilestoneSpan
from dosadi_tui.text.curves import Moment
from sim.core.clock import TICKS_PER_DAY
from sim.simulation import Simulation
from sim.views import Milestone

_TIMELINE_PLACES = 400
_LIFTS = {"lifted": "lockdown", "quarantine_lifted": "quarantine"}


def timeline_milestones(milestones: Sequence[Milestone], now: int) -> tuple[MilestoneSpan, ...]:
    """The milestones for the timeline: no more of any kind than a bar has room for."""
    places = {
        (milestone.kind, milestone.tick * _TIMELINE_PLACES // max(1, now)): milestone
        for milestone, _ in _with_stoppages_joined(milestones, now)
    }
    return tuple(places.values())


def plot_moments(sim: Simulation) -> tuple[Moment, ...]:
    past = sim.view.records.known_milestones(sim.tick, sim.tick)
    return tuple(
        Moment(span.kind, span.tick / TICKS_PER_DAY, span.until / TICKS_PER_DAY, text)
        for span, text in _with_stoppages_joined(past, sim.tick)
        if span.kind != "command"
    )


def _with_stoppages_joined(
    milestones: Sequence[Milestone], now: int
) -> Iterator[tuple[MilestoneSpan, str]]:
    """Each milestone with its text. A lockdown or a quarantine makes one span with its lifting.

    Quarantines that overlap may swap their ends, and still cover the same days between them.
    """
    starts: dict[str, list[int]] = {kind: [] for kind in _LIFTS.values()}
    for milestone in milestones:
        if milestone.kind in starts:
            starts[milestone.kind].append(milestone.tick)
        elif kind := _LIFTS.get(milestone.kind):
            # Its beginning may have aged out. It then reaches back to the oldest milestone.
            start = starts[kind].pop() if starts[kind] else milestones[0].tick
            yield MilestoneSpan(kind, start, milestone.tick), kind.capitalize()
        else:
            yield MilestoneSpan(milestone.kind, milestone.tick, milestone.tick), milestone.text
    for kind, ticks in starts.items():
        yield from ((MilestoneSpan(kind, start, now), kind.capitalize()) for start in ticks)
