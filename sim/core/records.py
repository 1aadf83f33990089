"""What the world emits: frozen records with stable ids, linked to the records that caused them."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

import attrs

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


@attrs.frozen
class Event:
    """Something that happened, in one plain sentence. Above low risk, it is an alert."""

    id: str
    tick: int
    kind: str
    text: str
    subject: str = ""
    """The work type or the councillor's id that it concerns."""
    risk: str = "low"
    details: Mapping[str, Any] = attrs.Factory(dict)
    """Plain JSON values. For kind `supervision`, the line of the audit log."""
    caused_by: tuple[Link, ...] = ()


@attrs.define
class Recorder:
    """Knows the time, numbers the records, and holds them until someone collects them."""

    tick: int = 0
    serial: int = 0
    outbox: deque[Record] = attrs.Factory(deque)

    def next_id(self, kind: str) -> str:
        self.serial += 1
        return f"{kind}:{self.serial}"

    def emit(self, record: Record) -> Link:
        self.outbox.append(record)
        return Link(record.id, record.tick)

    def note(
        self,
        kind: str,
        text: str,
        subject: str = "",
        *,
        risk: str = "low",
        details: Mapping[str, Any] | None = None,
        caused_by: Iterable[Link] = (),
    ) -> Link:
        identity = self.next_id(kind)
        causes = tuple(caused_by)
        return self.emit(
            Event(identity, self.tick, kind, text, subject, risk, details or {}, causes)
        )
