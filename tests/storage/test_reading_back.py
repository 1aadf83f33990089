"""What Dosadi writes, it reads back, under whatever name it was given."""

import stat

import attrs
import pytest

from sim import Simulation
from sim.commands import Entry, Praise
from sim.core.errors import StorageError
from sim.council import Graveyard
from sim.lab.export import Export, repeatable, scenario_text
from sim.settings import load_settings
from sim.storage import packing, savefile
from sim.supervision import TaskSupervisor


@pytest.fixture
def run():
    return Simulation.new(seed=1, population=24)


@pytest.mark.parametrize("name", ["y.json", "y.YAML", "y"])
def test_a_save_opens_whatever_its_suffix(run, tmp_path, name):
    run.save(tmp_path / name)
    assert Simulation.new(tmp_path / name).digest() == run.digest()


def test_a_tilde_means_home_to_every_function_that_takes_a_path(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.toml").write_text("colony.population = 30")
    run.save("~/s.toml")
    Graveyard("~/g.db").initialize()
    TaskSupervisor("~/fleet").monitor_loop("t", 0)
    assert Simulation.load("~/s.toml").digest() == Simulation.new("~/s.toml").digest()
    assert Simulation.new(config="~/c.toml").settings == load_settings("~/c.toml")
    assert {path.name for path in tmp_path.iterdir()} == {"c.toml", "s.toml", "g.db", "fleet"}


def test_a_snapshot_past_the_fixed_limit_loads_if_it_inflates_as_real_ones_do(
    run, tmp_path, monkeypatch
):
    monkeypatch.setattr(packing, "MAX_UNPACKED_BYTES", 1000)
    run.save(tmp_path / "s.toml")
    assert Simulation.load(tmp_path / "s.toml").digest() == run.digest()


@pytest.mark.parametrize(
    ("module", "limits"),
    [(packing, ["MAX_UNPACKED_BYTES", "MAX_INFLATION"]), (savefile, ["MAX_SAVE_BYTES"])],
)
def test_a_save_that_could_not_be_loaded_replaces_none(run, tmp_path, monkeypatch, module, limits):
    run.save(tmp_path / "s.toml")
    earlier = (tmp_path / "s.toml").read_text()
    for limit in limits:
        monkeypatch.setattr(module, limit, 1)
    with pytest.raises(StorageError, match="too large for a save"):
        run.save(tmp_path / "s.toml")
    assert (tmp_path / "s.toml").read_text() == earlier


def test_an_exported_journal_may_pass_every_limit_of_a_scenario(run, tmp_path):
    praise = Entry(1, Praise("Ada", "x" * 100), "ada", "2030-01-01T00:00:00.000Z")
    text = scenario_text(repeatable(attrs.evolve(run.capture(), journal=(praise,) * 7500)))
    assert len(text) > 1_000_000
    (tmp_path / "scenario.toml").write_text(text)
    assert len(Simulation.new(tmp_path / "scenario.toml").scenario.timeline) == 7500


def test_an_export_that_replaces_another_keeps_its_modes(run, tmp_path):
    (tmp_path / "daily.csv").touch(0o600)
    export = Export(run.capture(), tmp_path, overwrite=True)
    assert export.catch_up(1)
    export.finish()
    assert stat.S_IMODE((tmp_path / "daily.csv").stat().st_mode) == 0o600
