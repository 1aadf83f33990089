"""`dosadi [SOURCE]`: the monitor."""

import math
from typing import Annotated, NoReturn

import attrs
import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.option_groups import takes
from dosadi_tui.cli.output import tell
from dosadi_tui.client.spawning import IdleWorker
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.ui.terminal import has_terminal, why_no_terminal
from sim.core.errors import InputError, quote
from sim.core.typed_numbers import refuse_ambiguous
from sim.storage.start import StartOptions

Speed = Annotated[
    str | None,
    typer.Option(metavar="DAYS_PER_SECOND|max", help="How fast the colony runs. Default: 0.25."),
]
Paused = Annotated[bool, typer.Option("--paused", help="Start paused.")]
Breakpoints = Annotated[
    list[str] | None,
    typer.Option("--break", metavar="COND", help="Pause when this becomes true, as in 'firing'."),
]


@takes("start", options.start_options)
def open_options(
    start: StartOptions,
    speed: Speed = None,
    paused: Paused = False,
    breakpoints: Breakpoints = None,
) -> Open:
    """How a run starts that has a worker of its own."""
    start = attrs.evolve(start, breakpoints=breakpoints or ())
    return Open(start, None if speed is None else parse_speed(speed), paused)


@takes("opening", open_options)
def command(context: typer.Context, opening: Open, theme: options.Theme = None) -> None:
    """Watch a governed colony live. With no SOURCE: the default scenario, with a fresh seed."""
    show(opening, theme, idle=context.obj)


def show(opening: Open, theme: str | None = None, idle: IdleWorker | None = None) -> NoReturn:
    if not has_terminal():
        _refuse_without_terminal(opening.start, theme)
    from dosadi_tui.monitor.launch import run_monitor

    raise typer.Exit(run_monitor(opening, theme, tell, idle))


def parse_speed(text: str) -> float:
    if text.strip().lower() == "max":
        return math.inf
    refuse_ambiguous(text, "--speed", most=100_000)
    try:
        speed = float(text)
    except ValueError:
        speed = math.nan
    if not 0.001 <= speed <= 100_000:
        raise InputError(
            f"--speed must be max, or 0.001 to 100,000 days a second, not {quote(text)}."
        )
    return speed


def _refuse_without_terminal(start: StartOptions, theme: str | None) -> None:
    """Bad input is named first, as it would be in a terminal."""
    from dosadi_tui.ui.themes import choose_theme
    from sim.breakpoints import Breakpoint
    from sim.storage.opening import resolve

    resolve(start)
    choose_theme(theme)
    for condition in start.breakpoints:
        Breakpoint.typed(condition)
    raise InputError(f"{why_no_terminal()} To run with no screen: dosadi run --days 30")
