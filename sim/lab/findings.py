"""What a sweep has found: each measure of each variant, and how it differs from the first's."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

import attrs

from sim.lab.intervals import Estimate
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
    level: Estimate
    difference: Estimate | None
    """From the first variant, seed by seed, over the seeds that both have run."""
    verdict: Verdict


def find(plan: Plan, outcomes: Mapping[int, Outcome]) -> list[Finding]:
    """Measure by measure. A variant with no finished run has no finding."""
    findings = []
    for measure in MEASURES:
        samples = [
            {
                seed: outcomes[row].measures[measure.column]
                for seed in plan.seeds
                if (row := plan.row_of(index, seed)) in outcomes
                and measure.column in outcomes[row].measures
            }
            for index in range(len(plan.variants))
        ]
        first = samples[0]
        for variant, sample in zip(plan.variants, samples, strict=True):
            if sample:
                gaps = [sample[seed] - first[seed] for seed in sample if seed in first]
                difference = Estimate.of(gaps) if gaps and sample is not first else None
                verdict = Verdict.BASELINE if sample is first else judge(difference, measure)
                level = Estimate.of(list(sample.values()))
                findings.append(Finding(measure, variant, level, difference, verdict))
    return findings


def judge(difference: Estimate | None, measure: Measure) -> Verdict:
    if difference is None or difference.margin is None:
        return Verdict.UNKNOWN
    if difference.mean == difference.margin == 0:
        return Verdict.SAME
    if abs(difference.mean) <= difference.margin:
        return Verdict.NOISE
    return Verdict.BETTER if (difference.mean > 0) == measure.more_is_better else Verdict.WORSE


def findings_csv(plan: Plan, findings: Sequence[Finding]) -> str:
    header = [*plan.keys, "measure", "runs", "mean", "low", "high"]
    lines = [
        csv_line([*header, "pairs", "difference", "difference_low", "difference_high", "verdict"])
    ]
    for each in findings:
        figures = (*_cells(each.level), *_cells(each.difference))
        lines.append(csv_line([*each.variant.values, each.measure.column, *figures, each.verdict]))
    return "".join(lines)


def _cells(estimate: Estimate | None) -> list[Cell]:
    if estimate is None:
        return [None] * 4
    bounds = [None if estimate.margin is None else round(end, 4) for end in estimate.bounds]
    return [estimate.count, round(estimate.mean, 4), *bounds]
