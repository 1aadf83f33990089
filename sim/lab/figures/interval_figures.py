"""A sweep's paired differences, and a score's results: a row for each, with its interval."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sim.core.text import printable
from sim.lab.figures.style import BLUE, GREY, INK, VERMILION, add_note, new_figure
from sim.lab.findings import Finding, Verdict
from sim.lab.plan import Plan
from sim.lab.scores import Score
from sim.lab.suite import BASELINES

_MOST_ACROSS = 3
_ROW_INCHES, _PANEL_INCHES, _MARGIN_INCHES = 0.2, 0.75, 0.6
_LONGEST_LABEL = 44


class _Sign(NamedTuple):
    marker: str
    colour: str
    fill: str


_DOT, _SQUARE = _Sign("o", BLUE, BLUE), _Sign("s", VERMILION, VERMILION)
_HOLLOW = _Sign("D", GREY, "white")
_SIGNS = {Verdict.BETTER: _DOT, Verdict.WORSE: _SQUARE}


def sweep_figure(title: str, plan: Plan, findings: Sequence[Finding]) -> Figure:
    """A sweep's figure of differences. With only one variant, its means are shown."""
    compared = len(plan.variants) > 1
    variants = plan.variants[1:] if compared else plan.variants
    rows = {variant.values: row for row, variant in enumerate(variants)}
    measures = list(dict.fromkeys(finding.measure for finding in findings))
    figure, panels = _grid(title, len(measures), [" / ".join(values) for values in rows])
    for measure, panel in zip(measures, panels, strict=True):
        direction = "higher" if measure.more_is_better else "lower"
        unit = f"Δ {measure.unit}" if compared else measure.unit
        panel.set(title=measure.name.capitalize(), xlabel=f"{unit}\n({direction} is better)")
        for finding in (each for each in findings if each.measure is measure):
            if estimate := finding.difference if compared else finding.level:
                sign = _SIGNS.get(finding.verdict, _HOLLOW)
                _draw_row(panel, rows[finding.variant.values], estimate.mean, estimate.bounds, sign)
        if compared:
            panel.axvline(0, color=INK, lw=0.6)
    add_note(figure, _sweep_note(plan))
    return figure


def score_figure(title: str, scores: Sequence[Score]) -> Figure:
    policies = list(dict.fromkeys(score.policy for score in scores))
    scenarios = list(dict.fromkeys(score.scenario for score in scores))
    figure, panels = _grid(title, len(scenarios), policies)
    for panel in panels[1:]:
        panel.sharex(panels[0])
    for scenario, panel in zip(scenarios, panels, strict=True):
        panel.set(title=printable(scenario, _LONGEST_LABEL), xlabel="Score, in points")
        for end in (0, 100):
            panel.axvline(end, color=INK, lw=0.6)
        for each in scores:
            if each.scenario == scenario and each.score is not None:
                sign = _HOLLOW if each.name in BASELINES.get(each.role, ()) else _DOT
                low, high = (each.score if end is None else end for end in (each.low, each.high))
                _draw_row(panel, policies.index(each.policy), each.score, (low, high), sign)
    add_note(
        figure,
        "Unmet work prevented, against doing nothing (0) and an oracle (100) on the same seeds, "
        "with 95% intervals.\n● yours   ◇ baseline",
    )
    return figure


def _grid(title: str, count: int, labels: Sequence[str]) -> tuple[Figure, list[Axes]]:
    """Panels that share their rows. The first matters most, and takes any places that are spare."""
    across = 2 if count == 4 else min(count, _MOST_ACROSS)
    down = math.ceil(count / across)
    figure = new_figure(title, _MARGIN_INCHES + down * (_PANEL_INCHES + _ROW_INCHES * len(labels)))
    places, spare = figure.add_gridspec(down, across), across * down - count
    panels = [figure.add_subplot(places[: spare + 1])]
    for at in range(spare + 1, across * down):
        panels.append(figure.add_subplot(places[at], sharey=panels[0]))
        panels[-1].tick_params(labelleft=at % across == 0)
    panels[0].set_yticks(range(len(labels)), [printable(each, _LONGEST_LABEL) for each in labels])
    panels[0].set_ylim(len(labels) - 0.4, -0.6)
    for panel in panels:
        panel.grid(axis="y")
        panel.margins(x=0.08)
        panel.tick_params(axis="y", length=0)
        panel.spines["left"].set_visible(False)
        panel.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], min_n_ticks=3))
    return figure, panels


def _draw_row(panel: Axes, row: int, mean: float, bounds: tuple[float, float], sign: _Sign) -> None:
    panel.plot(bounds, (row, row), color=sign.colour, solid_capstyle="butt")
    panel.plot(mean, row, sign.marker, color=sign.colour, markerfacecolor=sign.fill, markersize=3.5)


def _sweep_note(plan: Plan) -> str:
    if len(plan.variants) == 1:
        return "Means over the seeds, with 95% intervals."
    baseline = f"{' / '.join(plan.keys)} = {' / '.join(plan.variants[0].values)}"
    noise = "within noise" if len(plan.seeds) > 1 else "one seed cannot tell"
    return (
        f"Differences from {printable(baseline, 70)}, paired by seed, with 95% intervals.\n"
        f"● better   ■ worse   ◇ {noise}"
    )
