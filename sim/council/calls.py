"""Calling the user's function, which may be sync or async, and may raise or never return."""

import asyncio
import contextvars
import inspect
import re
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")
LlmFunction = Callable[[str], str | Awaitable[str]]

_TAG = r"(?:think|thinking|thought|reasoning)"
_OPEN = rf"(?:<{_TAG}>|\[think\]|<\|channel\|>analysis)"
_CLOSE = rf"(?:</{_TAG}>|\[/think\]|<\|channel\|>final<\|message\|>)"
_REASONING = re.compile(
    # A server that opens the block in its chat template sends only the closing tag.
    rf"\A(?:(?!{_OPEN}).)*?(?<!`){_CLOSE}"
    r"|(?P<code>```.*?```|`[^`\n]*`)"
    # A reply that ran out of tokens never closes its block.
    rf"|^[ ]*{_OPEN}.*?(?:{_CLOSE}|\Z)"
    rf"|{_OPEN}(?:(?!{_OPEN}).)*?{_CLOSE}",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)


class NoReplyError(Exception):
    """Why there is no text to go on with."""


async def ask(function: LlmFunction, prompt: str) -> str:
    """The reply of `function` to `prompt`. Raises `NoReplyError` if it gives no text."""
    if inspect.iscoroutinefunction(function):
        reply: object = await function(prompt)
    else:
        reply = await _in_thread(function, prompt)
        if inspect.isawaitable(reply):
            reply = await reply
    if not isinstance(reply, str | None):
        raise NoReplyError(f"llm_func must return a str, not {type(reply).__name__}")
    if not reply or reply.isspace():
        raise NoReplyError("llm_func returned no text")
    return reply


def without_reasoning(reply: str) -> str:
    """`reply` without the blocks in which a model thinks aloud. Tags in code are left alone."""
    text = _REASONING.sub(lambda found: found["code"] or "", reply)
    return reply if text == reply else text.strip()


async def within(seconds: float, work: Coroutine[Any, Any, T]) -> T:
    """What `work` returns. Whatever else it does becomes a `NoReplyError`."""
    # Unlike `wait_for`, this does not wait on a call that ignores its cancellation.
    task = asyncio.create_task(work)
    try:
        done, _ = await asyncio.wait([task], timeout=seconds)
    finally:
        task.cancel()
    if not done:
        raise NoReplyError(f"No reply within {seconds:g} s")
    if task.cancelled():
        raise NoReplyError("The call was cancelled")
    if error := task.exception():
        ours = isinstance(error, NoReplyError)
        raise NoReplyError(str(error) if ours else f"{type(error).__name__}: {error}")
    return task.result()


def _in_thread(function: LlmFunction, prompt: str) -> Awaitable[object]:
    """Not the loop's pool: a call that hangs there would hold up later rounds, and the exit."""
    future: Future[object] = Future()
    future.set_running_or_notify_cancel()

    def call() -> None:
        try:
            future.set_result(function(prompt))
        except BaseException as error:  # a future cannot carry `StopIteration` or `SystemExit`
            future.set_exception(NoReplyError(f"{type(error).__name__}: {error}"))

    threading.Thread(target=contextvars.copy_context().run, args=(call,), daemon=True).start()
    return asyncio.wrap_future(future)
