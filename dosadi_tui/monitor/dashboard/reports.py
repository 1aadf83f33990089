"""The council's inbox: a row for each work type and day, which unfolds to its crews."""

from collections.abc import Callable, Sequence

from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.frames import ReportRow
from dosadi_tui.protocol.watching import UnfoldReports
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui.panes.inbox import Inbox
from dosadi_tui.ui.widgets.columns import Column
from sim.core.clock import day_of

_NARROW = 46


def _day(row: ReportRow) -> Span:
    return Span("└" if row.is_crew else f"d{day_of(row.tick)}", "dim")


def _label(row: ReportRow) -> Span:
    return Span(row.label, "strong" if row.unread else "" if row.flags or row.is_crew else "dim")


_COLUMNS: list[Column[ReportRow]] = [
    Column("", lambda row: Span("●" if row.unread else " ", "warn"), order=lambda row: row.unread),
    Column(
        "Day",
        _day,
        "The day it was written. ● is news: trouble begins, worsens or ends, or a crew stands out",
        right=True,
        order=lambda row: day_of(row.tick),
    ),
    Column("Work", _label, "The work type or, once unfolded, the crew"),
    Column(
        "Says",
        lambda row: row.text,
        "Needs is the workers for the whole work type, if that crew is right. "
        "After an audit, its author is cleared, doubted or dismissed",
        least=12,
        most=200,
        fill=True,
        shown_at=range(_NARROW, 100_000),
        order=lambda row: row.strain,
    ),
    Column(
        "Flags",
        lambda row: row.brief,
        least=8,
        fill=True,
        shown_at=range(_NARROW),
        order=lambda row: row.strain,
    ),
]
_TERMS: dict[str, Callable[[ReportRow], str]] = {
    "work": lambda row: f"{row.label} {row.work}",
    "flag": lambda row: " ".join(row.flags) or "none",
    "day": lambda row: str(day_of(row.tick)),
    "is": lambda row: f"{'unread' if row.unread else 'read'} {'news' if row.news else ''}",
    "crew": lambda row: row.names,
    "author": lambda row: row.names,
}


class ReportsPane(Inbox[ReportRow]):
    def __init__(self, monitor: Monitor) -> None:
        super().__init__(
            "Reports",
            _COLUMNS,
            terms=_TERMS,
            about="Each crew's supervisor reports once a day. Opening a day unfolds its crews.",
            empty="Waiting for the first reports, at the start of day 1.",
            feed=True,
            header=False,
            opened=lambda row: monitor.open(row.link) if row.is_crew else self._fold(row),
            number=3,
            id="reports",
        )
        self._monitor = monitor
        self._unfolded: dict[str, tuple[ReportRow, ...]] = {}
        """The crews' rows, by the key of their day."""
        self.oldest_tick = 0
        """Days from before it are dropped, since their reports are no longer kept."""
        self.unread = 0

    def publish(self) -> None:
        self.kept = {key: row for key, row in self.kept.items() if row.tick >= self.oldest_tick}
        self._unfolded = {key: rows for key, rows in self._unfolded.items() if key in self.kept}
        places = {work.key: at for at, work in enumerate(self._monitor.frame.staffing)}
        days = sorted(self.kept.values(), key=lambda row: (-day_of(row.tick), places[row.work]))
        self.unread = sum([row.unread for row in days])
        rows = [row for day in days for row in (day, *self._unfolded.get(day.key, ()))]
        self.show(rows, mark_changes=False)

    def status(self) -> Line:
        return line(Span(f"{self.unread:,} unread", "warn")) if self.unread else ()

    def waits(self, row: ReportRow) -> bool:
        return row.unread

    def acknowledge(self, rows: Sequence[ReportRow]) -> None:
        if rows:
            self.add([row._replace(unread=False) for row in rows])
            self._monitor.acknowledge([row.record for row in rows])

    async def _fold(self, day: ReportRow) -> None:
        """Unfold it, or fold it again."""
        if self._unfolded.pop(day.key, None) is None:
            self._unfolded[day.key] = ()
            self.acknowledge([day] if day.unread else [])
            await self._fetch_crews(day)
            self.listing.reveal_below(len(self._unfolded.get(day.key, ())))
        self.publish()

    async def fetch(self) -> None:
        """Bring the crews in view up to date: an audit may have judged an author since."""
        in_view = {(row.work, day_of(row.tick)) for row in self.listing.visible}
        for day in [self.kept[key] for key in self._unfolded]:
            if (day.work, day_of(day.tick)) in in_view:
                await self._fetch_crews(day)

    async def _fetch_crews(self, day: ReportRow) -> None:
        request = UnfoldReports(day.work, day_of(day.tick), self._monitor.reveals)
        crews = await self._monitor.call(request)
        if self._unfolded.get(day.key, crews) != crews:
            self._unfolded[day.key], arrived = crews, self.listing.fresh
            self.publish()
            self.listing.fresh = arrived  # Rows that the reader has asked for are not new.
            self.redraw()
