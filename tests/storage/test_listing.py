"""Which save is the newest, what a listing says of it, and files that are too large to be one."""

import os
import shutil
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import attrs
import pytest

from dosadi_tui.cli import monitor
from sim import InputError, Simulation
from sim.live.live_run import LiveRun
from sim.storage import limits
from sim.storage.folders import newest_first, save_paths
from sim.storage.savefile import write_save
from tests.lab.support import dosadi
from tests.runs import calm

NOON = datetime(2020, 1, 1, 12, tzinfo=UTC)
RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def save_at(tmp_path):
    capture = calm(24).capture()

    def save(name, seconds):
        at = NOON + timedelta(seconds=seconds)
        write_save(tmp_path / f"{name}.toml", attrs.evolve(capture, saved_at=at))

    return save


def names_in(folder):
    return [info.name for info in newest_first(folder)]


def test_the_order_is_that_of_saving_whatever_the_file_times(save_at, tmp_path):
    for name, seconds in (("b", 0.002), ("c", 0.001), ("day-10", 0), ("day-9", 0), ("._b", 9)):
        save_at(name, seconds)
    (tmp_path / "b.toml").write_text((tmp_path / "b.toml").read_text(), "utf-16")
    os.utime(tmp_path / "b.toml", (0, 0))
    assert names_in(tmp_path) == ["b", "c", "day-10", "day-9"]
    assert list(save_paths(tmp_path)) == ["b", "c", "day-9", "day-10"]


def test_a_clock_that_steps_back_makes_no_earlier_state_the_newest(save_at, tmp_path):
    save_at("runs/r/autosave-9", 60)
    save_at("runs/r/autosave-10", 0)
    assert names_in(tmp_path)[0] == "runs/r/autosave-10"
    save_at("z", 1e10)
    Simulation.load(tmp_path / "z.toml").save(tmp_path / "a.toml")
    assert names_in(tmp_path)[:2] == ["a", "z"]


def test_resume_finds_a_run_in_the_saves_of_another_folder(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(monitor, "show", lambda opening, _: opened.append(opening.start))
    monkeypatch.delenv("DOSADI_SAVES")
    (tmp_path / "a/saves").mkdir(parents=True)
    calm(24, seed=2).save(tmp_path / "b/saves/older.toml")
    monkeypatch.chdir(tmp_path / "a")
    LiveRun(calm(24, seed=1), Path("saves")).close()
    for elsewhere in (tmp_path, tmp_path / "b"):
        monkeypatch.chdir(elsewhere)
        assert dosadi("resume").code == 0
        assert (Simulation.load(opened[-1].source).seed, opened[-1].saves.parent.name) == (1, "a")
    dosadi("resume", "--saves", "saves")
    assert Simulation.load(opened[-1].source).seed == 2


def test_an_exact_name_wins(tmp_path):
    for seed, name in enumerate(["dry", "Dry", "-dry"]):
        calm(24, seed).save(tmp_path / f"{name}.toml")
    if len(names_in(tmp_path)) < 3:
        pytest.skip("This file system ignores letter case.")
    for seed, name in enumerate(["dry", "Dry", "-dry"]):
        result = dosadi("run", "--saves", tmp_path, "--days", 0, "--json", "--", name)
        assert result.json["seed"] == seed


def test_a_preview_and_a_note_that_disturbs_nothing(tmp_path):
    run = calm(24)
    run.apply("lockdown")
    run.advance(3)
    run.save(tmp_path / "new.toml")
    shutil.copy(RELEASED / "0.1.0/saves/drought.toml", tmp_path / "old.toml")
    before = {info.name: info.heading for info in newest_first(tmp_path)}
    lowest = min(department.level for department in run.world.colony.state.departments)
    assert (len(before["new"].trend), before["new"].health) == (3, round(100 * lowest))
    assert (before["old"].trend, before["old"].health) == ((), None)
    for note in ('a "first" \\1 水', "[session]", ""):
        for name in before:
            assert dosadi("saves", "note", name, note, "--saves", tmp_path).code == 0
            assert Simulation.load(tmp_path / f"{name}.toml").digest() == before[name].digest
        after = {info.name: info.heading for info in newest_first(tmp_path)}
        assert after == {name: attrs.evolve(each, note=note) for name, each in before.items()}


@pytest.mark.parametrize(
    ("head", "filler"),
    [
        ("format = 1\n", "[[a]]\n"),
        ("format = 1\n[session]\n[snapshot]\n", "[[journal]]\n"),
        ('# by = "ada"\n', '[[timeline]]\nday = 1\ndo = "lockdown"\n'),
        ("format = 1\nseed = [", "1,"),
        ('name = "', "a"),
    ],
)
def test_a_file_past_the_limit_is_not_parsed(tmp_path, monkeypatch, head, filler):
    (tmp_path / "big.toml").write_text(head + filler * (4_000_000 // len(filler)))
    monkeypatch.setattr(tomllib, "loads", lambda _: pytest.fail("It was parsed."))
    for read in (Simulation.load, Simulation.new):
        with pytest.raises(InputError, match=r"big\.toml is over the limit of 3,000,000 bytes"):
            read(tmp_path / "big.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_snapshot_and_a_journal_do_not_count_towards_it(tmp_path, encoding):
    entry = f'[[journal]]\nday = 1\ndo = "lockdown"\nreason = "{"x" * 400}"\nby = "ada"\n\n'
    text = f"format = 1\n{entry * 9000}[snapshot]\nschema = 2\ndata = '{'Ab+/' * 1_000_000}'\n"
    (tmp_path / "big.toml").write_text(text, encoding)
    assert limits.read_run_file(tmp_path / "big.toml") == text
