"""What checkpoints, autosaves, rewinding and listing cost at 240 colonists. Exits 1 on a miss.

python benchmarks/sessions.py
"""

import resource
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from sim import Simulation
from sim.core.clock import TICKS_PER_DAY
from sim.live.live_run import AUTOSAVE_SECONDS, LiveRun
from sim.storage.folders import newest_first

SLICE_SECONDS = 0.005
STRETCH_DAYS = 73


def processor_time():
    """The children that write saves count in full, though they may have a core of their own."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def timed(work, *args):
    began = processor_time()
    work(*args)
    return processor_time() - began


def run_on(live, days):
    """As the worker does at `max` speed."""
    goal, tended = live.sim.tick + days * TICKS_PER_DAY, perf_counter()
    while live.sim.tick < goal:
        live.advance(goal, SLICE_SECONDS)
        if perf_counter() - tended > 0.1:
            live.do_upkeep()
            tended = perf_counter()
    live.writer.collect(block=True)


def rewind(live, tick):
    live.begin_rewind(tick)
    while live.rewind:
        live.continue_rewind(SLICE_SECONDS)


def main():
    with tempfile.TemporaryDirectory() as folder:
        plain = kept = 0.0
        bare = Simulation.new(seed=1)
        # Its clock stands still in the bare run's turns, or it would autosave twice as often.
        live = LiveRun(Simulation.new(seed=1), Path(folder), clock=lambda: kept)
        replay = sum(timed(bare.advance, STRETCH_DAYS) for _ in range(5))
        run_on(live, 365)

        rewinds = []
        for _ in range(7):
            began = perf_counter()
            rewind(live, live.sim.tick - TICKS_PER_DAY)
            rewinds.append(perf_counter() - began)
            run_on(live, 4)
        bare.advance(ticks=live.sim.tick - bare.tick)

        while kept < 2.1 * AUTOSAVE_SECONDS:
            plain += timed(bare.advance, 10)
            kept += timed(run_on, live, 10)

        path = live.save("one")
        live.close()
        for number in range(199):
            shutil.copy(path, path.with_name(f"{number}.toml"))
        listing, loading = timed(list, newest_first(path.parent)), timed(Simulation.load, path)

    overhead, share = 1 - plain / kept, median(rewinds) / replay
    print("| Measure | Result | At most |\n|---|---|---|")
    print(f"| `max` speed lost to checkpoints, autosaves and the log | {overhead:.1%} | 10% |")
    print(f"| Rewinding a year-old run by a day, against replaying it | {share:.1%} | 10% |")
    print(
        f"| Listing 200 saves ({listing:.2f} s), against loading one | {listing / loading:.1f}× | |"
    )
    sys.exit(overhead >= 0.1 or share >= 0.1)


if __name__ == "__main__":
    main()
