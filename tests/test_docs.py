import re
from pathlib import Path

import pytest

from sim import Simulation
from sim.breakpoints import NAMES
from sim.colony.work_types import WORK_NAMES
from sim.commands import COMMANDS

ROOT = Path(__file__).parents[1]
USAGE = (ROOT / "docs/usage.md").read_text("utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", USAGE, re.DOTALL)[1]


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(block("python"), names := {})
    assert 2 < names["sim"].day < 30


def test_the_example_scenario_loads(tmp_path):
    (tmp_path / "s.toml").write_text(block("toml"))
    assert [
        entry.command.do for entry in Simulation.new(tmp_path / "s.toml").scenario.timeline
    ] == ["shock", "lockdown"]


def test_every_command_and_every_name_of_a_condition_is_documented():
    text = USAGE + (ROOT / "docs/council.md").read_text("utf-8")
    names = {re.sub("|".join(WORK_NAMES), "WORK", name) for name in (*COMMANDS, *NAMES)}
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
