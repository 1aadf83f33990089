"""Moving a run through time."""

import attrs

from dosadi_tui.protocol.request import Query, Replacing, Request


@attrs.frozen
class TogglePause(Request[None]):
    pass


@attrs.frozen
class SetPaused(Request[bool]):
    """Answers whether it was paused before."""

    paused: bool


@attrs.frozen
class ShiftSpeed(Request[None]):
    """Go to the next speed up, with 1, or down, with -1."""

    by: int


@attrs.frozen
class Step(Request[None]):
    """Pause, and go on by this much."""

    ticks: int


@attrs.frozen
class StepBack(Replacing[None]):
    ticks: int


@attrs.frozen
class Rewind(Replacing[None]):
    """Pause, and begin the replay to `tick`. Frames tell of its progress."""

    tick: int


@attrs.frozen
class TryAgain(Replacing[None]):
    """Go back to `tick`, before its commands, and start a branch there."""

    tick: int


@attrs.frozen
class CancelRewind(Request[None]):
    pass


@attrs.frozen
class GoTo(Replacing[int | None]):
    """Rewind to a moment that is known. For a later one, run on, and answer from which tick."""

    tick: int


@attrs.frozen
class GetTickReached(Query[int | None]):
    """How far `GoTo` has run on. None once it has arrived, or a breakpoint has stopped it."""


@attrs.frozen
class CancelGoTo(Request[None]):
    pass
