"""The statistics, against tables and sums worked out apart from the code."""

import random

import pytest

from dosadi_tui.cli.findings import plot, print_findings
from sim.lab.findings import Verdict, find, findings_csv
from sim.lab.intervals import SampleMean, critical_t
from sim.lab.trials import MEASURES, Outcome
from tests.lab.support import plan_of


@pytest.mark.parametrize(
    ("freedom", "t"), [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (30, 2.042), (1000, 1.962)]
)
def test_students_table(freedom, t):
    assert critical_t(freedom) == pytest.approx(t, abs=5e-4)


def test_an_interval():
    estimate = SampleMean.of([2, 4, 6])  # s = 2, so the margin is 4.303 × 2 / √3
    assert (estimate.mean, estimate.margin) == (4, pytest.approx(4.968, abs=1e-3))
    assert SampleMean.of([7]).margin is None


def test_nineteen_intervals_in_twenty_hold_the_true_mean():
    rng = random.Random(1)
    bounds = [SampleMean.of([rng.gauss(3, 2) for _ in range(4)]).bounds for _ in range(2000)]
    assert 0.935 < sum(low <= 3 <= high for low, high in bounds) / 2000 < 0.965


@pytest.fixture(scope="module")
def plan():
    return plan_of("preset=none,stable", seeds=3)


def findings_of(plan, first, second):
    """Every measure has these values, seed by seed. None is a run that is missing."""
    outcomes = {
        row: Outcome("", {}, {measure.column: value for measure in MEASURES})
        for row, value in enumerate([*first, *second], 1)
        if value is not None
    }
    return find(plan, outcomes)


@pytest.mark.parametrize(
    ("second", "strain", "happiness"),
    [
        ([9, 48.9, 89.1], Verdict.BETTER, Verdict.WORSE),  # only pairing shows so small a gap
        ([11, 51.1, 90.9], Verdict.WORSE, Verdict.BETTER),
        ([12, 47, 93], Verdict.NOISE, Verdict.NOISE),
        ([10, 50, 90], Verdict.SAME, Verdict.SAME),
        ([None, 0, None], Verdict.UNKNOWN, Verdict.UNKNOWN),
    ],
)
def test_verdicts(plan, second, strain, happiness):
    verdicts = {f.measure.name: f.verdict for f in findings_of(plan, [10, 50, 90], second)}
    assert (verdicts["strain"], verdicts["happiness"]) == (strain, happiness)


def test_only_seeds_that_both_ran_are_paired(plan):
    findings = findings_of(plan, [None, 50, 90], [1000, 51, 93])
    line = findings_csv(plan, findings).splitlines()[2].split(",")
    assert line[:3] == ["stable", "unmet_percent", "3"]
    # Gaps of 1 and 3: s = √2, so the margin is 12.706.
    assert line[6:] == ["2", "2.0", "-10.7062", "14.7062", "within noise"]


def test_the_table(plan, capsys):
    print_findings(plan, findings_of(plan, [2, 4, 6], [1, 3, 5.3]))
    words = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert words[0] == "founding: 2 days, seeds 1–3, varying preset"
    assert words[5] == "none 4.00 ±4.97 │ baseline"
    assert words[6] == "stable 3.10 ±5.35 -0.90 ±0.43 ─────●───── │ better"
    better = "unmet work, strain, queues, incidents, turnover, halts"
    assert f"stable better: {better}; worse: happiness" in " ".join(words)


def test_the_table_owns_up_to_noise_and_to_missing_runs(plan, capsys):
    print_findings(plan, findings_of(plan, [2, 4, 6], [3, 2, None]))
    out = capsys.readouterr().out
    assert "within noise (2 runs)" in out
    assert "stable  every difference is within noise" in out


def test_the_plot_crosses_zero_only_if_the_interval_does():
    assert plot(SampleMean(3, 4, 6), -4, 12) == "  ──┼───●──────  "
    assert plot(SampleMean(3, 4, 3.9), -4, 12) == "    │───●────    "
    assert plot(None, 0, 0) == "        │        "
