"""A sweep or a score goes on from its own folder, whatever has become of what it began from."""

import json
import shutil

import pytest

from dosadi_tui.cli import sweep_runner
from sim.lab.ledger import LEDGER
from sim.lab.manifest import MANIFEST
from sim.storage import opening, trash
from tests.lab.support import SMALL, InlinePool, dosadi, lines

SWEEP = "sweep", "drought", "--vary", "preset=none,stable"
SCORE = "score", "--scenario", "drought"
BRIEF = "--model", 2, "--seeds", 1, "--days", 3
DROUGHT_OF_0_2 = """
seed = 3
shocks.enabled = false
timeline = [
    { day = 2, do = "shock", work_type = "water_handling", load = 1.9, days = 30 },
    { day = 10, do = "shock", work_type = "food_processing", load = 1.3, days = 12 },
]
"""


@pytest.fixture
def built_in(tmp_path, monkeypatch):
    monkeypatch.setattr(sweep_runner, "LocalPool", InlinePool)
    monkeypatch.setattr(opening, "SCENARIOS", shutil.copytree(opening.SCENARIOS, tmp_path / "own"))
    (path := opening.SCENARIOS / "drought.toml").write_text(DROUGHT_OF_0_2)
    return path


def halve(folder, *, as_released):
    """Leave only its first row done. Returns all the rows that it had."""
    rows = lines(folder / LEDGER)
    (folder / LEDGER).write_text(json.dumps(rows[0]) + "\n")
    manifest = json.loads((folder / MANIFEST).read_text())
    if as_released:
        del manifest["given"]
    (folder / MANIFEST).write_text(json.dumps(manifest))
    return rows


@pytest.mark.parametrize(
    ("command", "as_released", "change"),
    [(SWEEP, False, "edit"), (SWEEP, True, "removal"), (SCORE, True, "edit")],
)
def test_a_changed_built_in_scenario_does_not_count(command, as_released, change, built_in):
    out = built_in.parents[1] / "out"
    assert dosadi(*command, *BRIEF, *SMALL, "--out", out).code == 0
    rows = halve(out, as_released=as_released)
    built_in.write_text("model = 1\ncolony.reserve = 0.2")
    if change == "removal":
        built_in.unlink()
    assert "Resuming" in dosadi(*command, *BRIEF, *SMALL, "--out", out).err
    assert lines(out / LEDGER) == rows


@pytest.mark.parametrize("as_released", [False, True])
@pytest.mark.parametrize(
    "other",
    [SWEEP, (*SWEEP, "--population", 30), ("sweep", "founding", *SWEEP[2:], *SMALL)],
    ids=["flag left out", "other value", "other source"],
)
def test_another_command_is_still_refused(other, as_released, built_in):
    out = built_in.parents[1] / "out"
    dosadi(*SWEEP, *BRIEF, *SMALL, "--out", out)
    halve(out, as_released=as_released)
    assert "holds a different sweep" in dosadi(*other, *BRIEF, "--out", out).err


@pytest.mark.parametrize(
    "extra",
    ["reports.liars = 0.2", "shocks.enabled = true", 'timeline = [{day = 1, do = "hire"}]'],
)
def test_an_old_folder_is_refused_without_a_flag_of_a_kind_that_scenarios_set(extra, built_in):
    out, config = built_in.parents[1] / "out", built_in.parents[1] / "extra.toml"
    config.write_text(extra)
    command = "sweep", "drought", "--vary", "colony.reserve=0.1,0.2", *BRIEF, *SMALL, "--out", out
    dosadi(*command, "--config", config)
    halve(out, as_released=True)
    assert "holds a different sweep" in dosadi(*command).err
    assert "Resuming" in dosadi(*command, "--config", config).err


def test_a_score_keeps_its_file_in_the_trash_only_if_it_was_edited(built_in):
    out, saves = built_in.parents[1] / "out", built_in.parents[1] / "saves"
    command = *SCORE, *BRIEF, *SMALL, "--out", out, "--saves", saves
    dosadi(*command), dosadi(*command)
    assert not trash.items(saves)
    edited = (out / "scores.json").read_text().replace("oracle", "the best")
    (out / "scores.json").write_text(edited)
    assert "trash" in dosadi(*command).err
    (item,) = trash.items(saves)
    assert (item.content / "scores.json").read_text() == edited
