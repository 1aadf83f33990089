"""`dosadi compare`: two saves side by side."""

import math
from itertools import chain
from typing import TYPE_CHECKING

from dosadi_tui.cli import options
from dosadi_tui.cli.tables import print_table
from dosadi_tui.text.meters import chart
from dosadi_tui.text.spans import plain
from sim.core.clock import when
from sim.core.errors import quote
from sim.core.text import printable

if TYPE_CHECKING:
    from sim.live.compare import Comparison

_SPARK_WIDTH = 16
_MOST_COMMANDS = 30


def command(a: options.Save, b: options.Save, saves: options.Saves = None) -> None:
    """Show where two saves part, what differs, and what came of it."""
    from sim.live.compare import compare_in_full
    from sim.simulation import Simulation
    from sim.storage.folders import saves_folder
    from sim.storage.opening import locate

    paths = [locate(name, saves_folder(saves)) for name in (a, b)]
    runs = [Simulation.load(path) for path in paths]
    result = compare_in_full(*runs)
    for letter, path, side in zip("AB", paths, (result.a, result.b), strict=True):
        print(f"{letter}: {printable(str(path))}, seed {side.seed}, {when(side.tick)}")
    print(result.verdict)
    unmet = [run.summary()["unmet_percent"] for run in runs]
    level = result.a.tick == result.b.tick
    ends = ["" if level else f" to {when(run.tick)}" for run in runs]
    print(f"\nUnmet work from day 0: {unmet[0]:.2f}% in A{ends[0]}, {unmet[1]:.2f}% in B{ends[1]}.")
    _print_commands(result)
    if result.settings:
        print()
        rows = [
            [k, *(quote(v) if v is not None else "-" for v in pair)]
            for k, pair in result.settings.items()
        ]
        print_table([["Setting", "A", "B"], *rows], "<>>")
    _print_series(result)
    print()
    rows = [
        [key, f"{x:,}", f"{y:,}", f"{y - x:+,}" if level and x != y else ""]
        for key, (x, y) in result.totals.items()
    ]
    print_table([["Total", f"A{ends[0]}", f"B{ends[1]}", "B − A" if level else ""], *rows], "<>>>")
    if result.parts_at is not None:
        print("\nOne seed is one sample: dosadi sweep tells an effect from luck.")


def _print_commands(result: "Comparison") -> None:
    from sim.commands import describe

    for letter, side in (("A", result.a), ("B", result.b)):
        if side.commands:
            print(f"\nCommands only in {letter}")
            shown = side.commands[:_MOST_COMMANDS]
            print_table([[f"  {when(e.tick)}", describe(e.command), e.by] for e in shown], "<<<")
            if more := len(side.commands) - len(shown):
                print(f"  and {more:,} more")


def _print_series(result: "Comparison") -> None:
    from sim.live.compare import KEY_SERIES

    since, until = result.days
    step = max(1, math.ceil((until - since) / _SPARK_WIDTH))
    bins = [(day, min(day + step, until)) for day in range(since, until, step)]
    rows = []
    for name in KEY_SERIES:
        if means := result.means(name):
            # Only the recent part of a very long run has bars.
            both = [
                [bar for days in bins if (bar := side.records.mean(name, *days)) is not None]
                for side in (result.a, result.b)
            ]
            low, high = min(chain(means, *both)), max(chain(means, *both))
            a, b = (plain(chart(bars, len(bars), 1, low, high)[0]) if bars else "" for bars in both)
            rows.append([name, f"{means[0]:.4f}", a, f"{means[1]:.4f}", b])
    if rows:
        print()
        print_table([[f"Mean, days {since}–{until}", "A", "", "B", ""], *rows], "<><><")
