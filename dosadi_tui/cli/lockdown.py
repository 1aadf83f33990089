"""`dosadi lockdown`: throw the switch of a live run, or of a task supervisor, from outside."""

import enum
from typing import Annotated

import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell
from dosadi_tui.client.switch import find_switch
from sim.core.text import printable
from sim.supervision.state import Intervention, Lockdown


class Position(enum.StrEnum):
    on = "on"
    off = "off"
    status = "status"


def command(
    position: Annotated[
        Position, typer.Argument(metavar="on|off|status", case_sensitive=False, show_default=False)
    ],
    target: Annotated[
        str,
        typer.Argument(
            metavar="RUN|DIR",
            help="A live run, by its name or its folder, or a supervisor's folder.",
            autocompletion=options.complete_run,
        ),
    ],
    words: Annotated[
        list[str] | None, typer.Argument(metavar="REASON", help="Why, for the audit log.")
    ] = None,
    reason: Annotated[str, typer.Option("--reason", "-r", help="The same, as an option.")] = "",
) -> None:
    """Halt a live run or a folder's agents, let them go on, or see which it is."""
    switch = find_switch(target, tell)
    if position is Position.status:
        print(_describe(switch.lockdown()))
        return
    reason = " ".join([*(words or []), reason]).strip()
    act = Intervention("lockdown", on=position is Position.on, reason=reason)
    print(_describe(switch.carry_out(act, tell)))


def _describe(lockdown: Lockdown) -> str:
    if not lockdown.on:
        return "Lockdown is off."
    since = f" since {lockdown.since}" if lockdown.since else ""
    by = f", by {lockdown.by}" if lockdown.by else ""
    reason = f": {lockdown.reason}" if lockdown.reason else "."
    return printable(f"Lockdown is on{since}{by}{reason}")
