"""Going to any moment: back by a replay, or on past the last one reached."""

import asyncio
import math
import re
from functools import partial

from dosadi_tui.monitor.dialogs.progress import show_progress
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.clock import CancelGoTo, GetTickReached, GoTo, Rewind
from dosadi_tui.ui.dialogs.questions import Confirm, ConfirmByKey, Prompt
from sim.core.clock import LAST_DAY, TICKS_PER_DAY, TICKS_PER_HOUR, day_of, when
from sim.core.errors import InputError, quote
from sim.core.typed_numbers import refuse_ambiguous

_MOMENT = re.compile(
    r"(?:d|day)? *(?P<sign>[-+]?) *(?P<days>[0-9]{1,9}(?:,[0-9]{3})*(?:\.[0-9]+)?)"
    r"(?: +(?P<hours>[01]?[0-9]|2[0-3]):(?P<minutes>[0-5][0-9]))?"
)
_SECONDS_BETWEEN_LOOKS = 0.1


def read_moment(text: str, now: int) -> int:
    """The tick meant by `42`, `day 42 14:10`, or `+10` and `-3`, which count from `now`."""
    found = _MOMENT.fullmatch(text.lower())
    if not found or (found["sign"] and found["hours"]):
        raise InputError(f"{quote(text)} is no day. Write it like 42, 42 14:10, +10 or -3.")
    refuse_ambiguous(found["days"], "The day")
    days = float(found["days"].replace(",", ""))
    tick = round(min(days, LAST_DAY + 1) * TICKS_PER_DAY)
    if found["hours"]:
        # Rounded up, or the clock would show the minute before.
        tick += math.ceil((int(found["hours"]) * 60 + int(found["minutes"])) * TICKS_PER_HOUR / 60)
    tick = {"": tick, "+": now + tick, "-": now - tick}[found["sign"]]
    if not 0 <= tick <= LAST_DAY * TICKS_PER_DAY:
        raise InputError(f"A run goes from day 0 to day {LAST_DAY:,}. Choose a day between.")
    return tick


async def go_to_day(monitor: Monitor) -> None:
    reached = day_of(max(monitor.frame.tick, monitor.frame.last_tick))
    question = (
        f"The run has reached day {reached:,}. An earlier day is replayed, "
        "and for a later one it runs on at full speed."
    )
    prompt = Prompt(
        "Go to day",
        question,
        lambda text: read_moment(text, monitor.frame.tick),
        placeholder="42, 42 14:10, +10 or -3",
        accept="Go there",
    )
    if (tick := await monitor.ask(prompt)) is not None:
        await go_to(monitor, tick)


async def go_to(monitor: Monitor, tick: int) -> None:
    """The header shows the progress of a rewind. Running on shows its own."""
    start = await monitor.call(GoTo(tick))
    if start is None:
        return

    async def look() -> float | None:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        now = await monitor.call(GetTickReached())
        return None if now is None else (now - start) / (tick - start)

    text = f"Running on to {when(tick)}."
    await show_progress(monitor, "Go to day", text, look, partial(monitor.call, CancelGoTo()))


async def offer_rewind(monitor: Monitor, tick: int, *, asked_for: bool = False) -> None:
    """Enter confirms only a rewind that was asked for, and not one that a link or click offers."""
    question = (
        f"Go to {when(tick)}? Playing on from there repeats what happened. "
        "A new command starts a branch, and the future it replaces stays among the saves."
    )
    if await monitor.ask((Confirm if asked_for else ConfirmByKey)("Rewind", question, "Go there")):
        monitor.go_home()
        await monitor.call(Rewind(tick))


def has_moment(monitor: Monitor) -> bool:
    return monitor.link is not None and monitor.link.tick is not None


async def go_to_moment(monitor: Monitor) -> None:
    if monitor.link and monitor.link.tick is not None:
        await offer_rewind(monitor, monitor.link.tick, asked_for=True)
