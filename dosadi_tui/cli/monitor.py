"""`dosadi [SOURCE]`: the monitor."""

import math
import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from dosadi_tui.cli import options
from sim.core.errors import InputError, quote

if TYPE_CHECKING:
    from sim.storage.start import Start


def _complete_theme(incomplete: str) -> list[str]:
    from dosadi_tui.ui.themes import theme_files

    return [name for name in theme_files() if name.startswith(incomplete)]


Speed = Annotated[
    str | None,
    typer.Option(metavar="DAYS_PER_SECOND|max", help="How fast the colony runs. Default: 0.25."),
]
Paused = Annotated[bool, typer.Option("--paused", help="Start paused.")]
Theme = Annotated[
    str | None, typer.Option(metavar="NAME", help="The colours.", autocompletion=_complete_theme)
]
Breakpoints = Annotated[
    list[str] | None,
    typer.Option("--break", metavar="COND", help="Pause when this becomes true, as in 'firing'."),
]


def command(
    source: options.Source = None,
    seed: options.Seed = None,
    population: options.Population = None,
    presets: options.Presets = None,
    configs: options.Configs = None,
    assignments: options.Assignments = None,
    saves: options.Saves = None,
    speed: Speed = None,
    paused: Paused = False,
    theme: Theme = None,
    breakpoints: Breakpoints = None,
) -> None:
    """Watch a governed colony live. With no SOURCE: the default scenario, with a fresh seed."""
    start = options.start_of(
        source, seed, population, presets, configs, assignments, saves, breakpoints
    )
    show(start, speed, paused, theme)


def show(start: "Start", speed: str | None, paused: bool, theme: str | None) -> None:
    days_a_second = None if speed is None else parse_speed(speed)
    if not (os.isatty(0) and sys.stdout.isatty()):
        _refuse_without_terminal(start, theme)
    from dosadi_tui.monitor.launch import run_monitor

    raise typer.Exit(run_monitor(start, speed=days_a_second, paused=paused, theme=theme))


def parse_speed(text: str) -> float:
    if text.strip().lower() == "max":
        return math.inf
    try:
        speed = float(text)
    except ValueError:
        speed = math.nan
    if not 0.001 <= speed <= 100_000:
        raise InputError(f"--speed must be max, or days a second from 0.001 up, not {quote(text)}.")
    return speed


def _refuse_without_terminal(start: "Start", theme: str | None) -> None:
    """Bad input is named first, as it would be in a terminal."""
    from dosadi_tui.ui.themes import choose_theme
    from sim.breakpoints import Breakpoint
    from sim.storage.opening import resolve

    resolve(start)
    choose_theme(theme)
    for condition in start.breakpoints:
        Breakpoint(condition)
    raise InputError(
        "The monitor needs a terminal, and this is none. To run without one: dosadi run --days 30"
    )
