"""`dosadi lockdown`: throw the switch of a live run, or of a task supervisor, from outside."""

import enum
from typing import Annotated

import typer

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell
from dosadi_tui.client.switch import FolderSwitch, JointSwitch, RunSwitch, find_switch
from dosadi_tui.protocol.registry import live_runs
from sim.commands import LEAST_HOURS, MOST_HOURS
from sim.core.errors import InputError
from sim.core.text import printable
from sim.core.typed_numbers import read_number
from sim.supervision.control import caps_problem_in
from sim.supervision.state import Intervention, LockdownState


class Position(enum.StrEnum):
    on = "on"
    off = "off"
    status = "status"


def command(
    position: Annotated[Position, typer.Argument(metavar="on|off|status", case_sensitive=False)],
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="RUN|DIR",
            help="A live run, by its name or its folder, or a supervisor's folder.",
            autocompletion=options.complete_run,
        ),
    ] = None,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="REASON", help="Why, for the audit log.")
    ] = None,
    reason: Annotated[
        str, typer.Option("--reason", "-r", metavar="TEXT", help="The same, as an option.")
    ] = "",
    hours: Annotated[
        str | None,
        typer.Option(metavar="H", help="Let a run's lockdown lift itself after H simulated hours."),
    ] = None,
) -> None:
    """Halt a live run or a folder's agents, let them go on, or see which it is."""
    if not (target and target.strip()):  # As from a variable that is not set.
        raise _no_target(position)
    lasting = None if hours is None else _read_hours(hours, position)
    switch = find_switch(target, tell)
    if lasting and not isinstance(switch, RunSwitch):
        raise InputError(
            "--hours is for a live run: the lockdown of real agents never lifts itself. "
            "Nothing was locked. Leave it out, or name the run."
        )
    if position is Position.status:
        for part in switch.parts if isinstance(switch, JointSwitch) else [switch]:
            whose = part.entry.name if isinstance(part, RunSwitch) else "Agents"
            print(f"{whose}: " * (part is not switch) + _describe(part.lockdown()))
            if isinstance(part, FolderSwitch) and (problem := caps_problem_in(part.folder)):
                tell(problem)
        return
    reason = " ".join([*(words or []), reason]).strip()
    act = Intervention("lockdown", on=position is Position.on, reason=reason, hours=lasting)
    print(_describe(switch.intervene(act, tell)))


def _no_target(position: Position) -> InputError:
    """Even a lone run is not guessed: whoever meant their agents would think them stopped."""
    message = "Nothing was changed. Name the folder of your agents"
    if names := [each.name for each in live_runs()]:
        message += f", or a live run ({', '.join(names)})"
    return InputError(f"{message}, as in: dosadi lockdown {position} {[*names, 'fleet'][0]}")


def _read_hours(typed: str, position: Position) -> float:
    if position is not Position.on:
        raise InputError(f"--hours goes only with `lockdown on`, not with `lockdown {position}`.")
    hours = read_number(typed.lower().removesuffix("h"), "--hours")
    if not LEAST_HOURS <= hours <= MOST_HOURS:
        raise InputError(f"--hours must be from {LEAST_HOURS} to {MOST_HOURS:,}.")
    return float(hours)


def _describe(lockdown: LockdownState) -> str:
    if not lockdown.on:
        return "Lockdown is off."
    source = f" for all of {lockdown.source}" if lockdown.source else ""
    since = f" since {lockdown.since}" if lockdown.since else ""
    by = f", by {lockdown.by}" if lockdown.by else ""
    lifts = f", and lifts itself {lockdown.lifts}" if lockdown.lifts else ""
    reason = f": {lockdown.reason}" if lockdown.reason else "."
    return printable(f"Lockdown is on{source}{since}{by}{lifts}{reason}")
