"""`dosadi watch`: follow a task supervisor's log."""

import contextlib
import shlex
import sys
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from sim.core.errors import InputError
from sim.core.files import reason, user_path

_LINES = 1000
_UNPACKERS = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "zstd"}


def command(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="A task_log.jsonl or its folder. It need not exist yet. - reads a pipe.",
            parser=user_path,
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
    from dosadi_tui.cli.log_lines import print_log, print_stream
    from sim.supervision.control import live_run_in
    from sim.supervision.follow import Follower

    if str(path) == "-":
        with contextlib.suppress(KeyboardInterrupt):
            print_stream(_piped_input())
        return
    _refuse_compressed(path)
    try:
        path = live_run_in(path) if path.is_dir() else path
    except OSError as error:
        raise InputError(f"Cannot look at {path}: {reason(error)}.") from None
    with contextlib.closing(Follower(path, None if everything else lines)) as follower:
        if plain or once or not (sys.stdout.isatty() and sys.stdin.isatty()):
            with contextlib.suppress(KeyboardInterrupt):
                print_log(follower, once=once)
        else:
            from dosadi_tui.watch.app import WatchApp

            app = WatchApp(follower, theme)
            app.run()
            raise typer.Exit(app.return_code or 0)


def _piped_input() -> BinaryIO:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped in. Write, for example: cat LOG | dosadi watch -")
    return sys.stdin.buffer


def _refuse_compressed(path: Path) -> None:
    if unpacker := _UNPACKERS.get(path.suffix.lower()):
        raise InputError(
            f"{path} is compressed, and has no readable line. "
            f"Read it with: {unpacker} -dc {shlex.quote(str(path))} | dosadi watch -"
        )
