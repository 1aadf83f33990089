"""Dosadi installed outside the checkout, with no extra and with each alone.

These tests download packages, so the suite leaves them out, and `.ci/install` runs them.
"""

import json
import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.lab.support import SMALL, started
from tests.minds.support import reply
from tests.openai_server import OpenAIServer
from tests.supervision.support import until
from tests.terminal import Terminal
from tests.test_readme import AGENT

ROOT = Path(__file__).parents[1]
DOSADI, PYTHON = "env/bin/dosadi", "env/bin/python"
EPISODE = """
import sim.gym, gymnasium
env = gymnasium.make("Dosadi/Staffing-v0", population=24, days=2)
env.reset(seed=7)
print([env.step(env.action_space.sample())[3] for day in range(2)])
"""


def run(*command):
    words = list(map(str, command))
    return subprocess.run(words, capture_output=True, text=True, timeout=600, check=False)


def succeeds(*command):
    result = run(*command)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Warning" not in result.stderr
    return result.stdout


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from the sdist."""
    folder = tmp_path_factory.mktemp("dist")
    succeeds(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Stands in for both vendors. Each test installs into `env`, in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # for uv
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path.parent / "uv"))
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    for name in ("PIP_CONSTRAINT", "UV_CONSTRAINT"):
        monkeypatch.setenv(name, (ROOT / "constraints.txt").as_uri())
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    with OpenAIServer(reply()) as server:
        for name, value in {**server.environment, "ANTHROPIC_BASE_URL": server.url}.items():
            monkeypatch.setenv(name, value)
        yield server


def use_with_no_extra():
    """A scenario, a preset, a theme and the debrief's template are all read."""
    shift = ("shift", "--preset", "stable", *SMALL)
    succeeds(DOSADI, "run", *shift, "--days", 2, "--overseer", "careful", "--save", "s.toml")
    succeeds(DOSADI, "debrief", "s.toml", "--jobs", 1, "--out", "s.html")
    assert "<svg" in Path("s.html").read_text("utf-8")
    with Terminal(DOSADI, "arena", "--theme", "light") as terminal:
        terminal.until("Councillors")
        terminal.type("q")
        assert terminal.exit_code() == 0


def use_guard(launch):
    said = launch(DOSADI, "guard", "--dir", "fleet", "--", sys.executable, "-c", AGENT)
    assert "It looks so." in said


def use_llm(launch):
    launch(DOSADI, "run", *SMALL, "--days", 1, "--seat", "Ada=llm:small", "--out", "run")
    assert "It looks so." in Path("run/estimates.jsonl").read_text("utf-8")


def use_plot(launch):
    succeeds(DOSADI, "run", *SMALL, "--days", 2, "--save", "plotted.toml")
    launch(DOSADI, "plot", "plotted.toml", "--out", "run.png")
    assert Path("run.png").read_bytes().startswith(b"\x89PNG")


def use_gym(launch):
    assert launch(PYTHON, "-c", EPISODE) == "[False, True]\n"


def use_cluster(launch):
    sweep = (DOSADI, "sweep", *SMALL, "--days", 1, "--seeds", 2, "--out", "study")
    sweep += ("--vary", f"overseer=none,{ROOT / 'examples/warden.py'}:warden")
    # An empty address is refused, but only once Dask is there.
    launch(*sweep, "--scheduler", "", code=2)
    file = Path("scheduler.json")
    local = ("--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard")
    local += ("--dashboard-address", "127.0.0.1:0")
    dask = {"program": "env/bin/dask", "output": subprocess.DEVNULL}
    with started("scheduler", "--port", 0, *local, **dask):
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        with started("worker", "--no-nanny", *local, **dask):
            succeeds(*sweep, "--scheduler", json.loads(file.read_text())["address"])
    assert len(Path("study/runs.csv").read_text().splitlines()) == 1 + 4


def after_following_its_advice(*command, code=0):
    """The command is refused. Run the line that it gives, and then the command again."""
    refused = run(*command)
    _, advises, line = refused.stderr.partition("Install it with: ")
    assert refused.returncode == 1 and advises, refused.stderr
    assert "Traceback" not in refused.stderr or command[0] == PYTHON
    succeeds(*shlex.split(line))
    result = run(*command)
    assert (result.returncode, "Warning" in result.stderr) == (code, False), result.stderr
    return result.stdout


def test_pip_installs_it_from_a_git_url():
    succeeds(sys.executable, "-m", "venv", "env")
    succeeds("env/bin/pip", "install", "--no-compile", f"git+{ROOT.as_uri()}")
    use_with_no_extra()
    use_guard(after_following_its_advice)


def install(wheel):
    succeeds("uv", "venv", "--python", sys.executable, "env")
    succeeds("uv", "pip", "install", "--python", "env", wheel)


def test_the_wheel_works_with_no_extra(wheel):
    install(wheel)
    use_with_no_extra()


@pytest.mark.parametrize("use", [use_cluster, use_guard, use_gym, use_llm, use_plot])
def test_an_extra_works_alone_once_its_line_is_run(use, wheel):
    install(wheel)
    use(after_following_its_advice)


def test_the_wheel_holds_every_file(wheel):
    tracked = succeeds("git", "-C", ROOT, "ls-files", "sim", "dosadi_tui", "themes").split()
    wanted = {name.replace("themes/", "dosadi_tui/shipped_themes/") for name in tracked}
    assert wanted - set(zipfile.ZipFile(wheel).namelist()) == set()
