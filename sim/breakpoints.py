"""Breakpoints: conditions that stop a run at the tick at which they become true."""

from collections.abc import Callable, Sequence

import attrs

from sim.colony.reports import AdminLogEntry
from sim.core.conditions import condition
from sim.core.records import Event, Record
from sim.council.records import Vote
from sim.governance.condition_names import READINGS
from sim.world import World


def _of_kind(kind: str) -> Callable[[Record], bool]:
    return lambda record: isinstance(record, Event) and record.kind == kind


def _logged_as(event_type: str) -> Callable[[Record], bool]:
    return lambda r: isinstance(r, Event) and r.details.get("event_type") == event_type


MOMENTS: dict[str, Callable[[Record], bool]] = {
    **{k: _of_kind(k) for k in ("firing", "quit", "hire", "warning", "shock", "move", "promotion")},
    "task_failed": _of_kind("task_failed"),
    **{kind: _of_kind(kind) for kind in ("runaway", "dismissal")},
    "halt": _logged_as("task_halted"),
    "surge": _logged_as("surge"),
    "high_alert": lambda r: isinstance(r, Event) and r.risk in ("high", "critical"),
    "vote": lambda r: isinstance(r, Vote),
    "contested_vote": lambda r: isinstance(r, Vote) and r.contested,
    "flagged_report": lambda r: isinstance(r, AdminLogEntry) and r.flagged,
}
"""Names that count what happened at this very tick, and so are 0 at most ticks."""
NAMES = (*MOMENTS, *READINGS)


@attrs.define
class Breakpoint:
    condition: str = attrs.field()
    lockdown: bool = False
    """Whether it also throws the lockdown."""
    holding: bool = False
    """True since it was last checked: it must turn false before it can stop the run again."""

    @condition.validator
    def _known_names(self, _field: object, text: str) -> None:
        condition(text).check_names(NAMES)

    def trips(self, world: World, records: Sequence[Record]) -> bool:
        """Whether it has just become true, given the records of this tick."""

        def lasting(name: str) -> float:
            return 0 if name in MOMENTS else READINGS[name](world.office)

        def now(name: str) -> float:
            return sum(map(MOMENTS[name], records)) if name in MOMENTS else lasting(name)

        parsed = condition(self.condition)
        holds = parsed.holds(now)
        tripped = holds and not self.holding
        # A moment is over with its tick, so that the next firing, say, stops the run again.
        self.holding = holds and parsed.holds(lasting)
        return tripped
