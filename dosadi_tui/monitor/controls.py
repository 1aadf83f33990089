"""The operator's controls over time and the lockdown."""

from typing import TYPE_CHECKING

from dosadi_tui.ui.dialogs.dialog import Confirm
from dosadi_tui.worker import requests
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR, when

if TYPE_CHECKING:
    from dosadi_tui.monitor.app import Monitor


async def pause(app: "Monitor") -> None:
    await app.worker.call(requests.toggle_pause)


async def faster(app: "Monitor") -> None:
    await app.worker.call(requests.shift_speed, +1)


async def slower(app: "Monitor") -> None:
    await app.worker.call(requests.shift_speed, -1)


async def step_hour(app: "Monitor") -> None:
    await app.worker.call(requests.step, TICKS_PER_HOUR)


async def step_day(app: "Monitor") -> None:
    await app.worker.call(requests.step, TICKS_PER_DAY)


async def back_a_day(app: "Monitor") -> None:
    await app.worker.call(requests.step_back, TICKS_PER_DAY)


async def throw_lockdown(app: "Monitor") -> None:
    asked = app.lockdowns_asked
    on = not (asked[-1] if asked else app.frame.lockdown.active)
    asked.append(on)
    app.show_lockdown(app.frame.lockdown)
    state = None
    try:
        state = await app.worker.call(requests.set_lockdown, on)
    finally:
        asked.pop(0)
        app.show_lockdown(state or app.frame.lockdown)


async def go_to(app: "Monitor", tick: int) -> None:
    """Rewind, or wind on, to `tick`. The header shows the progress."""
    app.go_home()
    await app.worker.call(requests.rewind, tick)


async def offer_rewind(app: "Monitor", tick: int) -> None:
    question = (
        f"Go to {when(tick)}? Playing on from there repeats what happened. "
        "A new command starts a branch, and the future it replaces stays among the saves."
    )
    if await app.ask(Confirm("Rewind", question, accept="Go there")):
        await go_to(app, tick)


def has_moment(app: "Monitor") -> bool:
    return app.link is not None and app.link.tick is not None


async def go_to_moment(app: "Monitor") -> None:
    if app.link and app.link.tick is not None:
        await offer_rewind(app, app.link.tick)
