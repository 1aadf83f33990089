"""What the world emits: frozen records with stable ids, linked to the records that caused them."""

from collections import deque
from typing import NamedTuple, ParamSpec, Protocol

import attrs

P = ParamSpec("P")

RISKS = ("low", "medium", "high", "critical")


def risk_rank(risk: str) -> int:
    """Higher is graver. A word that is no risk, as a foreign log may hold, comes below `low`."""
    return RISKS.index(risk) if risk in RISKS else -1


class Link(NamedTuple):
    """Points at a record. The tick says where to rewind to once the record has aged out."""

    id: str
    tick: int


class Record(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def tick(self) -> int: ...


def link_to(record: Record) -> Link:
    return Link(record.id, record.tick)


class EventClass(Protocol[P]):
    """A class of `sim.events`, with `P` its fields after the id and the tick."""

    @property
    def kind(self) -> str: ...
    def __call__(self, id: str, tick: int, *args: P.args, **kwargs: P.kwargs) -> Record: ...


@attrs.define
class Recorder:
    """Knows the time, numbers the records, and holds them until someone collects them."""

    tick: int = 0
    serial: int = 0
    hidden: tuple[int, int] | None = None
    """The tick of the last hidden event, and how many it has had. None if none are hidden."""
    outbox: deque[Record] = attrs.Factory(deque)

    def next_id(self, kind: str) -> str:
        self.serial += 1
        return f"{kind}:{self.serial}"

    def emit(self, record: Record) -> Link:
        self.outbox.append(record)
        return Link(record.id, record.tick)

    def note(self, event: EventClass[P], *args: P.args, **fields: P.kwargs) -> Link:
        """Emit an event of that class, with the next id and the present tick."""
        return self.emit(event(self.next_id(event.kind), self.tick, *args, **fields))

    def note_hidden(self, event: EventClass[P], *args: P.args, **fields: P.kwargs) -> Link:
        """As `note`, but it uses up no serial number, since the gap would tell of the event."""
        if self.hidden is None:
            return self.note(event, *args, **fields)
        self.hidden = self.tick, 1 + self.hidden[1] * (self.hidden[0] == self.tick)
        identity = f"{event.kind}:{self.tick}.{self.hidden[1]}:{self.serial}"
        return self.emit(event(identity, self.tick, *args, **fields))
