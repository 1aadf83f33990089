"""Running a plan: its rows, failures, resuming, and running one row again."""

import attrs
import duckdb
import pandas as pd
import pytest

from sim import DosadiError, InputError, Simulation
from sim.commands import Reseed, Set
from sim.core.clock import TICKS_PER_DAY
from sim.lab.ledger import Ledger
from sim.lab.rows import Row
from sim.lab.trials import run_trial
from sim.live.replay import rewound, verify
from sim.storage import places, trash
from tests.lab.support import SMALL, InlinePool, contents, plan_of, started, sweep, table
from tests.supervision.support import PATIENCE

VARY = "staffing.use_reports=true,false"


@pytest.fixture(scope="module")
def plan():
    return plan_of(VARY, seeds=3)


@pytest.fixture(scope="module")
def whole(plan, tmp_path_factory):
    return sweep(tmp_path_factory.mktemp("sweep"), plan).folder


@pytest.fixture
def save(tmp_path):
    run = Simulation.new("drought", population=24)
    run.apply("fire", councillor="Bob")
    run.apply("halt", target="Ada")
    run.advance(4)
    run.save(path := tmp_path / "run.toml")
    return path


def test_a_row_is_the_run_with_that_seed_and_those_settings(whole):
    for number, row in enumerate(table(whole / "runs.csv"), 1):
        settings = {"staffing.use_reports": number <= 3}
        run = Simulation.new(seed=(number - 1) % 3 + 1, population=24, settings=settings)
        run.advance(2)
        summary = run.summary()
        assert (row["seed"], row["digest"]) == (str(run.seed), summary["digest"])
        assert {key: int(row[key]) for key in summary["totals"]} == summary["totals"]
        assert Row(whole, number).rerun().digest() == row["digest"]
    assert number == 6


def test_from_a_save_it_reseeds_and_measures_only_the_new_days(save, tmp_path):
    out = tmp_path / "out"
    sweep(out, plan_of(VARY, days=3, source=str(save)))
    rows = table(out / "runs.csv")
    assert rows[0]["digest"] != rows[1]["digest"]
    run = Simulation.load(save)
    before = run.summary()
    commands = [Set("staffing.use_reports", False), Reseed(2)]
    for command in commands:
        run.apply(command)
    run.advance(3)
    after, row = run.summary(), rows[3]
    new = {key: after["totals"][key] - count for key, count in before["totals"].items()}
    halts = after["events"]["task_halted"] - before["events"]["task_halted"]
    happiness = [day.values["avg_happiness"] for day in run.history.days[4:]]
    assert (row["digest"], int(row["fired"])) == (after["digest"], after["totals"]["fired"])
    expected = {
        "strain_percent": 100 * new["strain_episodes"] / new["work_episodes"],
        "queue_percent": 100 * new["queue_episodes"] / new["work_episodes"],
        "incidents_per_1000": 1000 * new["incidents"] / new["work_episodes"],
        "turnover": new["fired"] + new["quit"],
        "happiness": sum(happiness) / 3,
        "halts": halts,
    }
    assert {key: float(row[key]) for key in expected} == pytest.approx(expected, abs=1e-4)

    save.unlink()  # the folder is enough
    again = Row(out, 4).rerun()
    assert [entry.command for entry in again.journal[-2:]] == commands
    assert verify(again.capture()).replayed == row["digest"]


def test_a_rewound_save_is_swept_without_its_old_future(save, tmp_path):
    run = Simulation.load(save)
    run.apply("lockdown")
    rewound(run, 3 * TICKS_PER_DAY).save(save)
    sweep(tmp_path / "out", plan_of(seeds=1, source=str(save)))
    again = Row(tmp_path / "out", 1).rerun()
    assert (again.day, again.world.lockdown) == (5, False)


@pytest.mark.parametrize("done", range(6))
def test_a_resume_runs_exactly_what_is_missing(plan, whole, tmp_path, done):
    first, second = InlinePool(), InlinePool()
    sweep(tmp_path, plan, first, carry_on=lambda: len(first.trials) < done)
    with (tmp_path / "ledger.jsonl").open("a") as file:
        file.write('[]\n{"row": 6, "digest": "cut sh')
    (tmp_path / "runs.csv").write_text("saved;by;a;spreadsheet")
    sweep(tmp_path, plan, second)
    assert (len(first.trials), len(second.trials)) == (done, 6 - done)
    assert [trial.seed for trial in first.trials + second.trials] == [1, 1, 2, 2, 3, 3]
    assert contents(tmp_path) == contents(whole)


def test_a_failure_is_named_and_the_others_finish(plan, whole, tmp_path):
    def faulty(trial):
        return run_trial(trial) if trial.seed != 2 else 1 / 0

    failures = {}
    ledger = sweep(tmp_path, plan, InlinePool(work=faulty), on_failure=failures.__setitem__)
    assert failures == dict.fromkeys([2, 5], "ZeroDivisionError: division by zero")
    assert sorted(ledger.outcomes) == [1, 3, 4, 6]
    sweep(tmp_path, plan)
    assert contents(tmp_path) == contents(whole)


def test_a_worker_with_another_model_refuses(plan):
    with pytest.raises(DosadiError, match="same Dosadi"):
        run_trial(attrs.evolve(plan.trial(1), model=0))


@pytest.mark.parametrize(
    ("vary", "options", "difference"),
    [
        ("staffing.use_reports=false,true", {}, "other variants"),
        (VARY, {"seeds": 4}, "seeds 1 to 3"),
        (VARY, {"seed": 2}, "seeds 1 to 3"),
        (VARY, {"days": 3}, "2 days"),
        (VARY, {"source": "drought"}, "another source"),
        (VARY, {"population": 25}, "other settings"),
    ],
)
def test_another_sweeps_folder_is_refused_untouched(whole, vary, options, difference):
    before = contents(whole), contents(whole / "variants")
    with pytest.raises(InputError, match=f"different sweep, with .*{difference}"):
        sweep(whole, plan_of(vary, **{"seeds": 3} | options))
    assert (contents(whole), contents(whole / "variants")) == before


def test_a_save_that_has_run_on_is_another_source(save, tmp_path):
    sweep(tmp_path / "out", plan_of(seeds=1, days=0.1, source=str(save)))
    run = Simulation.load(save)
    run.advance(1)
    run.save(save)
    with pytest.raises(InputError, match="another source"):
        sweep(tmp_path / "out", plan_of(seeds=1, days=0.1, source=str(save)))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("runs.csv", "mine", "holds another runs.csv"),
        ("sweep.json", "{", "damaged"),
        ("sweep.json", '{"format": 2}', "newer"),
    ],
)
def test_other_files_are_not_overwritten(plan, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        sweep(tmp_path, plan)
    assert contents(tmp_path) == {name: text.encode()}


def test_two_sweeps_cannot_share_a_folder(plan, tmp_path):
    with Ledger(tmp_path, plan), pytest.raises(InputError, match="is running"):
        sweep(tmp_path, plan)


def test_an_edited_variant_is_not_passed_off_as_the_row(plan, tmp_path):
    sweep(tmp_path, plan)
    path = tmp_path / "variants/1.toml"
    path.write_text(path.read_text().replace("population = 24", "population = 25"))
    with pytest.raises(DosadiError, match="recorded digest"):
        Row(tmp_path, 1).rerun()


def test_the_rows_open_in_pandas_and_duckdb_and_a_formula_stays_text(tmp_path):
    sweep(tmp_path, plan_of('name==1+1,"a,b"', seeds=1, days=0.5))
    names, path = ["'=1+1", '"a,b"'], tmp_path / "runs.csv"
    assert list(pd.read_csv(path)["name"]) == names
    assert [name for (name,) in duckdb.sql(f"SELECT name FROM '{path}'").fetchall()] == names


def test_a_users_file_never_stands_in_for_one_of_pythons_modules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    (tmp_path / "signal.py").write_text("open('imported', 'w')")
    with started("sweep", *SMALL, "--seeds", 1, "--days", 1, "--out", "out") as process:
        _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, errors
    assert not (tmp_path / "imported").exists()


def test_a_resume_keeps_what_was_edited_by_hand_in_the_trash_that_was_named(tmp_path, plan):
    folder, saves = sweep(tmp_path / "out", plan).folder, tmp_path / "mine"
    with Ledger(folder, plan, saves) as untouched:
        assert not untouched.replaced
    edited = {}
    for name in ("runs.csv", "variants/2.toml"):
        edited[name] = (folder / name).read_text() + "# Mine\n"
        (folder / name).write_text(edited[name])
    with Ledger(folder, plan, saves):
        (item,) = trash.items(saves)
    assert {name: (item.content / name).read_text() for name in item.files} == edited
    places.restore(item, folder)
    assert (folder / "variants/1.toml").exists()
    assert {name: (folder / name).read_text() for name in edited} == edited
