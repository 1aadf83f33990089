"""How far one screen has read the history, and its rows for whatever has come since."""

from collections.abc import Reversible
from heapq import merge
from itertools import takewhile
from typing import TypeVar

from dosadi_tui.protocol.frames import AlertRow, ReportRow
from dosadi_tui.worker.frames.incidents.feed import IncidentFeed
from dosadi_tui.worker.frames.reports import ReportFeed
from sim.views import Record, RunView, order_of

R = TypeVar("R", bound=Record)


class Feeds:
    def __init__(self) -> None:
        self._last_ids: dict[str, str] = {}
        self._reports = ReportFeed()
        self._incidents = IncidentFeed()

    def reports(self, view: RunView) -> tuple[ReportRow, ...]:
        return self._reports.rows(view, self._new("reports", view.records.reports))

    def alerts(self, view: RunView) -> tuple[AlertRow, ...]:
        shelves = self._new("alerts", view.records.alerts), self._new("events", view.records.events)
        return self._incidents.rows(view, merge(*shelves, key=order_of))

    def _new(self, shelf: str, records: Reversible[R]) -> list[R]:
        last = self._last_ids.get(shelf)
        new = list(takewhile(lambda record: record.id != last, reversed(records)))[::-1]
        if new:
            self._last_ids[shelf] = new[-1].id
        return new
