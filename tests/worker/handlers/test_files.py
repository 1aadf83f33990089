import json
import os
from pathlib import Path

import pytest

from dosadi_tui.protocol.files import BeginExport, CancelExport, ContinueExport, WriteSettings
from dosadi_tui.protocol.lifecycle import Hello, version
from dosadi_tui.protocol.saves import Restart
from dosadi_tui.worker.client import Client
from sim.commands import Preset, Set
from sim.core.errors import InputError
from sim.simulation import Simulation
from sim.storage import trash
from tests.worker.support import ask, journal, told, under_both_models

pytestmark = under_both_models


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("name", ["tuned.toml", "new/tuned.YAML", "tuned.json", "[b 水"])
def test_written_settings_load_back_the_same(open_client, name):
    client = open_client("two-councils")
    client.apply(Preset("specialist"))
    client.apply(Set("monitoring.alerts", [{"name": "乾 [b", "condition": "water < 0.5"}]))
    assert ask(client, WriteSettings(name, False))
    assert Simulation.new(config=name).settings == client.sim.settings


@pytest.mark.parametrize("name", ["a.toml", "a.yaml", "a.json"])
def test_only_its_own_settings_are_overwritten_and_only_when_asked(client, name):
    Path(name).write_text(mine := '{"model": 2}')
    with pytest.raises(InputError, match="Dosadi did not write it"):
        ask(client, WriteSettings(name, True))
    assert Path(name).read_text() == mine
    Path(name).unlink()
    assert ask(client, WriteSettings(name, False))
    Path(name).write_text(edited := Path(name).read_text().replace("24", "25"))
    assert not ask(client, WriteSettings(name, False))
    assert ask(client, WriteSettings(name, True))
    assert Simulation.new(config=name).settings == client.sim.settings
    assert trash.find(client.run.saves, name).content.read_text() == edited


@pytest.mark.parametrize(
    ("typed", "why"),
    [("", "Name a file"), (".", "a folder"), ("pipe", "not a regular"), ("x" * 999, "too long")],
    ids=["empty", "folder", "pipe", "long"],
)
def test_what_is_no_file_is_never_replaced(client, typed, why):
    os.mkfifo("pipe")
    with pytest.raises(InputError, match=why):
        ask(client, WriteSettings(typed, True))
    assert [path.is_fifo() for path in Path().iterdir()] == [True]


def test_a_restart_keeps_seed_and_settings_and_drops_the_commands(open_client, model):
    client = open_client(days=3)
    client.apply(Set("happiness.events.praise", 12))
    ask(client, Restart())
    praise = {"happiness.events.praise": 12}
    same = Simulation.new(seed=7, population=24, settings=praise, model=model)
    assert (client.sim.digest(), client.sim.settings, journal(client)) == (
        same.digest(),
        same.settings,
        [],
    )


def test_an_export_holds_the_run_as_it_was_when_asked(open_client):
    client = open_client(days=4)
    digest = client.sim.digest()
    assert ask(client, BeginExport("out", False))
    client.sim.advance(1)
    while ask(client, ContinueExport()) is not None:
        pass
    assert json.loads(Path("out/summary.json").read_text())["digest"] == digest
    assert "Exported the run to" in told(client)

    before = files("out")
    assert not ask(client, BeginExport("out", False))
    assert ask(client, BeginExport("out", True))
    assert ask(client, CancelExport())
    assert files("out") == before


def test_an_attached_screen_writes_in_its_own_folder(client, tmp_path):
    theirs = tmp_path / "theirs"
    attached = Client(client.session, Hello(version(), "ilse", cwd=str(theirs)))
    assert ask(attached, WriteSettings("tuned.toml"))
    assert ask(attached, BeginExport("out"))
    while ask(attached, ContinueExport()) is not None:
        pass
    assert (theirs / "tuned.toml").is_file()
    assert (theirs / "out" / "summary.json").is_file()
    assert not list(Path().iterdir())
