"""`dosadi watch`: follow a task supervisor's log."""

import contextlib
import os
import shlex
import sys
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from dosadi_tui.cli import options
from dosadi_tui.client import runs
from dosadi_tui.protocol.registry import live_runs
from dosadi_tui.ui.terminal import has_terminal, prepare_terminal
from sim.core.errors import DosadiError, InputError, StorageError
from sim.core.files import user_path
from sim.live.housekeeping import run_folders
from sim.supervision.layout import LOG

_LINES = 1000
_UNPACKERS = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "zstd"}


def command(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="A task_log.jsonl or its folder, which need not exist yet, or a live run. "
            "- reads a pipe.",
            parser=user_path,
        ),
    ],
    plain: Annotated[
        bool, typer.Option("--plain", help="Print lines, as when the output is piped.")
    ] = False,
    once: Annotated[bool, typer.Option("--once", help="Print what is there, and exit.")] = False,
    lines: Annotated[
        int,
        typer.Option(
            "--lines", "-n", metavar="N", min=0, help="Start this many lines from the end."
        ),
    ] = _LINES,
    everything: Annotated[
        bool, typer.Option("--all", help="Start at the very beginning, rotated files included.")
    ] = False,
    theme: options.Theme = None,
) -> None:
    """Follow a task supervisor's log; halt, resume and lock down from it."""
    from dosadi_tui.cli.log_lines import print_log, print_stream
    from sim.supervision.follow import Follower

    if str(path) == "-":
        with contextlib.suppress(KeyboardInterrupt):
            print_stream(_piped_input())
        return
    _refuse_compressed(path)
    path = _log_meant_by(path)
    with contextlib.closing(Follower(path, None if everything else lines)) as follower:
        if plain or once or not has_terminal():
            with contextlib.suppress(KeyboardInterrupt):
                print_log(follower, once=once)
        else:
            prepare_terminal()
            from dosadi_tui.watch.app import WatchApp

            raise typer.Exit(WatchApp(follower, theme).run_to_exit_code())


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


def _log_meant_by(path: Path) -> Path:
    """`path` itself, unless it is a live run's name or the folder in which runs are saved."""
    entries = []
    with contextlib.suppress(StorageError):  # A log can be read without knowing what is live.
        entries = runs.runs_meant_by(str(path), live_runs())
    if len(entries) > 1:
        raise runs.several(entries)
    if entries and os.path.realpath(path) not in entries[0].folders:
        if not entries[0].folders:
            raise InputError(f"{entries[0].name} keeps no log. To see it: dosadi attach {path}")
        return Path(entries[0].folders[-1])
    if (ended := run_folders(path)) and not os.path.lexists(path / LOG):
        raise DosadiError(f"No simulation in {path} is live. The newest run is {ended[-1]}.")
    return path
