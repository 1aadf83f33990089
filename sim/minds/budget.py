"""What language models have used, and the cap on it."""

import contextlib
import threading
from collections.abc import Iterator

import attrs

from sim.core.text import plural
from sim.minds.errors import MindError
from sim.storage.start import LLM_TIMEOUT_SECONDS, MAX_CALLS, MAX_TOKENS, StartOptions

LEAST_REPLY_TOKENS = 100
"""No call is made with less room than this for its reply."""
_COUNTING = threading.Condition()


@attrs.frozen
class Usage:
    calls: int = 0
    tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.calls + other.calls, self.tokens + other.tokens)

    def __str__(self) -> str:
        return f"{plural(self.calls, 'call')}, {plural(self.tokens, 'token')}"


@attrs.define
class Budget:
    """It counts what one command spends, in all its runs. Replaying the record is free."""

    cap: Usage = Usage(MAX_CALLS, MAX_TOKENS)
    used: Usage = Usage()
    timeout: float = LLM_TIMEOUT_SECONDS
    """How many seconds one call may take."""
    _held: int = attrs.field(default=0, init=False)
    """The most tokens that the calls under way could use."""
    _dearest: int = attrs.field(default=0, init=False)
    """The most that a call has used. A server may count more than it is asked to keep to."""
    _closed: bool = attrs.field(default=False, init=False)

    @classmethod
    def of(cls, start: StartOptions) -> "Budget":
        return cls(Usage(start.max_calls, start.max_tokens), timeout=start.llm_timeout)

    @contextlib.contextmanager
    def call(self, prompt_tokens: int, reply_tokens: int) -> Iterator[int]:
        """Around each request, it gives the tokens that the reply may have. Raises `MindError`.

        Near the cap, calls go one at a time, and a reply is allowed only what is left.
        """
        with _COUNTING:
            _COUNTING.wait_for(
                lambda: not self._held or self._held + prompt_tokens + reply_tokens <= self._left
            )
            if self._closed:
                raise MindError("The command is ending.")
            if self.used.calls >= self.cap.calls:
                raise cap_reached(self.cap.calls, "call")
            if self._left < max(prompt_tokens + LEAST_REPLY_TOKENS, self._dearest):
                raise cap_reached(self.cap.tokens, "token")
            most_tokens = min(prompt_tokens + reply_tokens, self._left)
            self.used += Usage(calls=1)
            self._held += most_tokens
        try:
            yield most_tokens - prompt_tokens
        finally:
            with _COUNTING:
                self._held -= most_tokens
                _COUNTING.notify_all()

    def charge(self, tokens: int) -> None:
        """For one call, before it ends."""
        with _COUNTING:
            self.used += Usage(tokens=tokens)
            self._dearest = max(self._dearest, tokens)

    def close(self) -> None:
        """No further call is made."""
        self._closed = True

    @property
    def _left(self) -> int:
        return self.cap.tokens - self.used.tokens


def cap_reached(cap: int, unit: str) -> MindError:
    return MindError(
        f"The cap of {plural(cap, unit)} to language models is reached. "
        f"To allow more, give --max-{unit}s."
    )
