import re
import runpy
import subprocess
import sys

import pytest

from sim import Simulation
from tests.minds.support import EXAMPLES, drought, estimates_of, write
from tests.policy.support import election


def unmet(scenario, policy):
    sim = Simulation.new(scenario, seed=1, population=120, policy=policy)
    sim.advance(30)
    return sim.summary()["unmet_percent"]


@pytest.mark.parametrize("scenario", ["founding", "drought"])
def test_the_steward_beats_the_rulebook(scenario):
    assert unmet(scenario, f"{EXAMPLES}/steward.py:steward") < unmet(scenario, "rulebook")


def test_the_sceptic_gives_reasons_and_passes_most_marks():
    sim = drought(seats={"Ada": f"{EXAMPLES}/sceptic.py:sceptic"})
    sim.advance(15)
    assert "By its middle report" in estimates_of(sim, "Ada")[-1].reason
    passes = [mark.passed for mark in sim.history.estimate_marks if mark.name == "Ada"]
    assert sum(passes) > len(passes) / 2


def test_the_runoff_passes_on_the_weakest_options_votes():
    runoff = runpy.run_path(str(EXAMPLES / "runoff.py"))["runoff"]
    # First choices are 4, 3 and 2. Once c is dropped, b has 5.
    assert runoff(election((4, "abc"), (3, "bca"), (2, "cba"))) == "b"
    sim = drought(rule=f"{EXAMPLES}/runoff.py:runoff")
    sim.advance(10)
    assert sim.summary()["totals"]["workers_moved"] > 0


def test_the_manuals_page_runs():
    page = (EXAMPLES.parent / "docs/your-own.md").read_text("utf-8")
    policy, script, overseer = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    write("mine.py", policy)
    write("script.py", f"{script}\n{overseer}")
    subprocess.run([sys.executable, "script.py"], check=True)
    assert Simulation.load("mine.toml").settings.policy == "mine:steward"
