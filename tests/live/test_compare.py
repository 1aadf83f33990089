"""A comparison's means are those of every day, however much of the history has been thinned."""

import random
import statistics
from pathlib import Path

import attrs
import pytest

from sim import Simulation, history
from sim.governance.series import DayRecord
from sim.history import History
from sim.live.compare import KEY_SERIES, compare, compare_in_full
from tests.lab.support import dosadi
from tests.runs import DAY, calm


@pytest.fixture
def parted(monkeypatch):
    """Two runs of 40 and 31 days that part on day 3, each with every one of its daily rows."""
    monkeypatch.setattr(history, "DAYS_KEPT", 10)
    runs, rows = [calm(24), calm(24)], [[], []]
    for run, seen, load, days in zip(runs, rows, (3, 2), (37, 28), strict=True):
        run.attach(seen.append)
        run.advance(3)
        run.apply("shock", work_type="water_handling", load=load, days=6)
        run.advance(days)
    return runs, [[row for row in seen if isinstance(row, DayRecord)] for seen in rows]


def true_means(rows, name):
    return pytest.approx([statistics.fmean(row.values[name] for row in own[3:31]) for own in rows])


def test_means_count_the_days_that_were_thinned_out(parted, tmp_path):
    runs, rows = parted
    assert all(compare(*runs).means(name) == true_means(rows, name) for name in KEY_SERIES)
    for run, name in zip(runs, "ab", strict=True):
        run.save(tmp_path / f"{name}.toml")
    printed = dosadi("compare", tmp_path / "a.toml", tmp_path / "b.toml").out
    assert all(f"{mean:.4f}" in printed for mean in true_means(rows, "unmet").expected)
    assert "B − A" not in printed  # Totals of 40 days and of 31 have no fair difference.


def test_without_sums_a_mean_is_absent_or_comes_from_a_replay(parted):
    runs, rows = parted
    runs[0].history = attrs.evolve(runs[0].history, sums={})
    assert compare(*runs).means("unmet") is None
    assert compare_in_full(*runs).means("unmet") == true_means(rows, "unmet")


def test_a_save_that_never_measured_unmet_work_gives_no_mean_of_only_its_later_days():
    run = Simulation.load(Path(__file__).parents[1] / "released/0.1.0/saves/drought.toml")
    run.advance(2)
    assert compare(run, run).means("unmet") is None
    assert compare(run, run).means("water")
    assert compare_in_full(run, run).means("unmet")


def test_any_mean_is_right_or_absent_and_the_sums_are_bounded(monkeypatch):
    monkeypatch.setattr(history, "DAYS_KEPT", 20)
    monkeypatch.setattr(history, "SUMS_KEPT", 100)
    chance, kept = random.Random(1), History(10)
    values = [round(chance.random(), 4) for _ in range(150)]
    for day, value in enumerate(values, 1):
        kept.add(DayRecord(day * DAY, {"unmet": value}))
    assert len(kept.sums) == 100
    for since, until in (sorted(chance.sample(range(151), 2)) for _ in range(300)):
        mean = kept.mean("unmet", since, until)
        if mean is not None or since > 50:
            assert mean == pytest.approx(statistics.fmean(values[since:until]))
