"""What the benchmarks of the model share: runs over seeds, paired differences, and a verdict."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean

from sim.lab.intervals import SampleMean


def seed_range(text):
    first, _, last = text.partition("-")
    return list(range(int(first), int(last or first) + 1))


def unmet_percent(sim):
    return 100 * sim.world.colony.state.meter.total.unmet


def show(estimate, digits=1):
    return f"{estimate.mean:.{digits}f} ± {estimate.margin:.{digits}f}"


class Scale:
    """The score of one scenario and span: 0 is the mean under `none`, 100 that under `oracle`."""

    def __init__(self, none, oracle):
        self.none, self.span = none, mean(none) - mean(oracle)

    def score(self, unmet):
        return self.lead(unmet, self.none).mean

    def lead(self, ours, theirs):
        """Of one list of unmet work over another, seed by seed, in points."""
        return SampleMean.of([100 * (b - a) / self.span for a, b in zip(ours, theirs, strict=True)])


class Trials:
    def __init__(self, pool, seeds):
        self.pool, self.seeds, self.missed = pool, seeds, []

    def run(self, measure, *args, **options):
        """`measure(seed, *args, **options)` on each seed, as a list for each of its figures."""
        runs = list(self.pool.map(partial(_call, measure, args, options), self.seeds))
        return {name: [run[name] for run in runs] for name in runs[0]}

    def with_seeds_times(self, factor):
        """For running only: claims stay with these trials."""
        return Trials(self.pool, range(self.seeds[0], self.seeds[0] + factor * len(self.seeds)))

    def claim(self, text, measured, holds):
        print(f"| {text} | {measured} | {'holds' if holds else 'MISSED'} |", flush=True)
        if not holds:
            self.missed.append(text)


def _call(measure, args, options, seed):
    return measure(seed, *args, **options)


def main(description, *parts, seeds="201-220"):
    """Run the parts named on the command line, or all. Exits 1 if a claim is missed.

    The model's numbers were chosen on seeds 1 to 120, so the default seeds are others.
    """
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(by_name))
    parser.add_argument("--seeds", type=seed_range, default=seeds)
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        trials = Trials(pool, args.seeds)
        for name in args.parts:
            by_name[name](trials)
            print()
    print("Missed: " + "; ".join(trials.missed) if trials.missed else "Every claim holds.")
    sys.exit(bool(trials.missed))
