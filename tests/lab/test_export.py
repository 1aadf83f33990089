"""An export holds every record from tick 0, opens in common tools, and repeats the run."""

import json
import sqlite3
import tracemalloc
from collections import Counter
from contextlib import closing

import attrs
import duckdb
import pandas as pd
import pytest

from sim import InputError, Simulation, StorageError
from sim.core.clock import TICKS_PER_DAY
from sim.events import SupervisionEvent
from sim.lab.export import FILES, Export
from sim.lab.record_files import LOG_KEYS, RecordFiles
from sim.live.replay import rewound
from sim.live.run_folder import RunFolder
from sim.storage import trash
from sim.storage.places import TakenError
from tests.lab.support import contents, lines, table

FORMULA = "=SUM(A1:A9)"


@pytest.fixture(scope="module")
def run():
    """Eventful, and longer than it can remember."""
    settings = {"history.records": 10, "system_caps.max_loops_per_task": 1}
    run = Simulation.new("runaway", seed=5, population=48, settings=settings)
    run.apply("lockdown", by="ines", on=True)
    run.apply("praise", by="omar", councillor="Ada")
    run.advance(1)
    run.apply("lockdown", by="omar", on=False)
    run.apply("halt", by="omar", target="Ada")
    run.advance(5)
    run.apply("resume", by="ines", target="Ada")
    run.apply("fire", councillor="Bob", reason=FORMULA)
    run.apply("set", key="happiness.events.praise", value=1)
    run.advance(34.5)
    return run


def export(capture, folder, **options):
    job = Export(capture, folder, **options)
    while not job.catch_up(1):
        pass
    job.finish()
    return job


@pytest.fixture(scope="module")
def folder(run, tmp_path_factory):
    return export(run.capture(), tmp_path_factory.mktemp("export")).folder


def test_the_records_add_up_to_the_totals(run, folder):
    summary = run.summary()
    totals, reports, votes = summary["totals"], *map(lines, sorted(folder.glob("[rv]*.jsonl")))
    assert sorted(contents(folder)) == sorted(FILES)
    assert [r["log_id"] for r in reports] == [f"admin_log:{n}" for n in range(totals["reports"])]
    assert len(reports) > len(run.history.reports)
    assert sum(r["flags"]["strain_high"] for r in reports) == totals["reports_strain_high"]
    assert len(votes) == totals["votes"] > 0
    assert sum(vote["contested"] for vote in votes) == totals["votes_contested"]
    assert Counter(e["event_type"] for e in lines(folder / "task_log.jsonl")) == summary["events"]
    assert [int(row["day"]) for row in table(folder / "daily.csv")] == list(range(1, 41))
    with closing(sqlite3.connect(folder / "graveyard.db")) as database:
        graves = database.execute("SELECT councillor_name FROM graveyard").fetchall()
    assert len(graves) == totals["fired"] + totals["quit"]
    assert ("Bob",) in graves
    written = json.loads((folder / "summary.json").read_text())
    assert written.items() >= (summary | {"complete": True}).items()


def test_the_log_names_who_threw_the_switch_halted_or_resumed(folder):
    log = lines(folder / "task_log.jsonl")
    assert [(e["tick"], e["event_type"], e["by"]) for e in log if "by" in e] == [
        (0, "lockdown_engaged", "ines"),
        (120_000, "lockdown_lifted", "omar"),
        (120_000, "task_halted", "omar"),
        (720_000, "task_resumed", "ines"),
    ]


def test_its_scenario_repeats_the_run(run, folder):
    again = Simulation.new(folder / "scenario.toml")
    again.advance(ticks=run.tick)
    assert again.digest() == run.digest()


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith((".csv", ".jsonl"))])
def test_pandas_and_duckdb_open_it(folder, name):
    path = folder / name
    frame = pd.read_csv(path) if name.endswith("csv") else pd.read_json(path, lines=True)
    result = duckdb.sql(f"SELECT * FROM '{path}'")
    assert (
        len(frame) == len(result.fetchall()) == len(path.read_text().splitlines()) - ("csv" in name)
    )
    assert list(frame.columns) == result.columns
    if name.endswith("csv"):
        words = set(frame.columns) - set(frame.select_dtypes("number").columns)
        assert words <= {"id", "name", "specialization", "status"}


def test_duckdb_opens_a_long_log_whose_last_lines_have_new_keys(folder, tmp_path):
    real = lines(folder / "task_log.jsonl")
    assert {key for line in real for key in line} <= set(LOG_KEYS)
    files = RecordFiles(tmp_path)
    for line in [{"event_type": "plain"}] * 25_000 + real:
        files.write(SupervisionEvent("supervision:1", 0, "", line=line), "ines")
    files.close()
    rows = duckdb.sql(f"SELECT * FROM '{tmp_path / 'task_log.jsonl'}'").fetchall()
    assert len(rows) == 25_000 + len(real)


def test_writing_keeps_nothing_in_memory(run, tmp_path):
    files, records = RecordFiles(tmp_path), [*run.history.records(), run.history.days[0]]
    tracemalloc.start()
    for record in records * 60:
        files.write(record)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    files.close()
    assert held < (tmp_path / "reports.jsonl").stat().st_size / 3


def test_it_goes_in_steps_and_leaves_the_run_alone(run, folder, tmp_path):
    before, job, seen = run.digest(), Export(run.capture(), tmp_path), [0.0]
    while not job.catch_up(0):
        seen.append(job.progress)
    job.finish()
    job.cancel()
    assert len(seen) > 40
    assert seen == sorted(set(seen))
    assert job.progress == 1
    assert run.digest() == before
    assert contents(tmp_path) == contents(folder)


def test_a_rewound_run_is_followed_through_its_known_future(run, folder, tmp_path):
    past = rewound(run, 3 * TICKS_PER_DAY)
    job = Export(past.capture(), tmp_path)
    assert job.catch_up(60)
    with job.following(past):
        past.advance(1)
    assert past.frontier == run.frontier
    with job.following(past):
        past.advance(ticks=run.tick - past.tick)
    job.finish()
    assert contents(tmp_path) == contents(folder)


def test_other_results_need_leave_and_come_back_on_cancel(run, tmp_path):
    (tmp_path / "daily.csv").write_text("day,tick,earlier")
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(TakenError, match=r"daily\.csv"):
        Export(run.capture(), tmp_path)
    job = Export(run.capture(), tmp_path, overwrite=True)
    job.catch_up(0)
    job.cancel()
    assert contents(tmp_path) == before
    export(Simulation.new(population=24).capture(), tmp_path, overwrite=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([*FILES, "notes.txt"])
    assert (tmp_path / "daily.csv").read_text().startswith("day,tick,")


def test_cancel_removes_a_folder_that_it_made(run, tmp_path):
    Export(run.capture(), tmp_path / "new").cancel()
    assert list(tmp_path.iterdir()) == []


def test_a_monitors_audit_log_is_never_replaced(run, tmp_path):
    live = RunFolder(tmp_path, run, pytest.fail)
    live.close()
    with pytest.raises(InputError, match="audit log"):
        Export(run.capture(), live.path, overwrite=True)


def test_a_folder_in_a_files_place_is_never_removed(run, tmp_path):
    (tmp_path / "daily.csv").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        Export(run.capture(), tmp_path, overwrite=True)


def test_a_run_that_cannot_be_replayed_gives_what_it_kept(run, tmp_path):
    job = export(attrs.evolve(run.capture(), journal=()), tmp_path)
    assert "not arrive" in job.warning
    kept = [report.id for report in run.history.reports]
    assert sorted(report["log_id"] for report in lines(tmp_path / "reports.jsonl")) == sorted(kept)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["complete"], summary["digest"]) == (False, run.digest())


def test_a_failing_disk_ends_the_replay_with_one_error(run, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    job = Export(run.capture(), tmp_path)
    monkeypatch.setattr(RecordFiles, "_line", full)
    while not job.catch_up(0):
        pass
    assert job.progress < 1
    with pytest.raises(StorageError, match="no space left"):
        job.finish()
    assert not (tmp_path / "summary.json").exists()


@pytest.mark.parametrize("model", [1, 2])
def test_each_councillor_has_a_row_for_each_day_that_they_sat(tmp_path, model):
    run = Simulation.new(seed=7, population=24, model=model)
    expected = []
    for day in range(1, 5):
        run.advance(1)
        expected += [
            (day, each["name"], round(each["vote_weight"], 4))
            for each in run.summary()["councillors"]
        ]
        if day == 2:
            run.apply("fire", councillor="Bob")
    export = Export(run.capture(), tmp_path / "out")
    assert export.catch_up(60)
    export.finish()
    rows = table(tmp_path / "out/councillors.csv")
    assert [(int(r["day"]), r["name"], float(r["vote_weight"])) for r in rows] == expected
    assert [row["day"] for row in rows if row["name"] == "Bob"] == ["1", "2"]
    assert (bool(rows[-6]["right_lately"]), export.warning) == (model == 2, "")


def test_the_old_export_is_in_the_trash_from_the_moment_that_it_is_overwritten(tmp_path):
    folder, saves = tmp_path / "out", tmp_path / "saves"
    export(Simulation.new(seed=1, population=24).capture(), folder)
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    unfinished = Export(Simulation.new(seed=2, population=24).capture(), folder, True, saves)
    (item,) = trash.items(saves)
    assert {name: (item.content / name).read_bytes() for name in item.files} == before
    unfinished.cancel()
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before
    assert not trash.items(saves)
