"""The run's breakpoints. A change is answered with all of them, as they then are."""

from dosadi_tui.protocol.breakpoints import (
    AddBreakpoint,
    BreakpointRow,
    BreakpointRows,
    GetVocabulary,
    ListBreakpoints,
    RemoveBreakpoint,
    ToggleBreakpointLockdown,
    Vocabulary,
)
from dosadi_tui.worker.client import Client
from sim.breakpoints import NAMES_BY_TOPIC, Breakpoint
from sim.core.conditions import UnknownNameError
from sim.core.errors import InputError, quote


def get_vocabulary(client: Client, _: GetVocabulary) -> Vocabulary:
    hidden = client.hidden_names()
    return tuple(
        (topic, tuple(name for name in names if name not in hidden))
        for topic, names in NAMES_BY_TOPIC
    )


def list_breakpoints(client: Client, _: ListBreakpoints) -> BreakpointRows:
    return _rows(client)


def add_breakpoint(client: Client, request: AddBreakpoint) -> BreakpointRows:
    try:
        point = Breakpoint.typed(" ".join(request.condition.split()), request.lockdown)
    except UnknownNameError as error:
        raise InputError(f"{error.problem} The valid names are below.") from None
    client.check_conditions(point.condition)
    if _plain(request.condition) in [_plain(other.condition) for other in client.sim.breakpoints]:
        raise InputError(f"{quote(point.condition)} is a breakpoint already.")
    client.run.add_breakpoint(point)
    return _rows(client)


def remove_breakpoint(client: Client, request: RemoveBreakpoint) -> BreakpointRows:
    client.sim.breakpoints[:] = [
        p for p in client.sim.breakpoints if p.condition != request.condition
    ]
    return _rows(client)


def toggle_lockdown(client: Client, request: ToggleBreakpointLockdown) -> BreakpointRows:
    for point in client.sim.breakpoints:
        if point.condition == request.condition:
            point.lockdown = not point.lockdown
    return _rows(client)


def _rows(client: Client) -> BreakpointRows:
    points = {point.condition: point for point in client.sim.breakpoints}
    return tuple(
        BreakpointRow(text, point.lockdown, point.holding) for text, point in points.items()
    )


def _plain(condition: str) -> str:
    return "".join(condition.lower().split())
