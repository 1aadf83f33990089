"""The base of every request. Its type argument is the type of its reply."""

import time
from typing import Any, Generic, Self, TypeVar, get_args

import attrs

Reply = TypeVar("Reply")


class Request(Generic[Reply]):
    """Subclass it with `attrs.frozen`, and give it a row in `worker/handlers/__init__.py`.

    Fields and replies hold text, numbers, paths, tuples and frozen classes of those.
    """

    @classmethod
    def reply_type(cls) -> Any:
        (base,) = vars(cls)["__orig_bases__"]
        return get_args(base)[0]


class Query(Request[Reply]):
    """A request that leaves the run's course alone, and so is open to a read-only viewer."""


@attrs.frozen
class Timed(Request[Reply]):
    """A request that knows when it was made, so that it cannot lift what was thrown after that."""

    made: float = attrs.field(factory=time.monotonic, kw_only=True, eq=False, repr=False)


@attrs.frozen
class Replacing(Timed[Reply]):
    """A request that puts another moment, or another run, in the place of the present one.

    If that would end a lockdown or a quarantine, it raises `WouldLiftError` unless it is confirmed.
    """

    confirmed: bool = attrs.field(default=False, kw_only=True)

    def confirm(self) -> Self:
        """The request to send if the user agrees. Make it before asking: see `Timed`."""
        return attrs.evolve(self, confirmed=True, made=time.monotonic())
