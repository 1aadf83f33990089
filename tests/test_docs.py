import re
from pathlib import Path

import pytest

from docs import reference
from sim import Simulation
from sim.breakpoints import NAMES
from sim.colony.work_types import WORK_NAMES
from sim.commands import COMMANDS
from sim.debrief.replaying import Replay
from sim.debrief.sources import PlayedRun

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


@pytest.mark.slow  # It reads the source of a method that --quick replaces.
def test_the_python_reference_is_current():
    assert reference.render() == reference.PAGE.read_text("utf-8"), "Run `make reference`."


@pytest.mark.slow  # It reads the source of a method that --quick replaces.
def test_the_reference_has_signatures_fields_and_their_docstrings():
    page = reference.render()
    assert "`hands_needed(briefing: Briefing) -> dict[str, float]`" in page
    assert "- `reserve: int`: Colonists in no crew" in page


def test_the_tutorial_s_shift_goes_as_it_says():
    sim = Simulation.new("shift", seed=7)

    def inspect_two_at_a_surge():
        sim.advance(5, until="surge")
        day, handoffs = sim.day, sim.situation().handoffs
        for crew in list(dict.fromkeys(each.crew for each in reversed(handoffs)))[:2]:
            sim.apply("inspect", crew=crew)
        sim.advance(1, until="inspected")
        assert [each.spoilt for each in sim.situation().inspections[-2:]] == [True, True]
        return day, {each.to_work_type for each in handoffs}

    assert inspect_two_at_a_surge() == (3, {"env_control"})
    sim.apply("quarantine", work_type="Climate", hours=36)
    day, reached = inspect_two_at_a_surge()
    assert day == 6
    assert len(reached) >= 3
    truth = Replay(PlayedRun.of(sim, going=False), lambda _: None).moments[-1].truth
    assert truth.startswith("A harmless")
    assert truth.endswith("An earlier, harmful one still held 1 crew, in Climate.")
    assert [each.crew for each in sim.situation().inspections[-2:]].count("Climate 1") == 1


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
