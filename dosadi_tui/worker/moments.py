"""The moments of a run's history that the timeline and the plots show."""

from collections.abc import Iterator, Sequence

from dosadi_tui.protocol.frames import MilestoneSpan
from dosadi_tui.text.curves import Moment
from sim.core.clock import TICKS_PER_DAY
from sim.views import WORK_TYPES, Milestone, RunView

_TIMELINE_PLACES = 400
_LIFTS = {"lifted": "lockdown", "quarantine_lifted": "quarantine"}


def shown_milestones(view: RunView, until: int) -> list[Milestone]:
    """Where shocks are hidden, trouble is marked on the days when reports told of it."""
    known = view.records.known_milestones(view.tick, until)
    return [*known, *_reported_trouble(view)] if view.veil.is_down else known


def _reported_trouble(view: RunView) -> Iterator[Milestone]:
    """The days on which a work type's reports began to flag strain."""
    days, limit = view.records.days(), view.settings.reports.flag_above
    for work in WORK_TYPES:
        flagged = [strain > limit for strain in view.records.series(f"reported_strain_{work}")]
        for day, before, now in zip(days, [False, *flagged], flagged, strict=False):
            if now and not before:
                yield Milestone(day * TICKS_PER_DAY, "trouble", f"{work.label} reports strain", "")


def timeline_milestones(milestones: Sequence[Milestone], now: int) -> tuple[MilestoneSpan, ...]:
    """The milestones for the timeline: no more of any kind than a bar has room for."""
    places = {
        (milestone.kind, milestone.tick * _TIMELINE_PLACES // max(1, now)): milestone
        for milestone, _ in _with_stoppages_joined(milestones, now)
    }
    return tuple(places.values())


def plot_moments(view: RunView) -> tuple[Moment, ...]:
    past = shown_milestones(view, view.tick)
    return tuple(
        Moment(span.kind, span.tick / TICKS_PER_DAY, span.until / TICKS_PER_DAY, text)
        for span, text in _with_stoppages_joined(past, view.tick)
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
