"""`dosadi lockdown`: throw a task supervisor's switch from another terminal."""

import enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.core.errors import DosadiError, InputError
from sim.core.files import reason as why
from sim.core.text import printable
from sim.supervision import layout

if TYPE_CHECKING:
    from sim.supervision.state import Lockdown


class Position(enum.StrEnum):
    on = "on"
    off = "off"
    status = "status"


def command(
    position: Annotated[
        Position, typer.Argument(metavar="on|off|status", case_sensitive=False, show_default=False)
    ],
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR",
            help="A supervisor's folder, or a live simulation's run folder.",
            readable=False,
        ),
    ],
    words: Annotated[
        list[str] | None, typer.Argument(metavar="REASON", help="Why, for the audit log.")
    ] = None,
    reason: Annotated[str, typer.Option("--reason", "-r", help="The same, as an option.")] = "",
) -> None:
    """Stop every supervised agent in a folder, let them go on, or see which it is."""
    from sim.supervision import control
    from sim.supervision.switchboard import Request

    reason = " ".join([*(words or []), reason]).strip()
    folder = _supervised_folder(folder)
    before = control.inspect(folder, halts=False)
    if position is Position.status:
        if before.simulation and not before.live:
            last = "on" if before.lockdown.on else "off"
            raise DosadiError(f"The simulation in {folder} is not live. Lockdown was last {last}.")
        typer.echo(_describe(before.lockdown))
        return
    on = position is Position.on
    request = Request("lockdown", on=on, reason=reason, by=control.operator_name())
    control.carry_out(folder, request, _warn)
    if before.lockdown.on == on:
        _warn(f"Lockdown was already {position}.")
    # A run that has confirmed may have been unable to publish the details.
    after = control.inspect(folder, halts=False).lockdown
    typer.echo(_describe(after) if after.on == on else f"Lockdown is {position}.")


def _supervised_folder(path: Path) -> Path:
    from sim.supervision.control import live_run_in
    from sim.supervision.switchboard import is_run

    # A mistyped folder is never created: that would look like safety and stop nobody.
    try:
        if path.name == layout.LOG and not path.is_dir():
            path = path.parent
        if not path.is_dir():
            problem = "is not a folder" if path.exists() else "does not exist"
            raise InputError(f"{path} {problem}. Name the folder that holds {layout.LOG}.")
    except OSError as error:
        raise InputError(f"Cannot look at {path}: {why(error)}.") from None
    try:
        folder = live_run_in(path)
        if folder != path:
            _warn(f"Using the live run in {folder}.")
        if not (
            is_run(folder) or (folder / layout.LOG).exists() or layout.archives(folder / layout.LOG)
        ):
            _warn(f"No supervisor has logged in {folder} yet. Is it the right folder?")
    except OSError:
        return path  # unreadable, which counts as lockdown
    return folder


def _describe(lockdown: "Lockdown") -> str:
    if not lockdown.on:
        return "Lockdown is off."
    since = f" since {lockdown.since}" if lockdown.since else ""
    by = f", by {lockdown.by}" if lockdown.by else ""
    reason = f": {lockdown.reason}" if lockdown.reason else "."
    return printable(f"Lockdown is on{since}{by}{reason}")


def _warn(message: str) -> None:
    typer.echo(printable(message), err=True)
