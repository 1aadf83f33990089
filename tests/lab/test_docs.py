"""The examples in docs/lab.md, on a small colony."""

import re
import shlex
from pathlib import Path

import pytest

from dosadi_tui.cli import sweep_runner
from sim.lab.export import FILES
from sim.lab.trials import MEASURES
from tests.lab.support import SMALL, InlinePool, dosadi

PAGE = (Path(__file__).parents[2] / "docs/lab.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sweep_runner, "LocalPool", InlinePool)


def test_the_commands():
    lines = "".join(blocks("sh")).replace("\\\n", "").splitlines()
    commands = [shlex.split(line)[1:] for line in lines if not re.search("dask|--scheduler", line)]
    assert len(commands) >= 3
    short = (*SMALL, "--days", 1)
    quickly = {"run": short, "sweep": (*short, "--seeds", 1), "plot": ()}
    for command in commands:
        result = dosadi(*command, *quickly[command[0]])
        assert result.code == 0, result.err


def test_the_python_example():
    reports = dosadi("run", *SMALL, "--days", 4, "--out", "records", "--json").json["totals"][
        "reports"
    ]
    names = {}
    exec(*blocks("python"), names)
    assert [len(names[name]) for name in ("daily", "reports", "flagged")] == [4, reports, 6]


def test_every_file_and_measure_is_described():
    for name in (*FILES, *(measure.column for measure in MEASURES)):
        assert f"| `{name}` |" in PAGE
