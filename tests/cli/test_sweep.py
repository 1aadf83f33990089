"""`dosadi sweep`, on this machine."""

import os
import re
import signal
from pathlib import Path

import psutil
import pytest

from dosadi_tui.cli import sweep_runner
from sim import Simulation
from tests.lab.support import SMALL, InlinePool, contents, dosadi, started, table
from tests.supervision.support import PATIENCE, until
from tests.terminal import DOSADI, Terminal, has_ended

SWEEP = ("sweep", "drought", *SMALL, "--vary", "preset=none,specialist", "--seeds", 3, "--days", 8)
RUNS = Path("out/runs.csv")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DOSADI_SAVES", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


@pytest.fixture
def inline(monkeypatch):
    monkeypatch.setattr(sweep_runner, "LocalPool", InlinePool)


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def test_one_job_and_two_give_the_same_rows_and_table():
    one, two = (dosadi(*SWEEP, "--jobs", jobs, "--out", jobs) for jobs in (1, 2))
    assert (one.code, two.code) == (0, 0)
    assert one.out == two.out
    assert contents(Path("1")) == contents(Path("2"))
    assert len({row["digest"] for row in table(Path("1/runs.csv"))}) == 6
    for measure in (
        "Unmet work",
        "Strain",
        "Queues",
        "Incidents",
        "Turnover",
        "Happiness",
        "Halts",
    ):
        assert re.search(rf"^{measure}: .*\n.*\n +none .*\n +specialist .*±.*±.*●", one.out, re.M)
    assert len(table(Path("1/summary.csv"))) == 2 * 7


def test_run_repeats_a_row_from_its_flags_or_its_variant(inline):
    dosadi(*SWEEP, "--out", "out", "--set", "specializations.coding.required_count=1")
    row = table(RUNS)[4]
    flags = ("--preset", row["preset"], "--set", "specializations.coding.required_count=1", *SMALL)
    for source in (("drought", *flags), ("out/variants/2.toml",)):
        result = dosadi("run", *source, "--seed", row["seed"], "--days", 8, "--json")
        assert result.json["digest"] == row["digest"]


def test_a_finished_sweep_only_prints_its_table_again(inline, monkeypatch):
    first = dosadi(*SWEEP, "--out", "out")
    monkeypatch.setattr(InlinePool, "submit", lambda *_: pytest.fail("It ran."))
    again = dosadi(*SWEEP, "--out", "out")
    assert (again.code, again.out) == (0, first.out)
    assert again.err.startswith("6 of 6 runs are done already.\n")


def test_it_runs_to_the_scenarios_end_unless_days_are_given(inline):
    Path("short.toml").write_text("days = 3")
    dosadi("run", "short.toml", *SMALL, "--days", 1, "--save", "begun.toml")
    for source, flags, days in [("short", SMALL, 3), ("begun", (), 2), ("begun", ("--days", 1), 1)]:
        command = "sweep", f"{source}.toml", *flags, "--seeds", 1, "--out", f"out{days}"
        assert f" {days} day" in dosadi(*command).out
        assert dosadi(*command).err.startswith("1 of 1 run")


def test_with_nothing_varied_or_one_seed_it_claims_nothing(inline):
    alone = dosadi("sweep", *SMALL, "--seeds", 2, "--days", 1, "--out", "alone")
    assert "±" in alone.out
    assert "Difference" not in alone.out
    assert "too few seeds to tell" in dosadi(*SWEEP, "--seeds", 1, "--out", "once").out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--vary", "shocks.enabled=true,perhaps"], "shocks.enabled=perhaps"),
        (["--days", 0], "--days must be above 0"),
        (["--days", "nan"], "--days must be"),
        (["--jobs", 0], "1 or more"),
        (["--jobs", 2, "--scheduler", ""], "Remove one"),
        (["--open", 1], "holds no sweep"),
    ],
)
def test_bad_input_leaves_nothing_behind(flags, message):
    result = dosadi(*SWEEP, "--out", "out", *flags)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert list(Path().iterdir()) == []


def test_a_row_from_a_save_opens_in_the_monitor(inline):
    dosadi("run", *SMALL, "--seed", 9, "--days", 3, "--save", "a.toml")
    dosadi(
        "sweep", "a.toml", "--vary", "preset=none,stable", "--seeds", 2, "--days", 4, "--out", "out"
    )
    assert "no row 5" in dosadi("sweep", "--out", "out", "--open", 5).err
    assert dosadi("sweep", "--out", "out", "--open", 3).out == "out/row-3.toml\n"
    assert Simulation.load("out/row-3.toml").digest() == table(RUNS)[2]["digest"]
    with Terminal(DOSADI, "sweep", "--out", "out", "--open", 4, TERM="xterm") as terminal:
        terminal.until("Day 7")
        terminal.type("q")
        assert terminal.exit_code() == 0
    assert Simulation.load("out/row-4.toml").digest() == table(RUNS)[3]["digest"]


def test_a_killed_worker_fails_one_run_and_the_others_finish():
    flags = ("--vary", "colony.population=20000,24,25", "--seeds", 1, "--days", 100, "--jobs", 1)
    with started("sweep", *flags, "--out", "out") as process:
        (worker,) = until(lambda: workers_of(process))
        worker.kill()
        out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 1
    assert err.startswith("Row 1 (colony.population=20000, seed 1) failed. Its process was killed")
    assert "1 run failed. 2 of 3 runs are done" in err
    assert [row["row"] for row in table(RUNS)] == ["2", "3"]
    assert "Strain" in out


def test_ctrl_c_keeps_the_rows_and_ends_the_workers():
    with started(*SWEEP, "--seeds", 2000, "--out", "out", "--jobs", 2) as process:
        until(lambda: table(RUNS))
        workers = workers_of(process)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=PATIENCE)
        assert [has_ended(worker) for worker in workers] == [True, True]
    assert (process.returncode, out) == (130, "")
    done = len(table(RUNS))
    assert re.fullmatch(rf"Interrupted. {done:,} of 4,000 runs are done. Repeat .*\n", err)


def test_workers_end_with_a_sweep_that_is_killed_in_mid_run():
    # The second row is so large that its worker, left to finish it, would outlast the patience.
    flags = ("--vary", "colony.population=24,30000", "--seeds", 1, "--days", 300, "--jobs", 2)
    with started("sweep", *flags, "--out", "out") as process:
        until(lambda: table(RUNS))
        workers = workers_of(process)
        process.kill()
        until(lambda: all(map(has_ended, workers)))
    assert (len(workers), len(table(RUNS))) == (2, 1)
