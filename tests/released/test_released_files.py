"""What users stored with a released version opens, whole, in every later one.

Each folder beside this file was written by the version that names it, and is never rewritten.
`facts.json` holds what that version went on to compute.
"""

import base64
import csv
import json
import shutil
import tomllib
import zlib
from pathlib import Path

import attrs
import pytest

from sim import MindError, Simulation
from sim.live import replay
from sim.storage import savefile
from sim.supervision import TaskSupervisor
from tests.runs import dosadi

HERE = Path(__file__).parent
FIRST = HERE / "0.1.0"
FACTS = json.loads((FIRST / "facts.json").read_text("utf-8"))
SAVE_FACTS = {
    (path.parent.name, name): facts
    for path in sorted(HERE.glob("*/facts.json"))
    for name, facts in json.loads(path.read_text("utf-8"))["saves"].items()
}
SAVES = [*sorted(HERE.glob("*/saves/*.toml")), HERE.parents[1] / "saves/example.toml"]


def snapshot_of(path):
    packed = tomllib.loads(path.read_text("utf-8"))["snapshot"]["data"]
    return [json.loads(line) for line in zlib.decompress(base64.b64decode(packed)).splitlines()]


def assert_holds(new, old, path="."):
    """Later versions may add keys, but keep each old one with its value."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value, f"{path}/{key}")
    elif isinstance(old, list):
        for index, (ours, theirs) in enumerate(zip(new, old, strict=True)):
            assert_holds(ours, theirs, f"{path}/{index}")
    else:
        assert new == old, path


def test_there_is_a_save_of_each_format():
    formats = {tomllib.loads(path.read_text("utf-8"))["format"] for path in SAVES}
    assert formats == set(range(1, savefile.FORMAT_VERSION + 1))


@pytest.mark.parametrize("path", SAVES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_a_save_opens_whole_and_verifies(path, tmp_path):
    sim = Simulation.load(path)
    sim.save(tmp_path / "again.toml")
    assert_holds(snapshot_of(tmp_path / "again.toml"), snapshot_of(path))
    assert sim.digest() == tomllib.loads(path.read_text("utf-8"))["session"]["digest"]
    assert replay.verify(savefile.read_save(path)).matches


@pytest.mark.parametrize(("version", "name"), SAVE_FACTS)
def test_a_save_rewinds_and_runs_on_to_the_same_digests(version, name):
    facts, sim = SAVE_FACTS[version, name], Simulation.load(HERE / version / f"saves/{name}.toml")
    assert replay.rewound(sim, facts["past_tick"]).digest() == facts["past_digest"]
    if sim.answers.recorded:  # past its record, it needs the code that the file only names
        with pytest.raises(MindError, match="--seat Ada=examples/sceptic"):
            sim.advance(1)
    else:
        sim.advance(20)
        assert sim.digest() == facts["digest_20_days_on"]


@pytest.mark.parametrize("name", FACTS["scenarios"])
def test_a_scenario_of_the_first_release_gives_its_results(name):
    released = FACTS["scenarios"][name]
    scenario = Simulation.load(FIRST / f"saves/{name}.toml").scenario
    colony = attrs.evolve(scenario.settings.colony, population=60)
    settings = attrs.evolve(scenario.settings, colony=colony)
    sim = Simulation(attrs.evolve(scenario, seed=released["seed"], settings=settings))
    sim.advance(40)
    assert_holds(sim.summary(), released)


def test_a_save_that_never_measured_unmet_work_sums_it_up_from_tick_0(tmp_path):
    sim = Simulation.load(FIRST / "saves/drought.toml")
    sim.advance(1)
    sim.save(tmp_path / "later.toml")
    whole = replay.rewound(sim, sim.tick).summary()["unmet_percent"]
    assert Simulation.load(tmp_path / "later.toml").summary()["unmet_percent"] == whole > 0


@pytest.mark.parametrize("path", SAVES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_the_causes_of_a_saves_unmet_work_are_right_or_absent(path):
    sim = Simulation.load(path)
    if causes := sim.summary().get("unmet_by_cause"):
        again = Simulation(sim.scenario)
        again.follow(sim.journal[: sim.applied], 0, sim.answers.recorded)
        again.advance(ticks=sim.tick)
        assert causes == again.summary()["unmet_by_cause"]
    else:
        assert sim.world.colony.state.meter.booked_from == sim.tick


def test_an_export_repeats():
    released = json.loads((FIRST / "export/summary.json").read_text("utf-8"))
    sim = Simulation.new(FIRST / "export/scenario.toml")
    sim.advance(ticks=released["tick"])
    for key in ("digest", "totals", "events", "staffing", "councillors"):
        assert_holds(sim.summary()[key], released[key])


@pytest.mark.parametrize(
    ("name", "source", "flags"),
    [
        ("sweep", "drought", "--vary preset=none,stable --seeds 3 --days 8 --population 48"),
        (
            "sweep-of-a-save",
            FIRST / "saves/drought.toml",
            "--vary staffing.calm_days=5,2 --seeds 2 --days 4",
        ),
    ],
    ids=["scenario", "save"],
)
def test_a_half_done_sweep_resumes_by_its_old_command(name, source, flags, tmp_path):
    folder = shutil.copytree(FIRST / name, tmp_path / name)
    result = dosadi("sweep", source, *flags.split(), "--jobs", 1, "--out", folder)
    assert result.returncode == 0, result.stderr
    ours, theirs = (
        list(csv.DictReader(path.read_text("utf-8").splitlines()))
        for path in (folder / "runs.csv", FIRST / f"{name}-finished.csv")
    )
    assert_holds(ours, theirs)
    assert all(float(row["unmet_percent"]) > 0 for row in ours)


def test_a_supervised_folder_keeps_its_lockdown_halts_caps_and_log(tmp_path):
    folder = shutil.copytree(FIRST / "supervisor", tmp_path / "agents")
    lines = (folder / "task_log.jsonl").read_text("utf-8").splitlines()
    supervisor = TaskSupervisor(folder)
    assert supervisor.get_supervision_status()["event_counts"]["total"] == len(lines)
    assert supervisor.monitor_loop("new", 1)["reason"] == "lockdown_mode_active"
    assert dosadi("lockdown", "off", folder).returncode == 0
    assert supervisor.monitor_loop("find-answer", 1)["reason"] == "task_halted"
    assert supervisor.monitor_reflection("bob", 1)["reason"] == "task_halted"
    assert supervisor.monitor_reflection("carl", 1)["reason"] == "within_limits"
    assert supervisor.monitor_loop("new", 3)["reason"] == "loop_exceeded"
