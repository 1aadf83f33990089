"""One run over time: unmet work, staffing, gauges and vote weights, under what befell it."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import clamp
from sim.core.text import printable
from sim.lab.figures.course import LANES, Course, Happening, Period
from sim.lab.figures.style import BLUE, GREY, INK, PALE, VERMILION, new_figure, pens

Keys = list[tuple[Artist, str]]
"""What a legend lists."""

_PENS = dict(zip(WORK_TYPES, pens(), strict=False))
_HEIGHTS = (0.75, 1, 1, 1, 1)
_MOST_NAMES, _LONGEST_NAME = 8, 14
_FILLS: dict[Happening, dict[str, Any]] = {
    Happening.SURGE: {"color": BLUE, "lw": 0.5},
    Happening.LOCKDOWN: {"color": PALE, "lw": 0.5},
    Happening.SHOCK: {"color": GREY, "lw": 0},
    Happening.OUTBREAK: {"color": VERMILION, "lw": 0},
    Happening.QUARANTINE: {"fc": "none", "ec": INK, "lw": 0.5, "hatch": "//////"},
}


def run_figure(title: str, course: Course) -> Figure:
    figure = new_figure(title, inches_high=7.6)
    panels = figure.subplots(len(_HEIGHTS), sharex=True, height_ratios=_HEIGHTS)
    events, unmet, staffing, gauges, weights = panels
    last = max(course.days)

    _draw_periods(events, periods := course.periods(last))
    unmet.plot(course.days, [100 * share for share in course.series["unmet"]], color=INK)
    unmet.set(title="b  Unmet work", ylabel="% of the day's work")
    unmet.set_ylim(0, clamp(unmet.get_ylim()[1], 1, max(100, unmet.dataLim.y1)))
    _draw_by_work(staffing, course, lambda work: f"staff_{work}", scale=1)
    staffing.set(title="c  Staffing", ylabel="Workers", ylim=(0, None))
    _draw_by_work(gauges, course, lambda work: work.gauge, scale=100)
    gauges.set(
        title="d  Gauges", ylabel="% kept up", ylim=(clamp(gauges.get_ylim()[0], 0, 99), 100)
    )
    for line in gauges.lines:
        line.set_clip_on(False)  # A full gauge runs along the edge.
    _draw_weights(weights, course)
    weights.set(title="e  Councillors", ylabel="Vote weight", xlabel="Day", xlim=(0, last))
    weights.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))

    for panel in panels:
        panel.grid(axis="y")
        for lockdown in (each for each in periods if each.kind is Happening.LOCKDOWN):
            panel.axvspan(lockdown.start, lockdown.end, color=PALE, lw=0.5, zorder=0)
    figure.align_ylabels()
    return figure


def _draw_periods(panel: Axes, periods: Sequence[Period]) -> None:
    """A lane for surges, and one for each work type."""
    keys: Keys = []
    for kind, grouped in groupby(periods, lambda each: each.kind):
        own = list(grouped)
        if kind is Happening.CHECK:
            middles = [top + height / 2 for top, height in (each.lanes for each in own)]
            key: Artist = panel.scatter([each.start for each in own], middles, 4, INK, zorder=3)
        else:
            for each in own:
                panel.broken_barh([(each.start, each.end - each.start)], each.lanes, **_FILLS[kind])
            key = Patch(**_FILLS[kind])
        keys.append((key, kind.capitalize()))
    panel.set_yticks([lane + 0.5 for lane in range(len(LANES))], LANES, size=7)
    panel.set(title="a  What befell it", ylim=(len(LANES) + 0.1, -0.1))
    _add_legend(panel, keys)


def _draw_by_work(
    panel: Axes, course: Course, series_of: Callable[[WorkType], str], scale: float
) -> None:
    keys: Keys = []
    for work, pen in _PENS.items():
        values = [scale * value for value in course.series[series_of(work)]]
        (line,) = panel.plot(course.days, values, color=pen.colour, dashes=pen.dashes)
        keys.append((line, work.label))
    _add_legend(panel, keys)


def _draw_weights(panel: Axes, course: Course) -> None:
    """Those who sat longest are named. A legend has no room for a long run's every councillor."""
    by_length = sorted(course.tenures, key=lambda key: -len(course.tenures[key].days))
    named = dict(zip(by_length[:_MOST_NAMES], pens(), strict=False))
    keys: Keys = []
    for key, tenure in course.tenures.items():
        if pen := named.get(key):
            (line,) = panel.plot(tenure.days, tenure.weights, color=pen.colour, dashes=pen.dashes)
            keys.append((line, printable(tenure.name, _LONGEST_NAME)))
        else:
            panel.plot(tenure.days, tenure.weights, color=GREY, lw=0.5, zorder=1)
    if len(course.tenures) > len(named):
        keys.append((Line2D([], [], color=GREY, lw=0.5), "Others"))
    if gone := [key for key in course.departures if key in course.tenures]:
        days = [course.departures[key] for key in gone]
        weights = [course.tenures[key].weights[-1] for key in gone]
        keys.append((panel.scatter(days, weights, 22, INK, marker="x", zorder=3), "Fired or quit"))
    _add_legend(panel, keys)


def _add_legend(panel: Axes, keys: Keys) -> None:
    if keys:
        handles, labels = zip(*keys, strict=True)
        panel.legend(
            handles,
            labels,
            loc="center left",
            bbox_to_anchor=(1, 0.5),
            fontsize=7,
            labelspacing=0.25,
        )
