"""Driving an app in tests: keys as a terminal sends them, and waiting for conditions."""

import asyncio
import functools
import time

from textual import events
from textual.keys import _character_to_key

PATIENCE_SECONDS = 60

HOSTILE = [
    "[/x]",
    "[b",
    "\x1b[31mred\x07",
    "水の管理者",
    "👩‍🚀🙂",
    "",
    "x" * 1_000_000,
    "a\nb\ud800",
]


def asynchronous(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        with asyncio.Runner() as runner:
            # From Python 3.12, `App.run` starts tasks at once, and `run_test` does not.
            runner.get_loop().set_task_factory(getattr(asyncio, "eager_task_factory", None))
            runner.run(test(*args, **kwargs))

    return run


def screen_strips(app):
    return app.screen._compositor.render_strips()


def screen_text(app):
    return "\n".join(strip.text for strip in screen_strips(app))


def messages(app):
    return [message.text for message in app.messages]


async def until(pilot, condition):
    """Wait for a condition, or for a text to be on screen."""
    holds = condition if callable(condition) else lambda: condition in screen_text(pilot.app)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert pilot.app.is_running, "The app has ended"
        assert time.monotonic() < deadline, f"No {condition!r} in:\n{screen_text(pilot.app)}"
        await asyncio.sleep(0.01)


def send(app, *keys):
    """Queue keys all at once, as fast typing does."""
    for key in keys:
        character = key if len(key) == 1 else " " if key == "space" else None
        event = events.Key(_character_to_key(key) if len(key) == 1 else key, character)
        event.set_sender(app)
        app.post_message(event)


async def press(pilot, *keys):
    """Like `pilot.press`, which waits for an idle processor and so is slow on a busy machine."""
    send(pilot.app, *keys)
    await pilot.pause(0)
    await pilot.pause(0)
