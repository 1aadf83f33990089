"""A sweep or a score goes on from its own folder, whatever has become of what it began from."""

import json
import shutil

import pytest

from dosadi_tui.cli import sweep_runner
from sim.lab.ledger import LEDGER
from sim.lab.manifest import MANIFEST
from sim.storage import opening
from tests.lab.support import SMALL, InlinePool, dosadi, lines

SWEEP = "sweep", "drought", "--vary", "preset=none,stable"
SCORE = "score", "--scenario", "drought"
BRIEF = "--seeds", 1, "--days", 3


@pytest.fixture
def built_in(tmp_path, monkeypatch):
    monkeypatch.setattr(sweep_runner, "LocalPool", InlinePool)
    monkeypatch.setattr(opening, "SCENARIOS", shutil.copytree(opening.SCENARIOS, tmp_path / "own"))
    return opening.SCENARIOS / "drought.toml"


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
