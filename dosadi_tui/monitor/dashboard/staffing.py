"""The six kinds of work: who is on each, what the reports say, and the council's order."""

import math
from collections.abc import Callable
from functools import partial

from dosadi_tui.protocol.frames import StaffRow
from dosadi_tui.text.grades import GAUGE, grade, share_cell, strain_tone
from dosadi_tui.text.meters import sparkline
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui.widgets.columns import Column, number_column
from dosadi_tui.ui.widgets.table import RecordTable


def _staff(row: StaffRow) -> Line:
    short = "warn" if row.actual < row.target else ""
    return line(Span(f"{row.actual:,}", short), Span(f"/{row.target:,}", "dim"))


def _order(row: StaffRow) -> Span:
    if row.pinned:
        return Span("pin", "accent")
    return Span("" if row.order == "hold" else row.order, "accent strong")


def _work(row: StaffRow) -> Span:
    return Span(row.label, "warn strong" if row.quarantined else "strong")


def _strain(row: StaffRow) -> Span:
    if row.stopped:
        return Span("≡ idle" if row.quarantined else "halted", "warn")
    return share_cell(row.strain)


def _bad_if_any(crews: float) -> str:
    return "bad strong" if crews else "dim"


def _load(row: StaffRow) -> Span:
    return Span(f"{row.load:.1f}×", "bad strong") if row.load != 1 else Span("1.0×", "dim")


_TRUTH: list[Column[StaffRow]] = [
    Column(
        "True",
        lambda row: "" if row.stopped else share_cell(row.true_strain),
        "The strain there really was yesterday, which the council never sees",
        right=True,
        order=lambda row: row.true_strain,
    ),
    Column("Load", _load, "True demand against normal", right=True, order=lambda row: row.load),
    number_column(
        "Liars",
        lambda row: row.liars,
        ",",
        "Supervisors who have filed a false report",
        tone=_bad_if_any,
    ),
    number_column(
        "Spoilt",
        lambda row: row.spoilt,
        ",",
        "Crews that work by a bad instruction",
        tone=_bad_if_any,
    ),
]
_COLUMNS: list[Column[StaffRow]] = [
    Column("Work", _work, "The kind of work"),
    Column(
        "Staff",
        _staff,
        "Workers now / the target",
        right=True,
        drop=1,
        order=lambda r: r.actual,
        marked=True,
    ),
    Column(
        "Strain",
        _strain,
        "Strained episodes in recent reports; ▲ above 30%; – with no report",
        right=True,
        order=lambda row: row.strain or 0,
    ),
    Column(
        "Queue",
        lambda row: "" if row.stopped or row.queue is None else share_cell(row.queue),
        "Episodes with a long queue in the same reports",
        right=True,
        drop=4,
        order=lambda row: row.queue or 0,
    ),
    number_column(
        "Gauge",
        lambda row: row.level,
        ".0%",
        "What this work keeps up, such as the water depot",
        drop=2,
        tone=lambda level: grade(level, GAUGE, fine=""),
    ),
    Column(
        "Trend",
        lambda row: partial(sparkline, row.days, tone=strain_tone),
        "Reported strain, a bar a day",
        least=8,
        most=60,
        fill=True,
        drop=3,
        order=lambda row: sum(day for day in row.days if not math.isnan(day)),
    ),
    Column(
        "Order",
        _order,
        "The council's order: ✓ once carried out, pin for your own target",
        drop=1,
        marked=True,
    ),
]


class StaffingPane(RecordTable[StaffRow]):
    def __init__(self, opened: Callable[[StaffRow], object]) -> None:
        super().__init__(
            "Staffing",
            _COLUMNS,
            terms={"work": lambda row: f"{row.label} {row.key}"},
            about="Labour is scarce: more hands on one kind of work means fewer on another.",
            empty="Waiting for the colony.",
            opened=opened,
            number=1,
            id="staffing",
        )
        self.reserve = 0

    def status(self) -> Line:
        if _TRUTH[0] in self.columns:
            return line(Span("truth revealed", "bad"))
        return line(Span(f"{self.reserve:,} in reserve", "dim"))

    def reveal(self, shown: bool) -> None:
        self.set_columns([*_COLUMNS[:3], *_TRUTH, *_COLUMNS[3:]] if shown else _COLUMNS)
