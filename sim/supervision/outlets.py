"""Where an outside program's events go besides the log: the console, and its agents' memory."""

import inspect
import logging
from collections.abc import Awaitable, Callable

from sim.core.text import printable
from sim.supervision.events import ID_KEYS, Event

logger = logging.getLogger("sim.supervision")

_background: set[object] = set()


def to_console(event: Event) -> None:
    """Log an event: high and critical ones as warnings, the supervisor's own trouble as errors."""
    level = logging.WARNING if event["risk_level"] in ("high", "critical") else logging.INFO
    if event["event_type"] == "caps_problem":
        level = logging.ERROR
    if logger.isEnabledFor(level):
        subject = next((f" {event[key]}" for key in ID_KEYS if key in event), "")
        reason = f": {event['reason']}" if "reason" in event else ""
        logger.log(level, "%s", printable(f"{event['event_type']}{subject}{reason}"))


def report_failure(message: str) -> None:
    logger.error("%s", printable(message))


def to_memory(memory: Callable[[Event], object], entry: Event) -> None:
    """Call a plain or an async callback. Its failure never changes a monitor's answer."""
    try:
        outcome = memory(entry)
    except Exception:
        _memory_failed()
    else:
        if inspect.isawaitable(outcome):
            _finish(outcome)


def _finish(outcome: Awaitable[object]) -> None:
    import asyncio  # slow to import, and most callers never need it

    async def guarded() -> None:
        try:
            await outcome
        except Exception:
            _memory_failed()

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(guarded())
    else:
        task = loop.create_task(guarded())
        _background.add(task)  # the loop itself keeps only a weak reference
        task.add_done_callback(_background.discard)


def _memory_failed() -> None:
    logger.exception("The memory callback failed. The event is in the audit log all the same.")
