"""`dosadi compare`: two saves side by side."""

import math
from typing import TYPE_CHECKING

from dosadi_tui.cli import options
from dosadi_tui.cli.tables import print_table
from dosadi_tui.cli.verify import Save
from dosadi_tui.text.meters import chart
from dosadi_tui.text.spans import plain
from sim.core.clock import day_of, when
from sim.core.errors import quote
from sim.core.text import printable

if TYPE_CHECKING:
    from sim.live.compare import Comparison

_SPARK_WIDTH = 16
_MOST_COMMANDS = 30


def command(a: Save, b: Save, saves: options.Saves = None) -> None:
    """Show where two saves part, what differs, and what came of it."""
    from sim.live.compare import compare
    from sim.simulation import Simulation
    from sim.storage.folders import saves_folder
    from sim.storage.opening import locate

    paths = [locate(name, saves_folder(saves)) for name in (a, b)]
    runs = [Simulation.load(path) for path in paths]
    result = compare(*runs)
    for letter, path, side in zip("AB", paths, (result.a, result.b), strict=True):
        print(f"{letter}: {printable(str(path))}, seed {side.seed}, {when(side.tick)}")
    print(result.verdict)
    unmet = [run.summary()["unmet_percent"] for run in runs]
    print("\nUnmet work from day 0: {:.2f}% in A, {:.2f}% in B.".format(*unmet))
    if result.a.tick != result.b.tick:
        print("That, and the totals, cover different lengths of time.")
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
        [key, f"{x:,}", f"{y:,}", f"{y - x:+,}" if x != y else ""]
        for key, (x, y) in result.totals.items()
    ]
    print_table([["Total", "A", "B", "B − A"], *rows], "<>>>")
    if result.parts_at is not None:
        print("\nOne seed is one sample: dosadi sweep tells an effect from luck.")


def _print_commands(result: "Comparison") -> None:
    from sim.commands import describe

    for letter, side in (("A", result.a), ("B", result.b)):
        if side.commands:
            print(f"\nCommands only in {letter}")
            rows = [[f"  {when(e.tick)}", describe(e.command), e.by] for e in side.commands]
            print_table(rows[:_MOST_COMMANDS], "<<<")
            if len(rows) > _MOST_COMMANDS:
                print(f"  and {len(rows) - _MOST_COMMANDS:,} more")


def _print_series(result: "Comparison") -> None:
    from sim.core.numbers import mean
    from sim.live.compare import KEY_SERIES

    since, until = result.parts_at or 0, result.shared_until
    rows = []
    for name in KEY_SERIES:
        if means := result.means(name):
            both = [
                [value for _, value in s.series(name, since, until)] for s in (result.a, result.b)
            ]
            low, high = min(map(min, both)), max(map(max, both))
            sparks = []
            for values in both:
                step = math.ceil(len(values) / _SPARK_WIDTH)
                bars = [mean(values[i : i + step]) for i in range(0, len(values), step)]
                sparks.append(plain(chart(bars, len(bars), 1, low, high)[0]))
            rows.append([name, f"{means[0]:.4f}", sparks[0], f"{means[1]:.4f}", sparks[1]])
    if rows:
        print()
        print_table(
            [[f"Mean, days {day_of(since)}–{day_of(until)}", "A", "", "B", ""], *rows], "<><><"
        )
