"""How the time of `dosadi compare` grows with ten times the days, and ten times the commands.

Run `python benchmarks/compare.py`. It takes about half a minute, and exits 1 if a target is missed.
"""

import contextlib
import io
import sys
import tempfile
import time
from pathlib import Path

from dosadi_tui.cli import compare
from sim import Simulation

TARGET = 15


def seconds_to_compare(days: int, commands: int) -> float:
    """In this process, so that the time to start Python does not flatter the ratio."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder, f"{letter}.toml")) for letter in "ab"]
        for path, work in zip(paths, ("water_handling", "food_processing"), strict=True):
            run = Simulation.new(seed=1, population=24)
            run.advance(days / 2)
            for number in range(commands):
                run.apply("pin", work_type=work, target=3 + number % 2)
            run.advance(days / 2)
            run.save(path)
        times = []
        for _ in range(3):
            started = time.process_time()
            with contextlib.redirect_stdout(io.StringIO()):
                compare.command(*paths)
            times.append(time.process_time() - started)
    return min(times)


def main() -> int:
    ratios = []
    for label, small, large in (
        ("120 and 1,200 days", (120, 1), (1200, 1)),
        ("1,000 and 10,000 commands", (2, 1000), (2, 10_000)),
    ):
        short, long = seconds_to_compare(*small), seconds_to_compare(*large)
        ratios.append(long / short)
        print(f"{label}: {short:.2f} s and {long:.2f} s, {long / short:.1f}× (at most {TARGET}×)")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
