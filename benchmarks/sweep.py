"""How much faster a long sweep is with two jobs than with one, and that its rows are the same.

Run `python benchmarks/sweep.py` on an idle machine with two cores or more. It takes about 100
seconds, and exits 1 if the target is missed.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sim import Simulation

DOSADI = str(Path(sys.executable).with_name("dosadi"))
DAYS, ROUNDS = 90, 3
ONE_JOB_SECONDS = 18
TARGET = 1.7


def seconds_for(*commands: list[str]) -> float:
    """Until all have ended, when started together."""
    started = time.perf_counter()
    processes = [
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for command in commands
    ]
    if any(process.wait() for process in processes):
        sys.exit(f"This failed: {' '.join(commands[0])}")
    return time.perf_counter() - started


def seeds_to_fill(seconds: float) -> int:
    started = time.perf_counter()
    Simulation.new("drought", seed=1).advance(DAYS)
    return max(2, round(seconds / (time.perf_counter() - started) / 2))


def main() -> int:
    seeds = seeds_to_fill(ONE_JOB_SECONDS)
    sweep = [DOSADI, "sweep", "drought", "--vary", "preset=none,aggressive"]
    sweep += ["--seeds", str(seeds), "--days", str(DAYS)]
    run = [DOSADI, "run", "drought", "--days", str(2 * DAYS)]
    times: dict[int, list[float]] = {1: [], 2: []}
    ceilings, rows = [], set()
    for _ in range(ROUNDS):
        for jobs, measured in times.items():
            with tempfile.TemporaryDirectory() as out:
                measured.append(seconds_for([*sweep, "--jobs", str(jobs), "--out", out]))
                rows.add(Path(out, "runs.csv").read_bytes())
        # Two cores that share a cache, or a host, give any program less than 2×.
        ceilings.append(2 * seconds_for(run) / seconds_for(run, run))
    one, two = map(statistics.median, times.values())
    print(f"{2 * seeds} runs of {DAYS} days, median of {ROUNDS} rounds")
    print(f"one job {one:.1f} s, two jobs {two:.1f} s: {one / two:.2f}× (at least {TARGET}×)")
    print(f"two separate runs side by side: {statistics.median(ceilings):.2f}×")
    print("the rows are identical" if len(rows) == 1 else "THE ROWS DIFFER")
    return 0 if one / two >= TARGET and len(rows) == 1 else 1


if __name__ == "__main__":
    sys.exit(main())
