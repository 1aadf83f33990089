"""`dosadi sweep`: many runs over the same seeds, and a table to decide from."""

from pathlib import Path
from typing import Annotated

import attrs
import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.option_groups import takes
from dosadi_tui.cli.run import DEFAULT_DAYS, ticks_in
from dosadi_tui.cli.values import days_option, path_option, whole_option
from sim.core.errors import InputError
from sim.storage.start import StartOptions

DEFAULT_SEEDS = 10

Out = Annotated[
    Path,
    path_option(metavar="DIR", help="Where the results go. The same command resumes."),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KEY=A,B",
        help="A setting, 'preset', 'config' or 'overseer', and the values to try; the first is "
        "the baseline. Several are crossed.",
    ),
]
Seeds = Annotated[int, whole_option(example=10, help="How many seeds each variant runs on.")]
FirstSeed = Annotated[int | None, whole_option(example=101, help="The first seed. Default: 1.")]
Days = Annotated[
    float | None,
    days_option(
        help="How many more days each run lasts. "
        f"Default: to the scenario's end, or else {DEFAULT_DAYS}."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
OpenRow = Annotated[
    int | None,
    whole_option(
        "--open", metavar="ROW", example=3, help="Open this row of DIR's sweep in the monitor."
    ),
]


@takes("start", options.start_options, without=["seed"])
def command(
    start: StartOptions,
    out: Out,
    vary: Vary = None,
    seeds: Seeds = DEFAULT_SEEDS,
    days: Days = None,
    jobs: options.Jobs = None,
    scheduler: Scheduler = None,
    row: OpenRow = None,
    seed: FirstSeed = None,
) -> None:
    """Compare settings or presets over many seeds."""
    from dosadi_tui.cli import sweep_runner
    from sim.lab.axes import parse_axes
    from sim.lab.plan import Begun, Plan, make_plan
    from sim.lab.resuming import plan_to_resume

    if row is not None:
        sweep_runner.open_row(out, row, start.saves)
        return
    check_workers(jobs, scheduler)
    ticks = ticks_to_compare(DEFAULT_DAYS if days is None else days)
    start, axes = attrs.evolve(start, seed=seed), parse_axes(vary or ())

    def make(begun: Begun) -> Plan:
        plan = make_plan(start, axes, seeds, ticks, begun)
        left = plan.variants[0].ticks_to_end if days is None else 0
        return attrs.evolve(plan, ticks=left or ticks)

    sweep_runner.run_and_report(plan_to_resume(make, out), out, start.saves, jobs, scheduler)


def check_workers(jobs: int | None, scheduler: str | None) -> None:
    if jobs is not None and scheduler is not None:
        raise InputError("--jobs is for this machine, and --scheduler for others. Remove one.")


def ticks_to_compare(days: float) -> int:
    if not (ticks := ticks_in(days)):
        raise InputError("--days must be above 0, or there is nothing to compare.")
    return ticks
