"""What asking an outside policy costs: the speed of a trivial one, against `rulebook`.

A named policy pays for starting and ending its process, and for sending each briefing to it.
Run `python benchmarks/policies.py`. It takes about a minute, and exits 1 if the target is missed.
"""

import inspect
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from sim import Simulation
from sim.core.clock import TICKS_PER_DAY
from sim.live.slices import advance_for

DAYS, SEEDS = 120, range(1, 4)
SLICE_SECONDS = 0.005
TARGET = 0.85


def trivial(briefing):
    return {name: work.founding * (2 - work.gauge) for name, work in briefing.work.items()}


def from_python(sim):
    sim.advance(1)


def in_slices(sim):
    """As the monitor and `dosadi run` do it, where no answer is waited for beyond a slice."""
    goal = sim.tick + TICKS_PER_DAY
    while sim.tick < goal:
        advance_for(sim, goal, SLICE_SECONDS)


def speed_ratios(policy, run_a_day, seed):
    """By the processor's time, which counts the policy's process too, and by the clock.

    The two runs take turns, a day each, so that a busy machine slows both alike.
    """
    processor, clock = [0.0, 0.0], [0.0, 0.0]

    def timed(index, step, *arguments, **keywords):
        began = time.process_time(), time.perf_counter()
        result = step(*arguments, **keywords)
        processor[index] += time.process_time() - began[0]
        clock[index] += time.perf_counter() - began[1]
        return result

    before = os.times()
    policies = enumerate(("rulebook", policy))
    runs = [timed(index, Simulation.new, seed=seed, policy=each) for index, each in policies]
    for _ in range(DAYS):
        for index, sim in enumerate(runs):
            timed(index, run_a_day, sim)
    timed(1, runs[1].minds.close)
    after = os.times()
    processor[1] += after.children_user - before.children_user
    processor[1] += after.children_system - before.children_system
    return processor[0] / processor[1], clock[0] / clock[1]


def main():
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mine.py")
        file.write_text(inspect.getsource(trivial))
        for kind, policy in (("passed", trivial), ("named", f"{file}:trivial")):
            for way in (from_python, in_slices):
                pairs = [speed_ratios(policy, way, seed) for seed in SEEDS]
                processor, clock = map(statistics.median, zip(*pairs, strict=True))
                print(
                    f"{kind}, {way.__name__}: {processor:.2f}× the speed of rulebook by the "
                    f"processor's time, {clock:.2f}× by the clock"
                )
                ratios += [processor, clock]
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
