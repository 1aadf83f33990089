"""The README's commands, in order, on a small colony."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

from dosadi_tui.cli import sweep_runner
from sim import Simulation
from tests.lab.support import SMALL, InlinePool, dosadi
from tests.openai_server import OpenAIServer
from tests.terminal import DOSADI, PATIENCE_SECONDS, Terminal

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
AGENT = """
import os, urllib.request
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
print(urllib.request.urlopen(url, b'{"model": "gpt-4o", "messages": []}').read().decode())
"""


def blocks(language, text=README):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(title):
    """The words of each command in the section whose title begins so."""
    section = README.partition(f"# {title}")[2].partition("\n## ")[0]
    return [
        shlex.split(line, comments=True) for line in "".join(blocks("sh", section)).splitlines()
    ]


def succeeds(command, *flags):
    assert command[0] == "dosadi"
    result = dosadi(*command[1:], *flags)
    assert result.code == 0, result.err
    return result.out


def shows(pattern, command, *flags):
    assert command[0] == "dosadi"
    with Terminal(DOSADI, *command[1:], *flags) as terminal:
        terminal.until(pattern)
        terminal.type("q")
        assert terminal.exit_code() == 0


def test_it_installs_by_targets_and_extras_that_exist():
    assert commands("Dosadi") == [["make", "run"], ["make", "test"]]
    assert {"run", "test"} <= set(re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.M))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"].keys() - {"dev"}
    assert {words[-1] for words in commands("Install")} <= {f".[{name}]" for name in extras}
    assert set(re.findall(r"`(\w+)`", re.search("The extras are.*", README)[0])) == extras


def test_a_shift_is_played_debriefed_and_resumed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play, run, debrief = commands("Play a shift")
    saves, resume = commands("Save")
    succeeds(run, *SMALL, "--days", 2)
    succeeds(debrief, "--jobs", 1)
    assert "<svg" in Path("careful.html").read_text("utf-8")
    shows(r"shift +seed 41", play, *SMALL, "--seed", 41)
    assert "shift" in succeeds(saves)
    shows(r"shift +seed 41", resume)


def test_the_policy_governs_and_is_scored_beside_formula(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sweep_runner, "LocalPool", InlinePool)
    Path("mine.py").write_text(*blocks("python"))
    watch, score = commands("Plug in")
    succeeds(["dosadi", "run", *watch[1:]], "--population", 96, "--days", 14, "--save", "s.toml")
    water = Simulation.load("s.toml").world.colony.departments["water_handling"]
    assert water.staff > water.founding
    table = succeeds(score, *SMALL, "--days", 1, "--seeds", 2)
    assert all(name in table for name in ("mine.py:steward", "formula", "council"))


def test_an_agent_is_guarded_and_watched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    Path("agent.py").write_text(AGENT)
    guard, watch = commands("Guard")
    with OpenAIServer("Hello.") as server:
        for name, value in {**server.environment, "ANTHROPIC_BASE_URL": server.url}.items():
            monkeypatch.setenv(name, value)
        assert "Hello." in subprocess.check_output(guard, text=True, timeout=PATIENCE_SECONDS)
    assert "task_finished" in succeeds(watch, "--once")
