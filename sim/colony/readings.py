"""What the reports say of each work type, taken together."""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import islice

import attrs

from sim.colony.reports import AdminLog, AdminLogEntry
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import share


@attrs.frozen
class Reading:
    """What some reports say of one work type."""

    reports: tuple[AdminLogEntry, ...]
    """Newest first."""
    strain_flags: float
    """The share of reports that flag strain."""
    queue_flags: float
    strain: float
    """The share of reported episodes that were strained."""
    queue: float


class ReportTotals:
    """Running totals of one work type's reports. They are whole numbers, and so never drift."""

    def __init__(self, reports: Iterable[AdminLogEntry] = ()) -> None:
        self.reports: deque[AdminLogEntry] = deque()
        self._strain_flags = self._queue_flags = self._episodes = self._strain = self._queue = 0.0
        self._reading: Reading | None = None
        for report in reports:
            self.add(report)

    def add(self, report: AdminLogEntry) -> None:
        self.reports.append(report)
        self._count(report, 1.0)

    def drop_before(self, tick: int) -> None:
        while self.reports and self.reports[0].tick_end < tick:
            self._count(self.reports.popleft(), -1.0)

    def reading(self) -> Reading:
        """There must be a report to read."""
        if self._reading is None:
            count = len(self.reports)
            self._reading = Reading(
                tuple(reversed(self.reports)),
                strain_flags=self._strain_flags / count,
                queue_flags=self._queue_flags / count,
                # Shares of means and of totals differ in their last digit, which is in the digest.
                strain=share(self._strain / count, self._episodes / count),
                queue=share(self._queue / count, self._episodes / count),
            )
        return self._reading

    def _count(self, report: AdminLogEntry, sign: float) -> None:
        flags, metrics = report.flags, report.metrics
        self._strain_flags += sign * flags["strain_high"]
        self._queue_flags += sign * flags["queue_chronic"]
        self._episodes += sign * metrics["episodes_work_related"]
        self._strain += sign * metrics["episodes_strain"]
        self._queue += sign * metrics["episodes_queue_issues"]
        self._reading = None


class RecentReports:
    """Follows the admin log, so that a report is counted only as it enters and leaves the horizon.

    Every frame asks for the readings, and a vast colony has tens of thousands of reports.
    """

    def __init__(self, log: AdminLog, horizon: int, *, news_only: bool) -> None:
        self._log, self._horizon, self._news_only = log, horizon, news_only
        self._totals: dict[WorkType, ReportTotals] = defaultdict(ReportTotals)
        self._seen = 0

    def readings(self, tick: int) -> dict[WorkType, Reading]:
        """A work type that sent no report has no reading: no news is not the same as no strain."""
        log, totals = self._log, self._totals
        for report in reversed(list(islice(reversed(log.entries), log.next_seq - self._seen))):
            if report.is_news or not self._news_only:
                totals[report.work_type].add(report)
        self._seen = log.next_seq
        for each in totals.values():
            each.drop_before(tick - self._horizon)
        return {work: totals[work].reading() for work in WORK_TYPES if totals[work].reports}
