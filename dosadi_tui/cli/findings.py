"""A sweep's findings as tables, with a plot of each interval."""

import math
from collections.abc import Sequence

from dosadi_tui.cli.tables import print_table
from sim.core.clock import when
from sim.core.text import plural, printable
from sim.lab.findings import Finding, Verdict
from sim.lab.intervals import SampleMean
from sim.lab.plan import Plan, Variant
from sim.lab.trials import MEASURES
from sim.storage.capture import Capture

PLOT_WIDTH = 17


def print_findings(plan: Plan, findings: Sequence[Finding]) -> None:
    if not findings:
        return
    compared = len(plan.variants) > 1
    print(_heading(plan))
    if compared:
        print("Differences are from the first variant, paired by seed. In the plots, │ is zero.")
    for measure in MEASURES:
        direction = "higher" if measure.more_is_better else "lower"
        print(f"\n{measure.name.capitalize()}: {measure.unit}, {direction} is better")
        _print_measure(plan, [each for each in findings if each.measure is measure])
    if compared:
        _print_conclusions(plan, findings)


def plot(sample: SampleMean | None, low: float, high: float) -> str:
    """An interval on a scale from `low` to `high`, which takes in zero."""

    def place(value: float) -> int:
        share = (value - low) / (high - low) if high > low else 0.5
        return round(share * (PLOT_WIDTH - 1))

    cells, zero = [" "] * PLOT_WIDTH, place(0)
    cells[zero] = "│"
    if sample:
        first, last = map(place, sample.bounds)
        cells[first : last + 1] = "─" * (last + 1 - first)
        # Rounding must not make an interval cross zero that does not.
        cells[zero] = "┼" if sample.bounds[0] <= 0 <= sample.bounds[1] else "│"
        cells[place(sample.mean)] = "●"
    return "".join(cells)


def _heading(plan: Plan) -> str:
    origin, seeds = plan.variants[0].origin, plan.seeds
    days = plural(plan.days, "day")
    if isinstance(origin, Capture):
        days += f" on from {when(origin.tick)}"
        origin = origin.scenario
    parts = [days, f"seeds {seeds[0]}–{seeds[-1]}" if len(seeds) > 1 else f"seed {seeds[0]}"]
    if plan.keys:
        parts.append(f"varying {' / '.join(plan.keys)}")
    return printable(f"{printable(origin.name, 100)}: {', '.join(parts)}")


def _print_measure(plan: Plan, findings: Sequence[Finding]) -> None:
    ends = [0, *(end for each in findings if each.difference for end in each.difference.bounds)]
    places = _decimals(findings)
    compared = len(plan.variants) > 1
    rows = [["", "Mean", "±95%", *(["Difference", "±95%", "", ""] if compared else [])]]
    for each in findings:
        row = [f"  {_name(each.variant)}", *_figures(each.level, f".{places}f")]
        if compared:
            row += _figures(each.difference, f"+.{places}f")
            row += [plot(each.difference, min(ends), max(ends)), each.verdict]
        if each.level.count < len(plan.seeds):
            row[-1] += f" ({plural(each.level.count, 'run')})"
        rows.append(row)
    print_table(rows, "<>>>><<"[: len(rows[0])])


def _figures(sample: SampleMean | None, spec: str) -> list[str]:
    if sample is None:
        return ["", ""]
    margin = "" if sample.margin is None else f"±{sample.margin:{spec.lstrip('+')}}"
    return [f"{sample.mean:{spec}}", margin]


def _decimals(findings: Sequence[Finding]) -> int:
    """Enough that no difference which counts is printed as zero."""
    clear = [
        abs(each.difference.mean)
        for each in findings
        if each.difference and each.verdict in (Verdict.BETTER, Verdict.WORSE)
    ]
    return max([2, *(-math.floor(math.log10(size)) for size in clear)])


def _print_conclusions(plan: Plan, findings: Sequence[Finding]) -> None:
    print(f"\nAgainst {printable(' / '.join(plan.keys))} = {_name(plan.variants[0])}")
    rows = []
    for variant in plan.variants[1:]:
        own = [each for each in findings if each.variant is variant]
        clear = [
            f"{verdict}: {', '.join(names)}"
            for verdict in (Verdict.BETTER, Verdict.WORSE)
            if (names := [each.measure.name for each in own if each.verdict is verdict])
        ]
        verdicts = {each.verdict for each in own}
        if verdicts <= {Verdict.UNKNOWN}:
            clear = ["too few seeds to tell"]
        elif verdicts == {Verdict.SAME}:
            clear = ["the same on every seed"]
        rows.append([f"  {_name(variant)}", "; ".join(clear) or "every difference is within noise"])
    print_table(rows, "<<")
    if any(each.verdict in (Verdict.BETTER, Verdict.WORSE) for each in findings):
        print("By chance, one comparison in twenty looks real. Confirm on other seeds: --seed.")


def _name(variant: Variant) -> str:
    return " / ".join(printable(value, 30) for value in variant.values)
