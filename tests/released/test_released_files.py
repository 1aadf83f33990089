"""What users stored with a released version opens, whole, in every later one.

Each folder beside this file was written by the version that names it, and is never rewritten.
`facts.json`, and each file named `finished`, hold what that version went on to compute.
"""

import base64
import csv
import json
import os
import shutil
import tomllib
import zlib
from pathlib import Path

import attrs
import pytest

from dosadi_tui.cli import sweep_runner
from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.ui.keymap import rebind
from dosadi_tui.ui.themes import choose_theme
from sim import MindError, Simulation
from sim.lab.trials import run_trial
from sim.live import replay
from sim.storage import savefile
from sim.supervision import TaskSupervisor
from tests.lab.support import InlinePool, dosadi
from tests.minds.support import reply
from tests.openai_server import OpenAIServer

HERE = Path(__file__).parent
FIRST = HERE / "0.1.0"
FACTS = json.loads((FIRST / "facts.json").read_text("utf-8"))
SAVE_FACTS = {
    (path.parent.name, name): facts
    for path in sorted(HERE.glob("*/facts.json"))
    for name, facts in json.loads(path.read_text("utf-8"))["saves"].items()
}
SAVES = [*sorted(HERE.glob("*/saves/*.toml")), HERE.parents[1] / "saves/example.toml"]
LATER = ["0.2.0", "0.3.0"]
SMALL = "--seeds 2 --days 8 --population 24"


@pytest.fixture
def enter(tmp_path, monkeypatch):
    """Makes a copy of a version's files the current folder."""
    return lambda version: monkeypatch.chdir(shutil.copytree(HERE / version, tmp_path / version))


@pytest.fixture
def trials(monkeypatch):
    """The runs that sweeps carry out, which they do in this process."""
    done = []
    pool = InlinePool(work=lambda trial: done.append(trial) or run_trial(trial))
    monkeypatch.setattr(sweep_runner, "LocalPool", lambda jobs: pool)
    return done


def succeed(*args):
    result = dosadi(*args)
    assert result.code == 0, result.err
    return result


def rows_of(path):
    text = Path(path).read_text("utf-8")
    return json.loads(text) if path.endswith(".json") else list(csv.DictReader(text.splitlines()))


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


@pytest.mark.parametrize("version", ["0.1.0", *LATER])
def test_an_export_repeats(version):
    released = json.loads((HERE / version / "export/summary.json").read_text("utf-8"))
    sim = Simulation.new(HERE / version / "export/scenario.toml")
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
def test_a_half_done_sweep_resumes_by_its_old_command(name, source, flags, enter, trials):
    enter("0.1.0")
    succeed("sweep", source, *flags.split(), "--out", name)
    ours = rows_of(f"{name}/runs.csv")
    assert_holds(ours, rows_of(f"{name}-finished.csv"))
    assert all(float(row["unmet_percent"]) > 0 for row in ours)


@pytest.mark.parametrize("version", LATER)
def test_a_sweep_of_own_code_runs_only_its_missing_rows_and_opens_an_old_one(
    version, enter, trials
):
    enter(version)
    succeed(*f"sweep drought --vary policy=council,mine.py:steward {SMALL} --out sweep".split())
    assert len(trials) == 2
    assert_holds(rows_of("sweep/runs.csv"), finished := rows_of("sweep-finished.csv"))
    Path("mine.py").unlink()
    succeed("sweep", "--out", "sweep", "--open", 3)
    assert Simulation.load("sweep/row-3.toml").digest() == finished[2]["digest"]


@pytest.mark.parametrize(
    ("version", "name", "flags", "missing"),
    [
        # 8 of its 10 runs are done, and `formula` joins it on both seeds.
        ("0.2.0", "score", f"mine.py:steward --scenario drought {SMALL}", 2 + 2),
        ("0.3.0", "score", f"mine.py:steward --scenario drought {SMALL}", 12 - 9),
        (
            "0.3.0",
            "score-of-an-overseer",
            "--overseer mine.py:warden --scenario shift --seed 2 --seeds 1 --days 5 "
            "--population 48",
            6 - 3,
        ),
    ],
    ids=["0.2.0", "0.3.0", "0.3.0-overseer"],
)
def test_a_half_done_score_runs_only_what_is_missing(version, name, flags, missing, enter, trials):
    enter(version)
    succeed("score", *flags.split(), "--out", name)
    assert len(trials) == missing
    ours = {row["policy"]: row for row in rows_of(f"{name}/scores.json")}
    for row in rows_of(f"{name}-finished.json"):
        if version == "0.2.0":  # Its intervals were even on both sides.
            del row["low"], row["high"]
        assert_holds(ours[row["policy"]], row)


def test_a_score_that_had_no_folder_named_resumes_though_a_baseline_has_been_added(enter, trials):
    enter("0.2.0")
    unfinished = Path(os.environ["XDG_CACHE_HOME"], "dosadi/unfinished-scores/any")
    shutil.copytree("score", unfinished)
    command = f"score mine.py:steward --scenario drought {SMALL} --json".split()
    scores = {row["policy"]: row["score"] for row in succeed(*command).json}
    assert_holds(scores, {row["policy"]: row["score"] for row in rows_of("score-finished.json")})
    assert len(trials) == 2 + 2
    assert not unfinished.exists()


def test_a_sweep_pays_a_language_model_only_for_the_day_that_is_missing(enter, trials, monkeypatch):
    enter("0.3.0")
    flags = "--vary policy=llm:small --seeds 1 --days 3 --population 24 --out sweep-of-a-model"
    with OpenAIServer(reply("As before.", hands=3)) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        succeed("sweep", "drought", *flags.split())
    assert len(server.requests) == 1
    assert_holds(rows_of("sweep-of-a-model/runs.csv"), rows_of("sweep-of-a-model-finished.csv"))


def test_a_killed_run_is_recovered_from_its_journal_and_its_latch(enter):
    enter("0.3.0")
    (listed,) = succeed("saves", "--json", "--saves", "killed").json
    sim = Simulation.load(listed["path"])
    assert {"tick": sim.tick, "digest": sim.digest()} == rows_of("facts.json")["killed"]
    assert [entry.command.reason for entry in sim.journal] == [
        "drill",
        "again",
        "",
        "it has frozen",
    ]
    assert sim.summary()["lockdown"]


def test_the_trash_gives_back_its_save_and_a_save_keeps_its_note(enter):
    enter("0.3.0")
    succeed("saves", "restore", "first try", "--saves", "killed")
    assert Simulation.load("killed/first try.toml").seed == 1
    notes = {
        row["name"]: row["note"] for row in succeed("saves", "--json", "--saves", "saves").json
    }
    assert notes["lockdown"] == "Before the drought — «dry»"


@pytest.mark.parametrize(("version", "key"), [("0.2.0", "f9"), ("0.3.0", "f2")])
def test_a_config_folder_keeps_its_keys_and_its_theme(version, key, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(HERE / version / "config"))
    keys = {action.name: keys for action, keys in rebind(ACTIONS).items()}
    assert (key in keys["lockdown"], keys["zoom"]) == (True, ())
    theme, problem = choose_theme(None)
    assert (theme.name, theme.colors.text, problem) == ("phosphor", "#b8ffc8", "")


def test_a_supervised_folder_keeps_its_lockdown_halts_caps_and_log(tmp_path):
    folder = shutil.copytree(FIRST / "supervisor", tmp_path / "agents")
    lines = (folder / "task_log.jsonl").read_text("utf-8").splitlines()
    supervisor = TaskSupervisor(folder)
    assert supervisor.get_supervision_status()["event_counts"]["total"] == len(lines)
    assert supervisor.monitor_loop("new", 1)["reason"] == "lockdown_mode_active"
    succeed("lockdown", "off", folder)
    assert supervisor.monitor_loop("find-answer", 1)["reason"] == "task_halted"
    assert supervisor.monitor_reflection("bob", 1)["reason"] == "task_halted"
    assert supervisor.monitor_reflection("carl", 1)["reason"] == "within_limits"
    assert supervisor.monitor_loop("new", 3)["reason"] == "loop_exceeded"


@pytest.mark.parametrize("version", LATER)
def test_a_supervised_folder_keeps_its_reasons_and_what_was_spent(version, enter):
    enter(version)
    assert "by ada: costs are climbing" in succeed("lockdown", "status", "supervisor").out
    logged = Path("supervisor/task_log.jsonl").read_text("utf-8").splitlines()
    assert len(succeed("watch", "supervisor", "--once").out.splitlines()) == len(logged)
    succeed("lockdown", "off", "supervisor")
    supervisor = TaskSupervisor("supervisor")
    assert supervisor.get_supervision_status()["halted"] == {
        "bob": "misbehaving",
        "dear": "budget_exceeded",
        "find-answer": "loop_exceeded",
        "https://example.org/" + "long/" * 12: "too slow",
    }
    result = supervisor.monitor_budget("essay", tokens=200, cost=2.3)  # It had 1,800 and 0.3.
    assert (result["tokens_spent"], result["cost_spent"]) == (2000, 2.6)
    assert result["reason"] == "budget_exceeded"


def test_a_child_still_counts_against_its_parent_and_a_killed_guard_holds_no_call(enter):
    enter("0.3.0")
    assert succeed("approve", "supervisor", "--json").json == []
    succeed("lockdown", "off", "supervisor")
    supervisor = TaskSupervisor("supervisor", max_calls_per_task=9)
    result = supervisor.monitor_budget("tidy", tokens=1)  # The guard had booked two calls of 15.
    assert (result["tokens_spent"], result["calls_spent"]) == (31, 3)
    # `lead` has spent 3,000 of the 5,000 tokens that only its own process was told of.
    assert supervisor.monitor_budget("scout", tokens=2000)["reason"] == "within_limits"
    assert supervisor.monitor_budget("scout", tokens=1)["reason"] == "budget_exceeded"
    assert supervisor.get_supervision_status()["halted"]["lead"] == "budget_exceeded"
