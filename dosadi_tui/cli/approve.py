"""`dosadi approve`: list the tool calls that a guard holds, and answer one."""

import json
import os
import shlex
from pathlib import Path
from typing import Annotated

import attrs
import typer

from dosadi_tui.cli.output import tell
from dosadi_tui.client.runs import user_name
from sim.core.errors import InputError
from sim.core.files import user_path
from sim.core.text import printable
from sim.supervision.approvals import find_call, held_calls, spelled_out
from sim.supervision.control import answer_call


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The supervisor's folder.", parser=user_path)
    ],
    call_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="The call. Without it, they are listed.")
    ] = None,
    deny: Annotated[bool, typer.Option("--deny", help="Refuse the call.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the calls as JSON.")] = False,
) -> None:
    """Let a tool call that a guard holds through, refuse it, or list those that wait."""
    if not os.path.isdir(folder):  # noqa: PTH112
        raise InputError(f"{folder} is not a folder. Name the guard's --dir.")
    where = shlex.quote(str(folder))
    if call_id is None and deny:
        raise InputError(f"--deny needs the ID of a call. To list them: dosadi approve {where}")
    calls = held_calls(folder) if call_id is None else [find_call(folder, call_id)]
    if call_id is not None:
        answer_call(folder, calls[0], not deny, user_name(), tell)
    if as_json:
        print(json.dumps([attrs.asdict(call) for call in calls], indent=2))
    elif call_id is not None:
        call = calls[0]
        print(printable(f"{'Denied' if deny else 'Approved'} {call.tool} for {call.task}."))
    elif calls:
        for call in calls:
            print(spelled_out(f"{call.id}  {call.task}  {call.tool}"))
            # Indented, so that no argument can pass for another call's heading.
            print(*(f"    {line}" for line in call.lines()), "", sep="\n")
        print(f"To answer one: dosadi approve {where} ID [--deny]")
    else:
        print("No call waits for approval.")
