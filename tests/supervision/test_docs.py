"""The examples in docs/supervision.md, run as they are printed."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

from sim.supervision import TaskSupervisor
from tests.supervision.support import PATIENCE

PAGE = Path(__file__).parents[2] / "docs/supervision.md"


def block(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))


def timeless(text):
    return re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", "TIME", text)


def test_the_runaway_loop(tmp_path, monkeypatch):
    monkeypatch.delenv("DOSADI_SUPERVISOR_DIR", raising=False)
    monkeypatch.setenv("LOGNAME", "ada")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    (tmp_path / "agent.py").write_text(block("python"))
    steps = [step.split("\n", 1) for step in block("console").split("$ ")[1:]]
    assert len(steps) == 5
    for command, printed in steps:
        output = subprocess.check_output(
            command, shell=True, cwd=tmp_path, text=True, timeout=PATIENCE
        )
        assert timeless(output) == timeless(printed), command


def test_the_python_session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest(block("pycon"), {}, PAGE.name, None, 0)
    results = doctest.DocTestRunner().run(session)
    assert results.attempted > 0
    assert results.failed == 0


def test_the_caps_file(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/system_caps.json").write_text(block("json"))
    assert list(TaskSupervisor(tmp_path).caps.in_force().values()) == [20, 4, 5, 2.5]
