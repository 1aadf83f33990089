"""All that the council may know at a meeting. It is frozen, and leads to nothing else.

Work is counted in worker-days: what one typical founder gets done in a day.
"""

import functools
import math
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

import attrs

Hands = Mapping[str, float]
"""The workers that each work type needs, by its name. One that is left out needs what it has."""


@attrs.frozen
class Report:
    """A supervisor's latest word on their crew, which may be false."""

    crew: str
    """Such as `Water 2`."""
    author: str
    credibility: float
    """From 0 to 1: how far the author is believed. Audits move it."""
    hours_ago: float
    share: float
    """The crew's share of its work type's staff, and so of the work."""
    asked: float
    """The work that the crew was asked for in a day."""
    undone: float
    """The work that was still waiting for it."""
    episodes: int
    strained: int
    queued: int
    gone_wrong: int
    flagged: bool


@attrs.frozen
class PastDay:
    """A work type as an earlier meeting found it."""

    day: int
    staff: int
    gauge: float
    asked: float | None
    undone: float | None


@attrs.frozen
class Work:
    """One work type."""

    staff: int
    founding: int
    """Its staff on day 0, which copes with a normal day and has about a fifth to spare."""
    gauge: float
    """1 while the work is kept up, and towards 0 as it falls behind. It lags by days."""
    reports: tuple[Report, ...] = ()
    """One for each crew that has news. None at all is not the same as no trouble."""
    recent: tuple[PastDay, ...] = ()
    """The last week of meetings, oldest first."""
    incoming: int = 0
    """The workers that open orders will still bring, less those that they will take."""
    fixed: bool = False
    """True while it is pinned or in quarantine, when no order can move its workers."""

    @functools.cached_property
    def asked(self) -> float | None:
        """The work asked of all its crews in a day, by the reports. None if there are none."""
        return self._in_all(lambda report: report.asked)

    @functools.cached_property
    def undone(self) -> float | None:
        """The work that waits for all its crews, by the reports. None if there are none."""
        return self._in_all(lambda report: report.undone)

    def _in_all(self, figure: Callable[[Report], float]) -> float | None:
        covered = math.fsum(report.credibility * report.share for report in self.reports)
        told = math.fsum(report.credibility * figure(report) for report in self.reports)
        return told / covered if covered else None


@attrs.frozen
class Forecast:
    """A councillor's warning of a shock, which may be a false alarm."""

    by: str
    work_type: str
    in_days: float
    """Until it is to begin. 0 once that time has come."""
    load: float
    """Times normal demand."""
    days: float
    """How long it is to last or, once begun, to go on."""
    hits: int = 0
    """Of the author's last 20 forecasts, those that came true."""
    false_alarms: int = 0
    weight: float = 1.0
    """The author's vote weight, against the council's mean."""
    belief: float = 0.5
    """The chance that the council gives it. It is 1 once reports have shown the shock."""
    asked_before: float = 0.0
    """The work asked of its work type in a day when it was made, by the reports."""


@attrs.frozen
class Briefing:
    """What a policy or a seat is given each morning."""

    day: int
    population: int
    reserve: int
    """Colonists in no crew, who can be given work without taking it from another."""
    work: Mapping[str, Work]
    """By name, such as `water_handling`."""
    seed: int = 0
    """The run's, for a random generator of your own."""
    forecasts: tuple[Forecast, ...] = ()
    """Those still to be settled, and any that has just come true. Models 1 and 2 have none."""

    def __reduce__(self) -> tuple[Callable[..., "Briefing"], tuple[object, ...]]:
        """So that it can be copied, or sent to a process pool, though `work` is read-only."""
        return _unpickled, (attrs.asdict(self, recurse=False) | {"work": dict(self.work)},)

    def text(self) -> str:
        """The briefing in plain text, as for a prompt. It stays short in any colony."""
        lines = [f"Day {self.day}. {self.population} colonists, {self.reserve} in the reserve."]
        for name, work in self.work.items():
            lines += ["", *_describe(name, work)]
            lines += [_warning(each) for each in self.forecasts if each.work_type == name]
        return "\n".join(lines)


@attrs.frozen
class Explained:
    """An answer with its reason, which the monitor shows beside it."""

    hands: Hands
    reason: str


Policy = Callable[[Briefing], Hands | Explained]

CREWS_IN_TEXT = 5


def _unpickled(fields: dict[str, Any]) -> Briefing:
    return Briefing(work=MappingProxyType(fields.pop("work")), **fields)


def _describe(name: str, work: Work) -> list[str]:
    lines = [
        f"{name}: {work.staff} workers ({work.founding} at founding), gauge {work.gauge:.0%}"
        + (f", {work.incoming:+} on order" if work.incoming else "")
        + (", cannot be moved" if work.fixed else "")
    ]
    if work.asked is None:
        return [*lines, "  No reports."]
    lines.append(f"  In all, {work.asked:.0f} worker-days asked a day, {work.undone:.0f} undone.")
    if earlier := [f"{day.asked:.0f}" for day in work.recent if day.asked is not None]:
        lines.append(f"  Asked on earlier days, oldest first: {', '.join(earlier)}.")
    lines += [
        f"  {report.crew} (credibility {report.credibility:.0%}): {report.asked:.1f} asked, "
        f"{report.undone:.1f} undone, {report.strained} of {report.episodes} stints strained."
        for report in work.reports[:CREWS_IN_TEXT]
    ]
    if len(work.reports) > CREWS_IN_TEXT:
        lines.append(f"  And {len(work.reports) - CREWS_IN_TEXT} more crews.")
    return lines


def _warning(forecast: Forecast) -> str:
    start = f"in {forecast.in_days:.1f} days" if forecast.in_days else "from now"
    return (
        f"  {forecast.by} forecasts {forecast.load:.1f} times the work {start}, for "
        f"{forecast.days:.1f} days (right {forecast.hits} times, wrong {forecast.false_alarms})."
    )
