"""Calling a function of the user's, in whichever process holds it."""

import weakref
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from sim.governance.outside import Answer, Question
from sim.minds.checks import UnusableError
from sim.minds.errors import MindError
from sim.minds.mind import Mind, Occasion
from sim.minds.roles import role_of

if TYPE_CHECKING:
    import asyncio


class UserFunction(Mind):
    """Its mistakes stop the run, so that they are mended."""

    def __init__(self, function: Callable[..., object], has_terminal: bool = True) -> None:
        """Unless ctrl+c can reach it, `KeyboardInterrupt` is a mistake like any other."""
        self.function = function
        self._interruption = (KeyboardInterrupt,) if has_terminal else ()
        self._loop: asyncio.AbstractEventLoop | None = None

    def answer(self, question: Question, occasion: Occasion) -> Answer:
        return self.call(question)

    def call(self, question: Question) -> Answer:
        """Its checked answer. Raises `MindError`."""
        try:
            given = self.function(question.subject)
            if isinstance(given, Awaitable):
                given = self._wait_for(given)
            return role_of(question).check(given, question.subject)
        except UnusableError as error:
            raise MindError(f"{question.source} {error}") from None
        except self._interruption:
            raise
        except BaseException as error:  # Even `sys.exit` must not end the run unsaved.
            raise MindError.raised_by(question.source, error) from error

    def _wait_for(self, awaitable: Awaitable[object]) -> object:
        """On one loop for all calls, since a client or a lock that the code keeps is tied to it."""
        import asyncio  # It is slow to import, and most code needs none.
        from concurrent.futures import ThreadPoolExecutor

        if self._loop is None or self._loop.is_running():
            self._loop = asyncio.new_event_loop()
            weakref.finalize(self, self._loop.close).atexit = False
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:  # As in a notebook: a thread cannot run two loops.
            with ThreadPoolExecutor(1) as other:
                return other.submit(self._loop.run_until_complete, awaitable).result()
        return self._loop.run_until_complete(awaitable)
