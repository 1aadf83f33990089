"""The course of one run, read from its export: what a run's figure shows."""

import csv
import json
import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from sim.colony.work_types import WorkType
from sim.core.clock import TICKS_PER_DAY
from sim.core.errors import InputError
from sim.core.files import read_text
from sim.governance.series import SERIES
from sim.lab.record_files import COUNCILLORS, DAILY, EVENTS
from sim.supervision.layout import LOG

_MOST_BYTES = 1_000_000_000
_QUARANTINE = ("quarantine_engaged", "quarantine_lifted")

Row = Mapping[str, Any]
"""One line of a CSV or JSON file."""


class Period(NamedTuple):
    """In days. A lockdown has no work type."""

    work: WorkType | None
    start: float
    end: float = math.inf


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
    shocks: dict[str, Period] = attrs.Factory(dict)
    """By the id of the event."""
    stops: list[Period] = attrs.Factory(list)
    """Lockdowns and quarantines."""

    @classmethod
    def read(cls, folder: Path) -> "Course":
        course = cls()
        _feed(folder / DAILY, csv.DictReader, course._add_day)
        _feed(folder / COUNCILLORS, csv.DictReader, course._add_councillor)
        _feed(folder / EVENTS, _json_rows, course._add_event)
        _feed(folder / LOG, _json_rows, course._add_switch)
        return course

    def _add_day(self, row: Row) -> None:
        self.days.append(float(row["day"]))
        for name, values in self.series.items():
            values.append(float(row.get(name) or math.nan))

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
                self.shocks[event["id"]] = Period(WorkType(event["subject"]), day)
            case {"kind": "shock_over", "caused_by": [shock]} if shock in self.shocks:
                self.shocks[shock] = self.shocks[shock]._replace(end=day)

    def _add_switch(self, event: Row) -> None:
        kind, day = event["event_type"], event["tick"] / TICKS_PER_DAY
        work = WorkType(event["work_type"]) if kind in _QUARANTINE else None
        if kind in ("lockdown_engaged", "quarantine_engaged"):
            self.stops.append(Period(work, day))
        elif kind in ("lockdown_lifted", "quarantine_lifted"):
            self.stops = [
                stop._replace(end=min(stop.end, day)) if stop.work is work else stop
                for stop in self.stops
            ]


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
