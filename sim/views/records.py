"""The records that a run still keeps, as the overseer may read them."""

import functools
import math
from bisect import bisect
from collections.abc import Iterator
from heapq import merge
from itertools import chain
from operator import attrgetter
from typing import TypeVar

import attrs

from sim.colony.reports import AdminLogEntry
from sim.core.records import Record
from sim.council.records import GraveyardRecord
from sim.events import Event
from sim.history import Caused, History, Milestone, order_of
from sim.views.veil import Veil

R = TypeVar("R")
E = TypeVar("E", bound=Event)


class RecordsView:
    """Each kind of record, oldest first. The records are frozen, and so are shared."""

    def __init__(self, history: History, veil: Veil) -> None:
        self._history, self._veil = history, veil
        self.reports, self.votes = tuple(history.reports), tuple(history.votes)
        self.alerts, self.events = veil.known(history.alerts), veil.known(history.events)
        self.estimates, self.marks = tuple(history.estimates), tuple(history.estimate_marks)

    @functools.cached_property
    def graves(self) -> tuple[GraveyardRecord, ...]:
        return tuple(map(_without_aptitude, self._history.graves))

    def get(self, record_id: str) -> Record | None:
        """The record, unless it has aged out or is hidden."""
        return self._as_known(self._history.get(record_id))

    def causes_of(self, record: Caused, kind: type[R]) -> list[R]:
        """Its causes of one class, unless they have aged out."""
        return [each for link in record.caused_by if isinstance(each := self.get(link.id), kind)]

    def effects_of(self, record_id: str) -> list[Record]:
        """The records that name this one among their causes, oldest first."""
        return list(filter(None, map(self._as_known, self._history.effects_of(record_id))))

    def newest_events(self) -> Iterator[Event]:
        """Events of any risk, newest first."""
        return merge(reversed(self.alerts), reversed(self.events), key=order_of, reverse=True)

    def since(self, tick: int, kind: type[E]) -> list[E]:
        """The events of that class after `tick`, of any risk, oldest first."""
        at = attrgetter("tick")
        shelves = (each[bisect(each, tick, key=at) :] for each in (self.alerts, self.events))
        return sorted([each for each in chain(*shelves) if isinstance(each, kind)], key=at)

    def is_acknowledged(self, record_id: str) -> bool:
        return record_id in self._history.acknowledged

    def was_read(self, report: AdminLogEntry) -> bool:
        opened = report.flagged and report.id not in self._history.unread
        return opened or self.is_acknowledged(report.id)

    def known_milestones(self, now: int, frontier: int) -> list[Milestone]:
        """The timeline's milestones: those of the past, and those ahead up to `frontier`."""
        milestones = self._history.known_milestones(now, frontier)
        return [each for each in milestones if not self._veil.hides_milestone(each)]

    def days(self) -> tuple[int, ...]:
        """The days for which `series` has a figure."""
        return tuple(row.day for row in self._history.days)

    def series(self, name: str, last: int = 0) -> tuple[float, ...]:
        """A figure for each day, or for the `last` days. NaN where a day lacks it."""
        self._refuse_hidden(name)
        return tuple([row.values.get(name, math.nan) for row in self._history.days[-last:]])

    def mean(self, name: str, since: int, until: int) -> float | None:
        """The mean of a series after day `since`, up to day `until`. None if a day is missing."""
        self._refuse_hidden(name)
        return self._history.mean(name, since, until)

    def _refuse_hidden(self, series: str) -> None:
        if series in self._veil.series:
            raise KeyError(f"{series} is hidden truth.")

    def _as_known(self, record: Record | None) -> Record | None:
        if isinstance(record, Event):
            return next(iter(self._veil.known([record])), None)
        return _without_aptitude(record) if isinstance(record, GraveyardRecord) else record


def _without_aptitude(grave: GraveyardRecord) -> GraveyardRecord:
    known = {key: value for key, value in grave.final_metrics.items() if key != "aptitude"}
    return attrs.evolve(grave, final_metrics=known)
