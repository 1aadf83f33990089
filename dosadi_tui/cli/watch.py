"""`dosadi watch`: follow a task supervisor's log."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from sim.core.errors import InputError
from sim.core.files import reason

_LINES = 1000


def command(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="A task_log.jsonl or its folder. It need not exist yet.",
            readable=False,
        ),
    ],
    plain: Annotated[
        bool, typer.Option("--plain", help="Print lines, as when the output is piped.")
    ] = False,
    once: Annotated[bool, typer.Option("--once", help="Print what is there, and exit.")] = False,
    lines: Annotated[
        int, typer.Option("--lines", "-n", min=0, help="Start this many lines from the end.")
    ] = _LINES,
    everything: Annotated[
        bool, typer.Option("--all", help="Start at the very beginning, rotated files included.")
    ] = False,
    theme: Annotated[str | None, typer.Option(metavar="NAME", help="The colours to use.")] = None,
) -> None:
    """Follow a task supervisor's log; halt, resume and lock down from it."""
    from dosadi_tui.watch.plain import print_log
    from sim.supervision.control import live_run_in
    from sim.supervision.follow import Follower

    try:
        path = live_run_in(path) if path.is_dir() else path
    except OSError as error:
        raise InputError(f"Cannot look at {path}: {reason(error)}.") from None
    with contextlib.closing(Follower(path, None if everything else lines)) as follower:
        if plain or once or not (sys.stdout.isatty() and sys.stdin.isatty()):
            try:
                print_log(follower, once=once)
            except KeyboardInterrupt:
                pass
            except BrokenPipeError:
                # As with `| head`. Python would complain again when it flushes at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            from dosadi_tui.watch.app import WatchApp

            app = WatchApp(follower, theme)
            app.run()
            raise typer.Exit(app.return_code or 0)
