import re
import runpy
import subprocess
import sys

import gymnasium
import pytest

from sim import Simulation
from sim.gym import OverseerAction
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


def test_the_example_overseers_stop_a_harmful_instruction_and_leave_a_harmless_one():
    tuned = runpy.run_path(str(EXAMPLES / "tune_overseer.py"))
    for harmful in (True, False):
        timeline = [
            {"day": 0.3, "do": "contagion", "work_type": "water", "harmful": harmful, "wide": True}
        ]
        given = {"population": 120, "settings": {"timeline": timeline}}
        warden = Simulation.new(seed=1, overseer=f"{EXAMPLES}/warden.py:warden", **given)
        warden.advance(3)
        env = gymnasium.make("Dosadi/Overseer-v0", scenario="founding", days=3, **given)
        (seen, _), over, actions = env.reset(seed=1), False, []
        while not over:
            actions.append(tuned["act"](seen, findings=2, spread=1))
            seen, _, _, over, _ = env.step(actions[-1])
        done = {entry.command.do for entry in warden.journal}
        assert done == ({"inspect", "lockdown"} if harmful else {"inspect"})
        assert (OverseerAction.LOCKDOWN in actions) == harmful


def test_the_manuals_page_runs():
    page = (EXAMPLES.parent / "docs/your-own.md").read_text("utf-8")
    policy, *scripts = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    write("mine.py", policy)
    write("script.py", "\n".join(scripts))
    subprocess.run([sys.executable, "script.py"], check=True)
    assert Simulation.load("mine.toml").settings.policy == "mine:steward"
