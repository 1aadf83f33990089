"""`dosadi run`: advance a run with no screen, and say where it stands."""

from pathlib import Path
from typing import Annotated

import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.option_groups import takes
from dosadi_tui.cli.values import days_option, path_option
from sim.core.clock import LAST_DAY, ticks
from sim.core.errors import InputError
from sim.storage.start import StartOptions

DEFAULT_DAYS = 30
DEFAULT_DAYS_UNTIL = 3650

Days = Annotated[
    float | None,
    days_option(
        help=f"How many more days to run. Default: to the scenario's end, or else {DEFAULT_DAYS}, "
        f"or with --until at most {DEFAULT_DAYS_UNTIL:,}.",
    ),
]
Until = Annotated[
    list[str] | None,
    typer.Option(metavar="COND", help="Stop as soon as this is true, as in 'firing'."),
]
Save = Annotated[Path | None, path_option(metavar="FILE", help="Save the run at the end.")]
Out = Annotated[
    Path | None,
    path_option(metavar="DIR", help="Write all records, from tick 0, here."),
]
Overwrite = Annotated[
    bool,
    typer.Option(
        "--overwrite",
        help="Let --out replace an export, and --save a damaged save.",
    ),
]


@takes("start", options.start_options)
def command(
    start: StartOptions,
    days: Days = None,
    until: Until = None,
    as_json: options.Json = False,
    save: Save = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Run N more days with no screen.

    Ctrl+c ends the run early, and still saves, exports and sums up what was done.
    """
    from dosadi_tui.cli.headless import Job, run_headless

    span = None if days is None else ticks_in(days)
    usual = ticks(DEFAULT_DAYS_UNTIL if until else DEFAULT_DAYS)
    run_headless(Job(start, span, usual, until or [], as_json, save, out, overwrite))


def ticks_in(days: float) -> int:
    if not 0 <= days <= LAST_DAY:
        raise InputError(f"--days must be a number from 0 to {LAST_DAY:,}, not {days:.12g}.")
    return ticks(days)
