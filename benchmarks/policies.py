"""What asking an outside policy costs: the speed of a trivial one, against `rulebook`.

Run `python benchmarks/policies.py`. It takes about a minute, and exits 1 if the target is missed.
"""

import statistics
import sys
import time

from sim import Simulation
from sim.core.clock import TICKS_PER_DAY
from sim.live.slices import advance_for

DAYS, SEEDS = 120, range(1, 9)
SLICE_SECONDS = 0.005
TARGET = 0.9


def trivial(briefing):
    return {name: work.founding * (2 - work.gauge) for name, work in briefing.work.items()}


def from_python(sim):
    sim.advance(1)


def in_slices(sim):
    """As the monitor and `dosadi run` do it, where the policy is called in another thread."""
    goal = sim.tick + TICKS_PER_DAY
    while sim.tick < goal:
        advance_for(sim, goal, SLICE_SECONDS)


def speed_ratio(run_a_day, seed):
    """The two runs take turns, a day each, so that a busy machine slows both alike."""
    runs = [Simulation.new(seed=seed, policy=policy) for policy in ("rulebook", trivial)]
    seconds = [0.0, 0.0]
    for _ in range(DAYS):
        for index, sim in enumerate(runs):
            began = time.process_time()
            run_a_day(sim)
            seconds[index] += time.process_time() - began
    return seconds[0] / seconds[1]


def main():
    ratios = []
    for way in (from_python, in_slices):
        ratios.append(statistics.median(speed_ratio(way, seed) for seed in SEEDS))
        print(f"{way.__name__}: {ratios[-1]:.2f}× the speed of rulebook")
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
