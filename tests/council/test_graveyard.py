import contextlib
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest
from pytest import approx

from sim import Simulation
from sim.core.errors import StorageError
from sim.council import Graveyard, GraveyardRecord

BORN = datetime(2030, 1, 1, tzinfo=UTC)


def grave(name, performance=0.5, days=1):
    history = [{"vote": "vote:1", "won": True}]
    died = BORN + timedelta(days)
    return GraveyardRecord(
        name, name, name, {"performance": performance}, history, 5, 2, 3, BORN, died
    )


def test_records_and_statistics_outlast_the_program(tmp_path):
    path = tmp_path / "data/council/graveyard.db"
    first, second = grave("Ada", 0.2, 1), grave("Bob", 0.6, 4)
    Graveyard(path).add(first, second)
    graveyard = Graveyard(str(path))
    graveyard.initialize()
    assert graveyard.get_records() == [second, first]
    assert [graveyard.get_records(limit=n) for n in (1, 0, -1)] == [[second], [], []]
    assert graveyard.get_statistics() == {
        "total_deaths": 2,
        "avg_final_performance": approx(0.4),
        "avg_lifespan_days": 2.5,
        "total_wins": 4,
        "total_losses": 6,
    }


def test_an_empty_graveyard_has_statistics():
    assert set(Graveyard().get_statistics().values()) == {0}


def test_nobody_is_buried_twice():
    graveyard = Graveyard()
    graveyard.add(grave("Ada"), grave("Ada"))
    assert len(graveyard.get_records()) == 1


@pytest.mark.parametrize(
    "name", ["O'Neil'); DROP TABLE graveyard; --", '"?" :x %s', "007", "1e3", "李 🙂\n", "a\0b", ""]
)
def test_text_stays_text(tmp_path, name):
    path = tmp_path / "odd ? # name.db"
    Graveyard(path).add(grave(name))
    with contextlib.closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT councillor_name, reason FROM graveyard").fetchall()
    assert rows == [(name, name)]


def test_bytes_that_are_no_text_are_replaced():
    graveyard = Graveyard()
    graveyard.add(grave("A\udc80"))
    assert graveyard.get_records()[0].councillor_name == "A?"


def test_another_file_is_refused_and_left_whole(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Not a database. " * 50)
    for wrong in (path, tmp_path, path / "below.db"):
        with pytest.raises(StorageError, match="Cannot use the graveyard"):
            Graveyard(wrong).initialize()
    assert path.read_text() == "Not a database. " * 50


def test_a_damaged_row_is_a_clear_error(tmp_path):
    graveyard = Graveyard(tmp_path / "g.db")
    graveyard.add(grave("Ada"))
    with contextlib.closing(sqlite3.connect(graveyard.path)) as database, database:
        database.execute("UPDATE graveyard SET final_metrics = '{'")
    with pytest.raises(StorageError, match=r"g\.db"):
        graveyard.get_records()


def test_a_grave_is_all_that_stays_in_a_run_and_in_its_save(tmp_path):
    sim = Simulation.new(seed=1, population=24)
    sim.apply("praise", councillor="Bob")
    sim.apply("fire", councillor="Bob", reason="late")
    sim.save(tmp_path / "run.toml")
    loaded = Simulation.load(tmp_path / "run.toml")
    (record,) = [r for r in loaded.history.records() if isinstance(r, GraveyardRecord)]
    assert (record.councillor_name, record.reason) == ("Bob", "Fired: late")
    assert (record.final_metrics["performance"], record.final_metrics["happiness"]) == (0.75, 78)
    assert b"bob_002" not in loaded.capture().world


def names_in(path):
    return [record.councillor_name for record in Graveyard(path).get_records()]


def test_a_half_read_query_holds_up_no_burial(tmp_path):
    graveyard = Graveyard(tmp_path / "g.db")
    graveyard.add(grave("Ada"), grave("Bob"), grave("Cy"))
    with contextlib.closing(sqlite3.connect(graveyard.path)) as reader:
        rows = reader.execute("SELECT councillor_name FROM graveyard")
        assert rows.fetchone() == ("Ada",)
        graveyard.add(grave("Dee"))
        graveyard.archive()
        assert names_in(graveyard.path) == ["Dee", "Cy", "Bob", "Ada"]
        rows.close()
    graveyard.archive()
    with contextlib.closing(sqlite3.connect(graveyard.path)) as reader:
        assert reader.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    assert [path.name for path in tmp_path.iterdir()] == ["g.db"]


def test_a_grave_that_another_writer_locked_out_is_written_with_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.council.graveyard.PATIENCE_SECONDS", 0)
    graveyard = Graveyard(tmp_path / "g.db")
    graveyard.initialize()
    with contextlib.closing(sqlite3.connect(graveyard.path)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            graveyard.add(grave("Ada"))
    graveyard.add(grave("Bob"))
    assert names_in(graveyard.path) == ["Bob", "Ada"]
