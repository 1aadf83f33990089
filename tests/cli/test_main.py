import json
import os
import re
import sys
import tomllib
from pathlib import Path

import psutil
import pytest

from dosadi_tui.cli import monitor
from dosadi_tui.cli.main import COMMANDS, main
from dosadi_tui.monitor.launch import own_command
from sim import Simulation
from sim.live import replay
from tests.runs import DAY, calm, dosadi


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DOSADI_SAVES", str(tmp_path / "kept"))

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return stop.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def saved(tmp_path):
    sim = calm(24)
    sim.advance(3)
    sim.save(tmp_path / "kept" / "third.toml")
    return sim


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_has_no_python_in_it(run, command):
    code, out, _ = run(command, "--help")
    assert (code, re.findall(r"<[^>]*>|\[\[|\{\w+\}", out)) == (0, [])
    usages = {"attach": "[RUN]", "compare": "A B", "guard": "-- COMMAND..."}
    assert out.startswith(f"Usage: dosadi {command} [OPTIONS] {usages.get(command, '')}".strip())


def test_help_lists_commands_scenarios_and_flags(run):
    code, out, _ = run("--help")
    words = (
        "run config resume saves verify compare sweep watch lockdown founding drought runaway arena"
    )
    flags = (
        "two-councils cover-up --seed --population --set --saves --speed --paused --theme --break"
    )
    assert code == 0
    assert set(f"{words} {flags}".split()) <= set(out.split())
    assert "...\n" not in out.partition("Commands:")[2]


@pytest.mark.parametrize("flags", [["--sede", "7"], ["--speed", "quick"]])
def test_a_refused_flag_leaves_no_worker_behind(run, monkeypatch, flags):
    monkeypatch.setattr("dosadi_tui.cli.main.has_terminal", lambda: True)
    before = set(psutil.Process().children())
    assert run(*flags)[0] == 2
    assert set(psutil.Process().children()) <= before


def test_version(run):
    assert run("--version") == (0, "dosadi 0.3.0\n", "")


def test_without_a_terminal_the_monitor_points_to_run():
    result = dosadi()
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs a terminal" in result.stderr
    assert "dosadi run" in result.stderr


def test_commands_that_do_not_draw_never_import_textual():
    result = dosadi("run", "--days", 0, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert ("sim.world" in imported, "textual" in imported) == (True, False)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["confg"], "Did you mean 'config'"),
        (["drougt"], "Did you mean 'drought'"),
        (["--seed", "1", "run"], "command comes before its options"),
        (["config", "."], "dosadi: . is a folder. Name a file inside it.\n"),
        (["config", "x" * 5000], "no file, scenario or save"),
        (["config", "--set", "colony.populaton=30"], "Did you mean 'colony.population'"),
        (["config", "--set", "colony.population"], "KEY=VALUE"),
        (
            ["config", "--set", "happiness.decay.rate=nan"],
            "happiness.decay.rate must be from 0 to 1",
        ),
        (["config", "--population", "23"], "colony.population must be from 24 to 100,000"),
        (["config", "--seed", "-1"], "seed must be from 0"),
        (["config", "--preset", "stabel"], "Did you mean 'stable'"),
        (["config", "--config", "none.yaml"], "none.yaml does not exist"),
        (["config", "third", "--population", "30"], "colony.population cannot change"),
        (["config", "third", "--seed", "9"], "seed cannot change"),
        (["--speed", "fast"], "--speed must be max"),
        (["--speed", "nan"], "--speed must be max"),
        (["--theme", "drak"], "dark"),
        (["--break", "happines < 3"], "Valid names"),
        (["verify", "drought"], "a scenario, not a save"),
        (["resume", "--saves", "nowhere"], "nowhere to resume"),
        (["resume", "third"], "by its name alone: dosadi third"),
        (["load", "my save"], "by its name alone: dosadi 'my save'"),
        (["help"], "dosadi --help"),
    ],
)
def test_bad_input_gives_one_message_and_exit_2(run, saved, args, message):
    code, out, err = run(*args)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_name_that_is_both_a_scenario_and_a_save_is_ambiguous(run, saved, tmp_path):
    saved.save(tmp_path / "kept" / "drought.toml")
    code, _, err = run("config", "drought")
    assert (code, "ambiguous" in err) == (2, True)


def test_later_layers_win(run, tmp_path):
    (tmp_path / "s.toml").write_text(
        "[happiness.events]\npraise = 1\nbonus_received = 1\nvote_won = 1\npromotion = 1"
    )
    (tmp_path / "c.yaml").write_text("happiness: {events: {bonus_received: 3, vote_won: 3}}")
    _, out, _ = run(
        "config",
        "--set",
        "happiness.events.vote_won=4",
        "--config",
        "c.yaml",
        "--preset",
        "stable",
        "s.toml",
    )
    events = tomllib.loads(out)["happiness"]["events"]
    assert [events[key] for key in ("promotion", "praise", "bonus_received", "vote_won")] == [
        1,
        12,
        3,
        4,
    ]


def test_flags_on_a_save_become_journalled_commands(run, saved):
    assert run("run", "third", "--days", 1, "--preset", "stable", "--save", "next.toml")[0] == 0
    loaded = Simulation.load("next.toml")
    assert [(entry.tick, entry.by) for entry in loaded.journal] == [(3 * DAY, "command line")]
    assert (
        loaded.scenario.settings.happiness.events.praise,
        loaded.settings.happiness.events.praise,
    ) == (8, 12)
    assert run("verify", "next.toml")[0] == 0


def test_verify_exits_1_when_the_replay_differs(run, saved):
    saved.world.council.find("Ada").happiness = 1.0
    saved.save("tampered.toml")
    code, out, err = run("verify", "tampered.toml")
    assert (code, out, "does not match its replay" in err) == (1, "", True)


def test_saves_lists_and_marks_the_damaged(run, saved, tmp_path):
    (tmp_path / "kept" / "\x1b[b.toml").write_text("format = 1\n[session")
    code, out, _ = run("saves")
    rows = {line.split()[0]: line.split()[1:] for line in out.splitlines()}
    assert (code, rows["Name"]) == (0, ["Day", "Seed", "Population", "Age"])
    assert (rows["third"][:3], rows["�[b"][-1]) == (["3", "1", "24"], "damaged")
    assert {each["name"] for each in json.loads(run("saves", "--json")[1])} == {"third", "\x1b[b"}


def test_resume_takes_the_newest_whole_save(run, saved, tmp_path, monkeypatch):
    saved.save(tmp_path / "kept" / "runs" / "r" / "autosave-1.toml")
    (tmp_path / "kept" / "broken.toml").write_text("format = 1")
    os.utime(tmp_path / "kept" / "broken.toml", (4e9, 4e9))
    os.utime(tmp_path / "kept" / "runs/r/autosave-1.toml", (0, 0))
    monkeypatch.setattr(monitor, "show", lambda opening, _: sys.exit(opening.start.source))
    source, _, err = run("resume")
    assert (source.endswith("autosave-1.toml"), "broken.toml" in err) == (True, True)


def test_compare_prints_the_parting_the_commands_and_the_totals(run, saved):
    branch = replay.rewound(saved, DAY)
    branch.apply("lockdown")
    branch.advance(2)
    branch.save("branch.toml")
    code, out, _ = run("compare", "third", "branch.toml")
    assert code == 0
    assert "They part on day 1 00:00." in out
    assert "Commands only in B\n  day 1 00:00  lockdown on" in out
    a, b = (sim.summary()["totals"]["reports"] for sim in (saved, branch))
    assert ["reports", str(a), str(b), str(b - a)] in [line.split() for line in out.splitlines()]
    a, b = (sim.summary()["unmet_percent"] for sim in (saved, branch))
    assert out.split("\n\n")[1] == f"Unmet work from day 0: {a:.2f}% in A, {b:.2f}% in B."
    assert "One seed is one sample" in out


def test_compare_takes_a_released_save_and_one_of_another_model(run, saved):
    released = Path(__file__).parents[1] / "released/0.1.0/saves/drought.toml"
    code, out, _ = run("compare", "third", str(released))
    assert (code, saved.model) == (0, 3)
    assert f"{Simulation.load(released).summary()['unmet_percent']:.2f}% in B" in out


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("dosadi dr", "drought"),
        ("dosadi ver", "verify"),
        ("dosadi --pa", "--paused"),
        ("dosadi run --preset de", "democratic"),
        ("dosadi --theme li", "light"),
    ],
)
def test_shell_completion(words, offered):
    asking = {
        "_DOSADI_COMPLETE": "complete_bash",
        "COMP_WORDS": words,
        "COMP_CWORD": str(words.count(" ")),
    }
    assert offered in dosadi(env=os.environ | asking).stdout.split()


def test_a_farewell_names_the_program_by_its_path_unless_the_shell_would_find_it(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("sys.argv", ["my env/bin/dosadi"])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert own_command() == "'my env/bin'/dosadi"
    (tmp_path / "dosadi").touch(0o755)
    assert own_command() == "dosadi"
