"""Breakpoints: conditions that stop a run at the tick at which they become true."""

import functools
import re
from collections.abc import Callable, Sequence

import attrs

from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WORK_NAMES, condition_in_stored_names
from sim.core.conditions import Condition, condition
from sim.core.errors import quote
from sim.core.records import Record
from sim.core.typed_numbers import refuse_ambiguous
from sim.council import monitoring
from sim.council.records import Vote
from sim.events import (
    AlertRaised,
    AuditConcluded,
    CrewFounded,
    CrewInspected,
    Event,
    Fired,
    Hired,
    Resigned,
    RunawayBegan,
    ShockBegan,
    SupervisorDismissed,
    SurgeBegan,
    TaskFailed,
    TaskHalted,
    Warned,
    WorkersMoved,
)
from sim.governance.condition_names import READINGS
from sim.world import World


def _is_a(kind: type[Event]) -> Callable[[Record], bool]:
    return lambda record: isinstance(record, kind)


MOMENTS: dict[str, Callable[[Record], bool]] = {
    **{
        kind.name(): _is_a(kind)
        for kind in (Fired, Resigned, Hired, Warned, ShockBegan, WorkersMoved, CrewFounded)
    },
    **{kind.name(): _is_a(kind) for kind in (TaskFailed, RunawayBegan, SupervisorDismissed)},
    "halt": _is_a(TaskHalted),
    "surge": _is_a(SurgeBegan),
    "inspected": _is_a(CrewInspected),
    "false_report": lambda r: isinstance(r, AuditConcluded) and r.is_false,
    "high_alert": lambda r: isinstance(r, Event) and r.risk in ("high", "critical"),
    "vote": lambda r: isinstance(r, Vote),
    "contested_vote": lambda r: isinstance(r, Vote) and r.contested,
    "flagged_report": lambda r: isinstance(r, AdminLogEntry) and r.flagged,
}
"""Names that count what happened at this very tick, and so are 0 at most ticks."""
NAMES = (*MOMENTS, *READINGS)
HIDDEN_NAMES = {"shock", "runaway", "max_strain", *(f"strain_{work}" for work in WORK_NAMES)}
"""Those that read what nobody in the colony knows, in a model that has forecasts."""
_REACHING_THOUSANDS = ("day", "total_tasks", "staff_")
_OF_WORK = [name for name in READINGS if name.endswith(WORK_NAMES)]
NAMES_BY_TOPIC = (
    ("Events", tuple(MOMENTS)),
    ("Council", tuple(monitoring.READINGS)),
    ("Colony", tuple(name for name in READINGS if name not in (*_OF_WORK, *monitoring.READINGS))),
    ("Work", tuple(sorted(_OF_WORK, reverse=True))),
)


def tells_hidden_truth(record: Record) -> bool:
    """Whether it is the alert of a shock, or of a condition on one of `HIDDEN_NAMES`."""
    if isinstance(record, AlertRaised):
        return not HIDDEN_NAMES.isdisjoint(record.readings)
    return isinstance(record, ShockBegan)


def names_in(text: str) -> list[str]:
    """The names that a condition reads."""
    return _parsed(text).names


@functools.lru_cache(maxsize=256)
def _parsed(text: str) -> Condition:
    return condition(condition_in_stored_names(text))


@attrs.define
class Breakpoint:
    condition: str = attrs.field()
    lockdown: bool = False
    """Whether it also throws the lockdown."""
    holding: bool = False
    """True since it was last checked: it must turn false before it can stop the run again."""

    @condition.validator
    def _known_names(self, _field: object, text: str) -> None:
        _parsed(text).check_names(NAMES)

    @classmethod
    def typed(cls, text: str, lockdown: bool = False) -> "Breakpoint":
        """One that has just been typed. Beside a count, `1.000` may mean a thousand."""
        point = cls(text, lockdown)
        if any(name.startswith(_REACHING_THOUSANDS) for name in names_in(text)):
            for number in re.findall(r"[\d.]+", text):
                refuse_ambiguous(number, f"A number in {quote(text)}")
        return point

    def trips(self, world: World, records: Sequence[Record]) -> bool:
        """Whether it has just become true, given the records of this tick."""

        def lasting(name: str) -> float:
            return 0 if name in MOMENTS else READINGS[name](world.office)

        def now(name: str) -> float:
            if name == "high_alert" and world.model.forecasts:
                return sum(MOMENTS[name](r) and not tells_hidden_truth(r) for r in records)
            return sum(map(MOMENTS[name], records)) if name in MOMENTS else lasting(name)

        parsed = _parsed(self.condition)
        holds = parsed.holds(now)
        tripped = holds and not self.holding
        # A moment is over with its tick, so that the next firing, say, stops the run again.
        self.holding = holds and parsed.holds(lasting)
        return tripped
