"""Moving a run through time."""

from time import monotonic
from typing import Any

from dosadi_tui.protocol.clock import (
    CancelGoTo,
    CancelRewind,
    GetTickReached,
    GoTo,
    Rewind,
    SetPaused,
    ShiftSpeed,
    Step,
    StepBack,
    TogglePause,
    TryAgain,
)
from dosadi_tui.protocol.request import Replacing
from dosadi_tui.worker.client import Client, Later


def toggle_pause(client: Client, _: TogglePause) -> None:
    client.session.pause(not client.session.pacer.paused)


def set_paused(client: Client, request: SetPaused) -> bool:
    was = client.session.pacer.paused
    if request.paused != was:
        client.session.pause(request.paused)
    return was


def shift_speed(client: Client, request: ShiftSpeed) -> None:
    client.session.pacer.shift(request.by)
    client.session.show_at_once()


def step(client: Client, request: Step) -> None:
    client.run.cancel_rewind()
    client.session.pacer.step(client.sim.tick, request.ticks)


def step_back(client: Client, request: StepBack) -> None:
    start = client.run.rewind.goal if client.run.rewind else client.sim.tick
    if start == 0:
        client.tell("This is the start of the run.")
    else:
        _rewind(client, request, max(0, start - request.ticks))


def rewind(client: Client, request: Rewind) -> None:
    _rewind(client, request, request.tick)


def try_again(client: Client, request: TryAgain) -> Later[None]:
    _rewind(client, request, max(0, request.tick - 1))
    ours = client.run.rewind
    while ours and client.run.rewind is ours:
        yield 0
    if ours and client.sim is ours.copy:  # Or it was cancelled.
        client.session.catch_up()
        client.sim.branch()
        step(client, Step(request.tick - client.sim.tick))


def _rewind(client: Client, request: Replacing[Any], tick: int) -> None:
    client.run.begin_rewind(tick, client.session.lift_check(request, client.name))
    client.session.pacer.pause(True)


def cancel_rewind(client: Client, _: CancelRewind) -> None:
    client.run.cancel_rewind()
    client.session.show_at_once()


def go_to(client: Client, request: GoTo) -> int | None:
    if request.tick <= client.sim.frontier:
        _rewind(client, request, request.tick)
        return None
    client.session.pause()
    step(client, Step(request.tick - client.sim.tick))
    return client.sim.tick


def get_tick_reached(client: Client, _: GetTickReached) -> int | None:
    pacer, tick = client.session.pacer, client.sim.tick
    return tick if pacer.paused and pacer.goal(monotonic(), tick) > tick else None


def cancel_go_to(client: Client, _: CancelGoTo) -> None:
    client.session.pause()
