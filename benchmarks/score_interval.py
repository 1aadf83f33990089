"""How often the 95% interval of a score over twelve seeds holds the true score.

The true score is that of all the seeds in a score's folder, and twelve of them are drawn 1,000
times. It runs no colony itself, so make the folder once, from 900 runs:

    dosadi score --seeds 60 --out many
    python benchmarks/score_interval.py many

It exits 1 if the target is missed for any policy in any scenario.
"""

import csv
import random
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from sim.lab.scores import score_of

SEEDS, DRAWS, TARGET = 12, 1000, 0.93


def coverage(seeds: list[tuple[float, float, float]]) -> tuple[float, float, float]:
    """The true score, the share of intervals that hold it, and their median width."""
    truth, chance = score_of(*zip(*seeds, strict=True)).mean, random.Random(1)
    draws = (chance.choices(seeds, k=SEEDS) for _ in range(DRAWS))
    bounds = [score_of(*zip(*draw, strict=True)).bounds for draw in draws]
    held = statistics.fmean(low <= truth <= high for low, high in bounds)
    return truth, held, statistics.median(high - low for low, high in bounds)


def main(folder: Path) -> int:
    unmet: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    with (folder / "runs.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            unmet[row["scenario"], row["policy"]][row["seed"]] = float(row["unmet_percent"])
    shares = []
    for (scenario, policy), own in unmet.items():
        if policy not in ("none", "oracle"):
            none, oracle = unmet[scenario, "none"], unmet[scenario, "oracle"]
            seeds = [(own[s], none[s], oracle[s]) for s in own if s in none and s in oracle]
            truth, held, width = coverage(seeds)
            shares.append(held)
            print(
                f"{policy} in {scenario}, {len(seeds)} seeds: {truth:.0f} points, "
                f"held {held:.1%} of the time by intervals {width:.0f} wide"
            )
    print(f"The least is {min(shares):.1%} (at least {TARGET:.0%}).")
    return int(min(shares) < TARGET)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
