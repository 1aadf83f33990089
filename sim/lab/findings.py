"""What a sweep has found: each measure of each variant, and how it differs from the first's."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

import attrs

from sim.core.numbers import mean
from sim.core.text import plural, printable
from sim.lab.intervals import SampleMean
from sim.lab.plan import Plan, Variant
from sim.lab.safe_csv import Cell, csv_line
from sim.lab.trials import MEASURES, Measure, Outcome


class Verdict(StrEnum):
    BASELINE = "baseline"
    BETTER = "better"
    WORSE = "worse"
    NOISE = "within noise"
    SAME = "same on every seed"
    UNKNOWN = "too few seeds"


@attrs.frozen
class Finding:
    measure: Measure
    variant: Variant
    level: SampleMean
    difference: SampleMean | None
    """From the first variant, seed by seed, over the seeds that both have run."""
    verdict: Verdict


def find(plan: Plan, outcomes: Mapping[int, Outcome]) -> list[Finding]:
    """Measure by measure. A variant with no finished run has no finding."""
    findings = []
    for measure in MEASURES:
        samples = [
            {
                plan.seed_of(row): outcomes[row].measures[measure.column]
                for row in rows
                if row in outcomes and measure.column in outcomes[row].measures
            }
            for _, rows in plan.rows_by_variant()
        ]
        first = samples[0]
        for variant, sample in zip(plan.variants, samples, strict=True):
            if sample:
                gaps = [sample[seed] - first[seed] for seed in sample if seed in first]
                difference = SampleMean.of(gaps) if gaps and sample is not first else None
                verdict = Verdict.BASELINE if sample is first else judge(difference, measure)
                level = SampleMean.of(list(sample.values()))
                findings.append(Finding(measure, variant, level, difference, verdict))
    return findings


def judge(difference: SampleMean | None, measure: Measure) -> Verdict:
    if difference is None or difference.margin is None:
        return Verdict.UNKNOWN
    if difference.mean == difference.margin == 0:
        return Verdict.SAME
    if abs(difference.mean) <= difference.margin:
        return Verdict.NOISE
    return Verdict.BETTER if (difference.mean > 0) == measure.more_is_better else Verdict.WORSE


def days_seated(runs: Sequence[Outcome], days: float) -> float | None:
    """For how many of their `days` the runs kept all their seats, on average. None with no seat."""
    if all(run.seat_days is None for run in runs):
        return None
    return mean(days if run.seat_days is None else run.seat_days for run in runs)


def mishaps(plan: Plan, outcomes: Mapping[int, Outcome]) -> Iterator[str]:
    """Where a variant's runs were not what was asked for: skips, abstentions and lost seats."""
    days = plan.days
    for variant, rows in plan.rows_by_variant():
        runs = {row: outcomes[row] for row in rows if row in outcomes}
        label = f"{plan.label(variant)}: " if plan.keys else ""
        of_all = f"of {plural(len(runs), 'run')}"
        if skipping := [row for row, run in runs.items() if run.skipped]:
            yield (
                f"{label}A timeline command was skipped in {len(skipping):,} {of_all}. "
                f"Row {skipping[0]}, {printable(str(runs[skipping[0]].skipped), 300)}"
            )
        if abstained := sum(run.abstained for run in runs.values()):
            asked = plural(sum(run.asked for run in runs.values()), "time")
            row = next(row for row, run in runs.items() if run.abstained)
            why = "" if runs[row].unheeded else f" Row {row} shows why."
            yield (
                f"{label}A language model abstained {abstained:,} of the {asked} that it was "
                f"asked, as its replies were of no use.{why}"
            )
        if unheeded := [row for row, run in runs.items() if run.unheeded]:
            refused = sum(run.refused for run in runs.values())
            count = f", and had {plural(refused, 'command')} refused" if refused else ""
            yield (
                f"{label}The overseer went unheeded in {len(unheeded):,} {of_all}{count}. "
                f"Row {unheeded[0]}, {printable(str(runs[unheeded[0]].unheeded), 400)}"
            )
        if lost := sum(run.seat_days is not None and run.seat_days < days for run in runs.values()):
            yield (
                f"{label}A seat's holder was fired or quit in {lost:,} {of_all}. The seat was held "
                f"for {days_seated(list(runs.values()), days):,.1f} of {plural(days, 'day')} on "
                "average, and then a built-in councillor had it."
            )


def findings_csv(plan: Plan, findings: Sequence[Finding]) -> str:
    header = [*plan.keys, "measure", "runs", "mean", "low", "high"]
    lines = [
        csv_line([*header, "pairs", "difference", "difference_low", "difference_high", "verdict"])
    ]
    for each in findings:
        figures = (*_cells(each.level), *_cells(each.difference))
        lines.append(csv_line([*each.variant.values, each.measure.column, *figures, each.verdict]))
    return "".join(lines)


def _cells(sample: SampleMean | None) -> list[Cell]:
    if sample is None:
        return [None] * 4
    bounds = [None if sample.margin is None else round(end, 4) for end in sample.bounds]
    return [sample.count, round(sample.mean, 4), *bounds]
