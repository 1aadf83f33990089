"""The council's inbox. Each flagged report is a row; the rest of a day share one."""

from collections.abc import Callable, Iterable, Sequence

from dosadi_tui.protocol.frames import ReportRow
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui.panes.inbox import Inbox
from dosadi_tui.ui.widgets.columns import Column
from sim.core.clock import day_of

_NARROW = 46


def _tone(row: ReportRow, unread: str) -> str:
    return unread if row.unread else "" if row.flags else "dim"


_COLUMNS: list[Column[ReportRow]] = [
    Column("", lambda row: Span("●" if row.unread else " ", "warn"), order=lambda row: row.unread),
    Column(
        "Day",
        lambda row: Span(f"d{day_of(row.tick)}", "dim"),
        "The day it was written; ● is flagged and unread",
        order=lambda row: row.tick,
    ),
    Column("Crew", lambda row: Span(row.crew, _tone(row, "strong")), "The crew it is about"),
    Column(
        "Says",
        lambda row: Span(row.text, _tone(row, "")),
        "What was flagged, and in what share of the crew's work",
        least=12,
        most=200,
        fill=True,
        shown_at=range(_NARROW, 100_000),
        order=lambda row: row.strain,
    ),
    Column(
        "Flags",
        lambda row: Span(row.brief, _tone(row, "")),
        least=8,
        fill=True,
        shown_at=range(_NARROW),
        order=lambda row: row.strain,
    ),
    Column(
        "Author",
        lambda row: Span(row.author, "dim"),
        "The crew's supervisor",
        most=22,
        shown_at=range(68, 100_000),
    ),
]


class ReportsPane(Inbox[ReportRow]):
    def __init__(
        self, opened: Callable[[ReportRow], object], read: Callable[[list[str]], object]
    ) -> None:
        super().__init__(
            "Reports",
            _COLUMNS,
            terms={
                "work": lambda row: row.work,
                "flag": lambda row: " ".join(row.flags) or "none",
                "day": lambda row: str(day_of(row.tick)),
                "is": lambda row: "unread" if row.unread else "read",
            },
            about="Each supervisor reports once a day. A day's unflagged reports share one row.",
            empty="Waiting for the first reports, at the start of day 1.",
            feed=True,
            header=False,
            opened=opened,
            number=3,
            id="reports",
        )
        self._read = read
        self._reports: dict[str, ReportRow] = {}
        self.unread = 0

    def add(self, rows: Iterable[ReportRow], *, forget_before: int = 0) -> None:
        """Take new or changed rows, oldest first, and drop those from before `forget_before`."""
        reports, changed = self._reports, False
        for row in rows:
            self.unread += row.unread - (row.key in reports and reports[row.key].unread)
            reports[row.key], changed = row, True
        while reports and (oldest := next(iter(reports.values()))).tick < forget_before:
            self.unread -= reports.pop(oldest.key).unread
            changed = True
        if changed:
            self.show(list(reversed(reports.values())), mark_changes=False)

    def clear(self) -> None:
        self._reports, self.unread = {}, 0
        self.listing.follow()
        self.show([])

    def status(self) -> Line:
        return line(Span(f"{self.unread:,} unread", "warn")) if self.unread else ()

    def waits(self, row: ReportRow) -> bool:
        return row.unread

    def mark(self, rows: Sequence[ReportRow]) -> None:
        if rows:
            self.add([row._replace(unread=False) for row in rows])
            self._read([row.key for row in rows])

    def do_open(self) -> object:
        self.listing.following = False
        if self.selected and self.selected.unread:
            self.mark([self.selected])
        return super().do_open()
