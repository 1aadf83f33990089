import json
import os
from pathlib import Path

import pytest

from dosadi_tui.operator.requests import runs
from sim.commands import Preset, Set
from sim.core.errors import InputError
from sim.simulation import Simulation
from tests.worker.support import journal, told


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("name", ["tuned.toml", "new/tuned.YAML", "tuned.json", "[b 水"])
def test_written_settings_load_back_the_same(open_desk, name):
    desk = open_desk("two-councils")
    desk.apply(Preset("specialist"))
    desk.apply(Set("monitoring.alerts", [{"name": "乾 [b", "condition": "water < 0.5"}]))
    assert runs.write_settings(desk, name, False)
    assert Simulation.new(config=name).settings == desk.sim.settings


def test_a_file_is_overwritten_only_when_asked(desk):
    Path("mine.toml").write_text("mine")
    assert not runs.write_settings(desk, "mine.toml", False)
    assert Path("mine.toml").read_text() == "mine"
    assert runs.write_settings(desk, "mine.toml", True)
    assert Path("mine.toml").read_text() == "[colony]\npopulation = 24\n"


@pytest.mark.parametrize(
    ("typed", "why"),
    [("", "Name a file"), (".", "a folder"), ("pipe", "not a regular"), ("x" * 999, "too long")],
    ids=["empty", "folder", "pipe", "long"],
)
def test_what_is_no_file_is_never_replaced(desk, typed, why):
    os.mkfifo("pipe")
    with pytest.raises(InputError, match=why):
        runs.write_settings(desk, typed, True)
    assert [path.is_fifo() for path in Path().iterdir()] == [True]


def test_a_restart_keeps_seed_and_settings_and_drops_the_commands(open_desk):
    desk = open_desk(days=3)
    desk.apply(Set("happiness.events.praise", 12))
    runs.restart(desk)
    same = Simulation.new(seed=7, population=24, settings={"happiness.events.praise": 12})
    assert (desk.sim.digest(), desk.sim.settings, journal(desk)) == (
        same.digest(),
        same.settings,
        [],
    )


def test_an_export_holds_the_run_as_it_was_when_asked(open_desk):
    desk = open_desk(days=4)
    digest = desk.sim.digest()
    assert runs.begin_export(desk, "out", False)
    desk.sim.advance(1)
    while runs.continue_export(desk) is not None:
        pass
    assert json.loads(Path("out/summary.json").read_text())["digest"] == digest
    assert "Exported the run to" in told(desk)

    before = files("out")
    assert not runs.begin_export(desk, "out", False)
    assert runs.begin_export(desk, "out", True)
    assert runs.end_export(desk)
    assert files("out") == before
