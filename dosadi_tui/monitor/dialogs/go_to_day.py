"""Going to any day: back by a replay, or on past the last one reached."""

import asyncio
import re
from functools import partial
from typing import TYPE_CHECKING

from dosadi_tui.monitor.dialogs.form import see_through
from dosadi_tui.operator.requests import travel
from dosadi_tui.ui.dialogs.dialog import Prompt
from sim.core.clock import LAST_DAY, TICKS_PER_DAY, TICKS_PER_HOUR, day_of, when
from sim.core.errors import InputError, quote

if TYPE_CHECKING:
    from dosadi_tui.monitor.app import Monitor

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
    days = float(found["days"].replace(",", ""))
    tick = round(min(days, LAST_DAY + 1) * TICKS_PER_DAY)
    if found["hours"]:
        # Rounded up, or the clock would show the minute before.
        tick -= (int(found["hours"]) * 60 + int(found["minutes"])) * TICKS_PER_HOUR // -60
    tick = {"": tick, "+": now + tick, "-": now - tick}[found["sign"]]
    if not 0 <= tick <= LAST_DAY * TICKS_PER_DAY:
        raise InputError(f"A run goes from day 0 to day {LAST_DAY:,}. Choose a day between.")
    return tick


async def go_to_day(app: "Monitor") -> None:
    reached = day_of(max(app.frame.tick, app.frame.last_tick))
    question = (
        f"The run has reached day {reached:,}. An earlier day is replayed, "
        "and for a later one it runs on at full speed."
    )
    prompt = Prompt(
        "Go to day",
        question,
        lambda text: read_moment(text, app.frame.tick),
        placeholder="42, 42 14:10, +10 or -3",
        accept="Go there",
    )
    if (tick := await app.ask(prompt)) is not None:
        await go(app, tick)


async def go(app: "Monitor", tick: int) -> None:
    """The header shows the progress of a rewind. Running on shows its own."""
    start = await app.worker.call(travel.set_out, tick)
    if start is None:
        return

    async def look() -> float | None:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        now = await app.worker.call(travel.under_way)
        return None if now is None else (now - start) / (tick - start)

    text = f"Running on to {when(tick)}."
    await see_through(app, "Go to day", text, look, partial(app.worker.call, travel.stop))
