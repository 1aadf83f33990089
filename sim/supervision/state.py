"""What an operator sees of a supervised folder, whether a simulation or a program runs in it."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from sim.supervision.events import UNEXPLAINED


@attrs.frozen
class LockdownState:
    """Whether a lockdown is on, and since when, by whom and why."""

    on: bool = False
    since: str = ""
    by: str = ""
    reason: str = ""
    source: str = ""
    """The folder that it was thrown in, if that is another than the one that was asked."""
    lifts: str = ""
    """When it will lift itself, if it will. Only a simulation's can."""

    @classmethod
    def engaged(cls, note: Mapping[str, Any], source: str = "") -> "LockdownState":
        """A lockdown, with whatever details a note on disk can give."""
        if not note:
            reason = "The marker is empty or unreadable, which counts as lockdown"
            return cls(True, reason=reason, source=source)
        since, by, reason = (str(note.get(key) or "") for key in ("since", "by", "reason"))
        return cls(True, since, by, "" if reason == UNEXPLAINED[True] else reason, source)


@attrs.frozen
class Intervention:
    """What an operator can do from outside: throw the lockdown, or halt or resume one `target`."""

    kind: Literal["lockdown", "halt", "resume"]
    on: bool = False
    target: str = ""
    reason: str = ""
    hours: float | None = None
    """The simulated hours after which a run's lockdown lifts itself."""
