"""Which reports and alerts the screen has not had yet, as its rows."""

from collections.abc import Reversible
from itertools import groupby, takewhile
from typing import TypeVar

from dosadi_tui.protocol.frames import AlertRow, ReportRow
from dosadi_tui.worker.pages.parts import reported_share
from sim.colony.reports import AdminLogEntry
from sim.colony.work_types import WorkType
from sim.core.clock import day_of
from sim.core.records import Event, Record
from sim.core.text import plural
from sim.history import History

R = TypeVar("R", bound=Record)


class Feeds:
    def __init__(self) -> None:
        self._last_report = self._last_alert = ""
        self._quiet_day = -1
        self._quiet_crews = 0
        self._quiet_work: set[str] = set()

    def reports(self, history: History) -> tuple[ReportRow, ...]:
        new = _after(self._last_report, history.reports)
        self._last_report = new[-1].id if new else self._last_report
        rows: list[ReportRow] = []
        for day, group in groupby(new, lambda report: day_of(report.tick)):
            reports = list(group)
            if quiet := [report for report in reports if not report.flagged]:
                rows.append(self._quiet_row(day, quiet))
            rows += [_flagged_row(r, r.id in history.unread) for r in reports if r.flagged]
        return tuple(rows)

    def alerts(self, history: History) -> tuple[AlertRow, ...]:
        new = _after(self._last_alert, history.alerts)
        self._last_alert = new[-1].id if new else self._last_alert
        return tuple(_alert_row(event, event.id in history.acknowledged) for event in new)

    def _quiet_row(self, day: int, reports: list[AdminLogEntry]) -> ReportRow:
        if day != self._quiet_day:
            self._quiet_day, self._quiet_crews, self._quiet_work = day, 0, set()
        self._quiet_crews += len(reports)
        self._quiet_work.update(map(_work_words, {report.work_type for report in reports}))
        crews, work = plural(self._quiet_crews, "crew"), " ".join(sorted(self._quiet_work))
        return ReportRow(
            f"quiet:{day}",
            reports[-1].tick,
            crews,
            "",
            work,
            (),
            "no trouble to report",
            brief="all well",
        )


def _after(last_id: str, records: Reversible[R]) -> list[R]:
    return list(takewhile(lambda record: record.id != last_id, reversed(records)))[::-1]


def _work_words(work: WorkType) -> str:
    return f"{work.label} {work.value}"


def _flagged_row(report: AdminLogEntry, unread: bool) -> ReportRow:
    strain, queue = (reported_share(report, f"episodes_{of}") for of in ("strain", "queue_issues"))
    if not report.flags["queue_chronic"]:
        text, brief = f"is strained in {strain:.0%} of its work", "is strained"
    elif not report.flags["strain_high"]:
        text, brief = f"queues for {queue:.0%} of its work", "has queues"
    else:
        text, brief = f"is {strain:.0%} strained, {queue:.0%} queuing", "strain, queues"
    return ReportRow(
        report.id,
        report.tick,
        report.crew_label,
        report.author_name,
        _work_words(report.work_type),
        tuple(flag for flag, raised in report.flags.items() if raised),
        text,
        unread,
        strain,
        brief,
    )


def _alert_row(event: Event, acknowledged: bool) -> AlertRow:
    kind = str(event.details.get("event_type", event.kind))
    # Only alerts about one task, one rule or the same words are repeats of each other.
    about = event.details.get("task_id") or event.details.get("alert") or event.text
    subject = f"{event.subject} {about}"
    when = f"d{day_of(event.tick)}"
    return AlertRow(event.id, when, event.risk, kind, subject, event.text, acknowledged, event.tick)
