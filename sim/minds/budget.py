"""What language models have used, and the cap on it."""

import threading

import attrs

from sim.core.text import plural
from sim.minds.errors import MindError
from sim.storage.start import MAX_CALLS, MAX_TOKENS, Start

_COUNTING = threading.RLock()


@attrs.frozen
class Usage:
    calls: int = 0
    tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.calls + other.calls, self.tokens + other.tokens)

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(self.calls - other.calls, self.tokens - other.tokens)

    def __str__(self) -> str:
        return f"{plural(self.calls, 'call')}, {plural(self.tokens, 'token')}"


@attrs.define
class Budget:
    """It counts what one command spends, on every branch. Replaying the record is free."""

    cap: Usage = Usage(MAX_CALLS, MAX_TOKENS)
    used: Usage = Usage()

    @classmethod
    def of(cls, start: Start) -> "Budget":
        return cls(Usage(start.max_calls, start.max_tokens))

    def check(self) -> None:
        """Raises `MindError` if no further call may be made."""
        for unit, used, cap in (
            ("call", self.used.calls, self.cap.calls),
            ("token", self.used.tokens, self.cap.tokens),
        ):
            if used >= cap:
                raise MindError(
                    f"The cap of {plural(cap, unit)} to language models is reached. "
                    f"To allow more, give --max-{unit}s."
                )

    def begin_call(self) -> None:
        """Seats call at once, so the check and the count are one step."""
        with _COUNTING:
            self.check()
            self.add(Usage(calls=1))

    def add(self, usage: Usage) -> None:
        with _COUNTING:
            self.used += usage
