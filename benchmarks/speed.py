"""The engine's speed and memory, beside SimPy in the same run. Exits 1 if a target is missed.

    python benchmarks/speed.py [PART ...]

The parts are cost, scaling, ageing and saving. The unit is one empty SimPy timeout among 240
waiting processes. Samples of both are interleaved, in processor time, and compared by medians.
"""

import argparse
import re
import sys
import tempfile
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import process_time

import simpy

from sim import Simulation

WAITING = 240


def timed(work, *args):
    began = process_time()
    work(*args)
    return process_time() - began


def unit(timeouts=60_000):
    """Seconds for one empty timeout."""

    def wait(environment, delay):
        while True:
            yield environment.timeout(delay)

    environment = simpy.Environment()
    delays = [1 + number / WAITING for number in range(WAITING)]
    for delay in delays:
        environment.process(wait(environment, delay))
    environment.run(until=2)
    span = timeouts / sum(1 / delay for delay in delays)
    count = sum((2 + span) // delay - 2 // delay for delay in delays)
    return timed(environment.run, 2 + span) / count


def colonist_day(sim, days):
    """Seconds for one, over the next `days`."""
    return timed(sim.advance, days) / days / sim.settings.colony.population


def report(label, value, most, suffix=""):
    print(f"| {label} | {value:,.3g}{suffix} | {most:g}{suffix} |", flush=True)
    return value <= most


def cost():
    """A whole default year, in 12 stretches so that shocks and calm both count."""
    sim = Simulation.new(seed=1)
    units, days = zip(*((unit(), colonist_day(sim, 365 / 12)) for _ in range(12)), strict=True)
    print(f"| One unit | {median(units) * 1e6:.2f} µs | |")
    print(f"| A year at 240 colonists | {sum(days) * 240 * 365 / 12:.1f} s | |")
    return [report("A colonist-day at 240", median(days) / median(units), 32, " units")]


def scaling():
    sims = [Simulation.new(seed=1, population=size) for size in (240, 2_400, 24_000)]
    samples = [[colonist_day(sim, 1) for sim in sims] for _ in range(15)]
    small, medium, large = map(median, zip(*samples, strict=True))
    return [
        report("A colonist-day at 2,400, against 240", medium / small, 1.5, "×"),
        report("A colonist-day at 24,000, against 240", large / small, 2.5, "×"),
    ]


def _peaks():
    """In a process of its own. `getrusage` would not do: a child inherits its parent's peak."""
    sim, peaks = Simulation.new(seed=1), []
    for years in (2, 8):
        sim.advance(365 * years)
        peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]))
    return peaks


def ageing():
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        peaks = pool.submit(_peaks)
        sims = [Simulation.new(seed=1) for _ in range(2)]
        for sim, years in zip(sims, (1, 9), strict=True):
            sim.advance(365 * years)
        after_two, after_ten = peaks.result()
    samples = [[colonist_day(sim, 5) for sim in sims] for _ in range(73)]
    young, old = map(median, zip(*samples, strict=True))
    return [
        report("A day in year ten, against year two", old / young, 1.1, "×"),
        report("Peak memory after ten years, against two", after_ten / after_two, 1.2, "×"),
    ]


def saving(population=10_000):
    tracemalloc.start()
    sim = Simulation.new(seed=1, population=population)
    sim.advance(4.9)
    kilobytes = tracemalloc.get_traced_memory()[1] / population / 1000
    tracemalloc.stop()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.toml")
        samples = [(unit(), timed(sim.save, path), timed(Simulation.load, path)) for _ in range(5)]
    one, save, load = map(median, zip(*samples, strict=True))
    return [
        report("Memory for each of 10,000 colonists", kilobytes, 10, " kB"),
        report("Saving them, each", save / population / one, 250, " units"),
        report("Loading them, each", load / population / one, 250, " units"),
    ]


def main():
    parts = {part.__name__: part for part in (cost, scaling, ageing, saving)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    print("| Measure | Result | At most |\n|---|---|---|")
    met = [each for name in parser.parse_args().parts for each in parts[name]()]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
