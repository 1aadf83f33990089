"""The course of one run, as its figure and its debrief's page both draw it. No matplotlib."""

import csv
import json
import math
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR
from sim.core.errors import InputError
from sim.core.files import read_text
from sim.core.records import Record
from sim.events import AuditBegan, CrewInspectionBegan, Event, SupervisionEvent
from sim.governance.oversight.instructions import spoilage_of
from sim.governance.series import SERIES, DayRecord
from sim.lab.record_files import COUNCILLORS, DAILY, EVENTS
from sim.supervision.layout import LOG
from sim.world import World

_MOST_BYTES = 1_000_000_000

Row = Mapping[str, Any]
"""One line of a CSV or JSON file."""


class Happening(StrEnum):
    """What is drawn on a run's course, from the bottom layer up."""

    SURGE = "surge"
    LOCKDOWN = "lockdown"
    SHOCK = "shock"
    OUTBREAK = "outbreak"
    QUARANTINE = "quarantine"
    CHECK = "check"


LANES = ("Surges", *(work.label for work in WORK_TYPES))
"""The rows on which they are drawn, from the top."""
_SWITCHES = {
    "surge": (Happening.SURGE, True),
    "surge_ended": (Happening.SURGE, False),
    "lockdown_engaged": (Happening.LOCKDOWN, True),
    "lockdown_lifted": (Happening.LOCKDOWN, False),
    "quarantine_engaged": (Happening.QUARANTINE, True),
    "quarantine_lifted": (Happening.QUARANTINE, False),
}
"""The lines of the audit log that begin or end a period."""
_THICKNESS = {Happening.SHOCK: 0.7, Happening.OUTBREAK: 0.4, Happening.QUARANTINE: 0.9}


class Period(NamedTuple):
    """In days. A surge or a lockdown has no work type, and a check has no length."""

    kind: Happening
    work: WorkType | None
    start: float
    end: float = math.inf

    @property
    def lanes(self) -> tuple[float, float]:
        """Its top and its height, where the lane of surges reaches from 0 to 1."""
        if self.kind is Happening.LOCKDOWN:
            return 1, len(WORK_TYPES)
        lane, height = (
            LANES.index(self.work.label) if self.work else 0,
            _THICKNESS.get(self.kind, 0.6),
        )
        return lane + (1 - height) / 2, height


@attrs.define
class Tenure:
    """One councillor's vote weight on each day that they sat."""

    name: str
    days: list[float] = attrs.Factory(list)
    weights: list[float] = attrs.Factory(list)


@attrs.define
class Course:
    days: list[float] = attrs.Factory(list)
    series: dict[str, list[float]] = attrs.Factory(lambda: {name: [] for name in SERIES})
    """NaN where nothing was recorded."""
    tenures: dict[str, Tenure] = attrs.Factory(dict)
    """By councillor id, as are the `departures`."""
    departures: dict[str, float] = attrs.Factory(dict)
    """The day on which each was fired, or quit."""
    has_handoffs: bool = False
    """Whether an instruction was handed on, so that there may have been an outbreak."""
    _periods: list[Period] = attrs.Factory(list)
    _open: dict[object, int] = attrs.Factory(dict)
    """Where those that have not ended are in `_periods`."""
    _hour: int = -1

    @classmethod
    def read(cls, folder: Path) -> "Course":
        """From an export, which tells nothing of outbreaks: see `watch_outbreaks`."""
        course = cls()
        _feed(folder / DAILY, csv.DictReader, course._add_day)
        _feed(folder / COUNCILLORS, csv.DictReader, course._add_councillor)
        _feed(folder / EVENTS, _json_rows, course._add_event)
        _feed(folder / LOG, _json_rows, course._add_log_line)
        return course

    def periods(self, last: float) -> list[Period]:
        """Those that began by day `last`, cut off there, in the order in which they are drawn."""
        cut = (p._replace(end=min(p.end, last)) for p in self._periods if p.start <= last)
        return sorted(cut, key=lambda each: (list(Happening).index(each.kind), each.start))

    def hear(self, record: Record) -> None:
        """As a run's sink, take in what `read` would find in its export, but for councillors."""
        if isinstance(record, DayRecord):
            self._add_day({"day": record.day, **record.values})
        elif isinstance(record, SupervisionEvent):
            self._add_log_line(
                {**record.line, "event_type": record.event_type, "tick": record.tick}
            )
        elif isinstance(record, Event):
            row = {key: getattr(record, key) for key in ("kind", "id", "tick", "subject")}
            self._add_event(row | {"caused_by": [link.id for link in record.caused_by]})

    def watch_outbreaks(self, world: World, _record: Record) -> None:
        """As a run's sink, note where crews spoil their work. No record says so."""
        if self._hour == (hour := world.tick // TICKS_PER_HOUR):
            return
        self._hour, is_any = hour, world.office.state.oversight.harm_is_about
        for work, department in world.colony.departments.items():
            spoilt = is_any and any(spoilage_of(world.office, crew) for crew in department.crews)
            self._switch(Happening.OUTBREAK, work, spoilt, hour / 24)

    def _add_day(self, row: Row) -> None:
        self.days.append(float(row["day"]))
        for name, values in self.series.items():
            values.append(math.nan if row.get(name) in (None, "") else float(row[name]))

    def _add_councillor(self, row: Row) -> None:
        tenure = self.tenures.setdefault(row["id"], Tenure(row["name"]))
        tenure.days.append(float(row["day"]))
        tenure.weights.append(float(row["vote_weight"]))

    def _add_event(self, event: Row) -> None:
        day = event["tick"] / TICKS_PER_DAY
        match event:
            case {"kind": "firing" | "quit"}:
                self.departures[event["subject"]] = day
            case {"kind": "shock"}:
                self._switch(Happening.SHOCK, WorkType(event["subject"]), True, day, event["id"])
            case {"kind": "shock_over", "caused_by": [shock]}:
                self._switch(Happening.SHOCK, WorkType(event["subject"]), False, day, shock)
            case {"kind": CrewInspectionBegan.kind | AuditBegan.kind}:
                self._periods.append(Period(Happening.CHECK, WorkType(event["subject"]), day, day))

    def _add_log_line(self, line: Row) -> None:
        self.has_handoffs |= "to_crew" in line
        if switch := _SWITCHES.get(line["event_type"]):
            kind, on = switch
            work = WorkType(line["work_type"]) if kind is Happening.QUARANTINE else None
            self._switch(kind, work, on, line["tick"] / TICKS_PER_DAY)

    def _switch(
        self, kind: Happening, work: WorkType | None, on: bool, day: float, name: str = ""
    ) -> None:
        """Begin or end a period. Those that may overlap are told apart by their `name`."""
        key = kind, work, name
        if on and key not in self._open:
            self._open[key] = len(self._periods)
            self._periods.append(Period(kind, work, day))
        elif not on and (at := self._open.pop(key, None)) is not None:
            self._periods[at] = self._periods[at]._replace(end=day)


def _json_rows(lines: Iterator[str]) -> Iterator[Row]:
    return (json.loads(line) for line in lines if line.strip())


def _feed(
    path: Path, parse: Callable[[Iterator[str]], Iterator[Row]], add: Callable[[Row], None]
) -> None:
    number = 0

    def numbered() -> Iterator[str]:
        nonlocal number
        for line in lines:
            number += 1
            yield line

    lines = read_text(path, _MOST_BYTES).split("\n")
    try:
        for row in parse(numbered()):
            add(row)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, csv.Error):
        raise InputError(
            f"{path}, line {number}: this is not as Dosadi wrote it. Export the run again."
        ) from None
