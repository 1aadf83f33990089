"""`dosadi attach`: the monitor, on a run that is live already."""

import contextlib
from typing import Annotated, NoReturn

import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell
from dosadi_tui.client import runs
from dosadi_tui.protocol.registry import RegistryEntry
from dosadi_tui.ui.terminal import has_terminal, why_no_terminal
from sim.core.errors import InputError

Run = Annotated[
    str | None,
    typer.Argument(
        metavar="RUN",
        help="Its name, as `dosadi ps` lists it. With one live run it needs none.",
        autocompletion=options.complete_run,
    ),
]
ReadOnly = Annotated[bool, typer.Option("--read-only", "-r", help="Look, and change nothing.")]
Author = Annotated[
    str,
    typer.Option(
        "--as",
        metavar="NAME",
        help="The name that others see and the journal keeps. Default: your user name.",
    ),
]


def command(
    run: Run = None, read_only: ReadOnly = False, author: Author = "", theme: options.Theme = None
) -> None:
    """Open the monitor on a live run. Quitting leaves the run going."""
    attach(runs.find_run(run), theme, author, read_only)


def attach(
    entry: RegistryEntry, theme: str | None, author: str = "", read_only: bool = False
) -> NoReturn:
    from dosadi_tui.monitor.launch import attach_monitor

    if not has_terminal():
        raise InputError(f"{why_no_terminal()} Try: dosadi ps")
    connection, status = runs.join(entry, author, read_only=read_only)
    with contextlib.closing(connection):
        raise typer.Exit(attach_monitor(connection, theme or status.theme, tell))
