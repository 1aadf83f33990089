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


def test_every_command_is_documented():
    assert [name for name in COMMANDS if f"`{name}`" not in USAGE] == []


def test_the_names_of_conditions_are_listed_exactly():
    section = USAGE.partition("| Of the council |")[2].partition("\n## ")[0]
    listed = re.findall(r"`(\w+)`", section)
    assert {name.replace("WORK", work) for name in listed for work in WORK_NAMES} == set(NAMES)


def test_the_readme_s_policy_governs():
    readme = (ROOT / "README.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1], names := {})
    sim = Simulation.new("drought", population=96, policy=names["steward"])
    sim.advance(14)
    water = sim.world.colony.departments["water_handling"]
    assert water.staff > water.founding


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
