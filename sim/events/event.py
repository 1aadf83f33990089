"""What all events have in common, and the one plain form in which any of them is stored."""

from collections.abc import Mapping
from typing import Any, ClassVar

import attrs

from sim.core.records import Link

_CLASSES: dict[tuple[str, str], type["Event"]] = {}
_KEY, _ALL_OTHER_KEYS = "key", "*"


def stored_as(key: str) -> Any:
    """A field that has another name in `details`."""
    return attrs.field(metadata={_KEY: key})


def other_details() -> Any:
    """A field that holds a table, whose keys stand in `details` beside the other fields."""
    return stored_as(_ALL_OTHER_KEYS)


@attrs.frozen
class Event:
    """Something that happened, in one plain sentence. Above low risk, it is an alert."""

    kind: ClassVar[str] = ""
    """The name of its class in ids, saves and exports."""
    event_type: ClassVar[str] = ""
    """For an event of the task supervisor, its name in the audit log."""

    id: str
    tick: int
    text: str
    subject: str = ""
    """The work type or the councillor's id that it concerns."""
    risk: str = "low"
    caused_by: tuple[Link, ...] = ()

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        if cls.kind:
            _CLASSES[cls.kind, cls.event_type] = cls

    @classmethod
    def name(cls) -> str:
        """The word that people search for, such as `shock` or `loop_exceeded`."""
        return cls.event_type or cls.kind

    @property
    def details(self) -> dict[str, Any]:
        """The fields of its own kind, as they are stored. Those that are None are left out."""
        details: dict[str, Any] = {}
        for name, key in _keys_of(type(self)).items():
            if (value := getattr(self, name)) is not None:
                details |= value if key == _ALL_OTHER_KEYS else {key: value}
        return details

    def to_table(self) -> dict[str, Any]:
        """The event as plain JSON values."""
        return {
            "id": self.id,
            "tick": self.tick,
            "kind": self.kind,
            "text": self.text,
            "subject": self.subject,
            "risk": self.risk,
            "details": self.details,
            "caused_by": self.caused_by,
        }

    @staticmethod
    def from_table(table: Mapping[str, Any]) -> "Event":
        """The event that `to_table` stored. Raises `KeyError` or `TypeError` for any other."""
        details = dict(table["details"])
        cls = class_of(table["kind"], details)
        keys = _keys_of(cls).items()
        fields = {name: details.pop(key) for name, key in keys if key in details}
        fields |= {name: details for name, key in keys if key == _ALL_OTHER_KEYS}
        fields |= {key: table[key] for key in ("id", "tick", "text", "subject", "risk")}
        return cls(**fields, caused_by=tuple(Link(*pair) for pair in table["caused_by"]))


def class_of(kind: str, details: Mapping[str, Any]) -> type[Event]:
    """The class of a stored event."""
    return _CLASSES[kind, details.get("event_type", "")]


def _keys_of(cls: type[Event]) -> dict[str, str]:
    """For each field that the class adds to `Event`, its key in `details`."""
    own = attrs.fields(cls)[len(attrs.fields(Event)) :]
    return {field.name: field.metadata.get(_KEY, field.name) for field in own}
