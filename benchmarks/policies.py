"""What playing a role from outside costs: trivial code, against the built-in that does the same.

Named code pays for starting and ending its process, and for sending each question to it.
Run `python benchmarks/policies.py`. It takes a few minutes, and exits 1 if a target is missed.
"""

import compileall
import resource
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

from sim import Simulation
from sim.core.clock import TICKS_PER_DAY
from sim.gym import OverseerAction
from sim.live.slices import advance_for
from sim.policy import hands_needed
from sim.policy.overseers import careful

DAYS, SEEDS = 120, range(1, 4)
SLICE_SECONDS = 0.005
CODE_TARGET, GYM_TARGET = 0.85, 0.8
MINE = """\
from sim.policy import hands_needed
from sim.policy.overseers import careful

def idle(situation):
    return []
"""


def idle(situation):
    return []


def unchanged(briefing):
    return {name: work.founding for name, work in briefing.work.items()}


def headless(scenario, seed, **player):
    """A run that yields after each day. A named one goes in slices, as under `dosadi run`."""
    sim = Simulation.new(scenario, seed=seed, **player)
    for goal in range(TICKS_PER_DAY, (DAYS + 1) * TICKS_PER_DAY, TICKS_PER_DAY):
        while sim.tick < goal:
            if any(map(callable, player.values())):
                sim.advance(ticks=goal - sim.tick)
            else:
                advance_for(sim, goal, SLICE_SECONDS)
        yield
    sim.minds.close()


def episode(env, action, scenario, seed):
    """As `headless`. The environment has been made for that scenario."""
    _, info = env.reset(seed=seed)
    for day in range(1, DAYS + 1):
        while info["day"] < day:
            info = env.step(action)[4]
        yield


def processor_seconds():
    """With those of the processes that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def speed_ratio(own, other):
    """The two runs take turns, a day each, so that a busy machine slows both alike."""
    seconds = dict.fromkeys((own, other), 0.0)
    for _ in range(DAYS + 1):
        for run in seconds:
            began = processor_seconds()
            next(run, None)
            seconds[run] += processor_seconds() - began
    return seconds[other] / seconds[own]


def comparisons(file):
    """What is compared, its scenario, its two runs and its target."""
    for role, function, built_in, scenario in (
        ("policy", hands_needed, "formula", "founding"),
        ("overseer", idle, "none", "founding"),
        ("overseer", idle, "none", "shift"),
        ("overseer", careful, "careful", "shift"),
    ):
        name = function.__name__
        for way, player in (("passed", function), ("named", f"{file}:{name}")):
            runs = (partial(headless, **{role: each}) for each in (player, built_in))
            yield f"{name}, {way}, against {built_in}", scenario, *runs, CODE_TARGET
    for name, action, player, scenario in (
        ("Dosadi/Staffing-v0", np.zeros(6, np.float32), {"policy": unchanged}, "founding"),
        ("Dosadi/Overseer-v0", OverseerAction.WAIT, {"overseer": idle}, "shift"),
    ):
        runs = partial(episode, gymnasium.make(name, scenario=scenario, days=DAYS), action)
        yield f"{name}, against a function", scenario, runs, partial(headless, **player), GYM_TARGET


def main():
    compileall.compile_dir(Path(__file__).parents[1] / "sim", quiet=2)  # As installing it does.
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mine.py")
        file.write_text(MINE)
        for text, scenario, own, other, target in comparisons(file):
            ratios = (speed_ratio(own(scenario, seed), other(scenario, seed)) for seed in SEEDS)
            ratio = statistics.median(ratios)
            print(f"{text}, on {scenario}: {ratio:.2f}×{' MISSED' * (ratio < target)}", flush=True)
            missed |= ratio < target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
