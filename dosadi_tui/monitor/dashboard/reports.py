"""The council's inbox: the news, and between it folds of days. A day unfolds to its crews."""

from collections.abc import Callable, Sequence
from itertools import groupby

from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.frames import ReportRow
from dosadi_tui.protocol.watching import UnfoldReports
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Line, Span, line, plain
from dosadi_tui.ui.panes.inbox import Inbox
from dosadi_tui.ui.widgets.columns import Column
from sim.core.clock import day_of

_NARROW = 46
_AGED_UNREAD_KEPT = 200
_NAME_KEYS = ("crew", "author")


def _is_fold(row: ReportRow) -> bool:
    return not row.record


def _day(row: ReportRow) -> Span:
    days = row.names if _is_fold(row) else day_of(row.tick)
    return Span("└" if row.is_crew else f"d{days}", "dim")


def _fold_row(rows: Sequence[ReportRow], days: Sequence[int], *, is_open: bool) -> ReportRow:
    """It stands for these rows, none of them news, under the name of those days. Newest first."""
    newest = [row for row in rows if day_of(row.tick) == day_of(rows[0].tick)]
    troubled = [row.label for row in newest if row.flags and not row.well]
    if troubled:
        says = f"trouble in {'several' if troubled[2:] else ', '.join(troubled)}"
    else:
        says = "all well" if all(row.well for row in rows) else "no news"
    text = line(Span(says, "" if troubled else "dim"))
    span = f"{days[-1]}-{days[0]}" if days[1:] else str(days[0])
    key, label = f"fold:{day_of(rows[-1].tick)}", "▾" if is_open else "▸"
    return ReportRow(key, rows[0].tick, "", label, "", text, text, names=span)


def _label(row: ReportRow) -> Span:
    return Span(row.label, "strong" if row.unread else "" if row.flags or row.is_crew else "dim")


_COLUMNS: list[Column[ReportRow]] = [
    Column("", lambda row: Span("●" if row.unread else " ", "warn"), order=lambda row: row.unread),
    Column(
        "Day",
        _day,
        "The day it was written. ● is unread: trouble begins or worsens, or a crew stands out",
        right=True,
        order=lambda row: day_of(row.tick),
    ),
    Column("Work", _label, "The work type or, once unfolded, the crew. ▸ folds what is no news"),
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
            about="Each crew's supervisor reports once a day. Opening a row unfolds it.",
            empty="Waiting for the first reports, at the start of day 1.",
            feed=True,
            header=False,
            opened=self._open,
            number=3,
            id="reports",
        )
        self._monitor = monitor
        self._unfolded: dict[str, tuple[ReportRow, ...]] = {}
        """The crews' rows, by the key of their day."""
        self._open_folds: set[str] = set()
        self._found_crews: dict[str, tuple[ReportRow, ...]] = {}
        """The same as `_unfolded`, for days in which the filter has found a name."""
        self.oldest_tick = 0
        """Days from before it are dropped once read, since their reports are no longer kept."""
        self.unread = 0

    @property
    def link(self) -> Link | None:
        row = self.selected
        return row.link if row and not _is_fold(row) else None

    def clear(self) -> None:
        self._open_folds, self._found_crews = set(), {}
        super().clear()

    def publish(self) -> None:
        aged = [row for row in self.kept.values() if row.tick < self.oldest_tick]
        spared = {row.key for row in [row for row in aged if row.unread][-_AGED_UNREAD_KEPT:]}
        for row in aged:
            if row.key not in spared:
                del self.kept[row.key]
        for key in self._unfolded.keys() - self.kept.keys():
            del self._unfolded[key]
        places = {work.key: at for at, work in enumerate(self._monitor.frame.staffing)}
        days = sorted(self.kept.values(), key=lambda row: (-day_of(row.tick), places[row.work]))
        self.unread = sum([row.unread for row in days])
        self.show(days, mark_changes=False)

    def grouped(self, rows: Sequence[ReportRow]) -> Sequence[ReportRow]:
        """A filter or a sort shows every row by itself, and each day's crews stay beneath it."""
        days = rows if self.filter or self.is_sorted else self._folded(rows)
        return [row for day in days for row in (day, *self._crews_under(day))]

    def _folded(self, rows: Sequence[ReportRow]) -> list[ReportRow]:
        """A fold holds some quiet days, and the rest of the days of news that follow it."""
        stretches: list[list[list[ReportRow]]] = []
        after_news = False
        for _, group in groupby(rows, lambda row: day_of(row.tick)):
            day = list(group)
            has_news = any(row.news for row in day)
            if not stretches or (after_news and not has_news):
                stretches.append([])
            stretches[-1].append(day)
            after_news = has_news
        return [row for stretch in stretches for row in self._stretch(stretch)]

    def _stretch(self, days: list[list[ReportRow]]) -> list[ReportRow]:
        rows = [row for day in days for row in day]
        if not (rest := [row for row in rows if not row.news]):
            return rows
        quiet = [day for day in days if not any(row.news for row in day)]
        numbers = [day_of(day[0].tick) for day in quiet or days]
        fold = _fold_row(rest, numbers, is_open=False)
        if fold.key in self._open_folds:
            return [_fold_row(rest, numbers, is_open=True), *rows]
        news = [row for row in rows if row.news]
        if quiet:
            return [fold, *news]
        return [*news, fold._replace(label=f"{fold.label} rest")]

    def _crews_under(self, day: ReportRow) -> Sequence[ReportRow]:
        if day.key in self._unfolded or not self._names_found_in(day):
            return self._unfolded.get(day.key, ())
        found = (crew for crew in self._found_crews.get(day.key, ()) if self._names_found_in(crew))
        return [_with_name_first(crew) for crew in found]

    def _names_found_in(self, row: ReportRow) -> bool:
        shown = "" if row.is_crew else f"{row.label} {plain(row.text)}"
        return self.filter.seeks_in(row.names, _NAME_KEYS, shown)

    def status(self) -> Line:
        return line(Span(f"{self.unread:,} unread", "warn")) if self.unread else ()

    def waits(self, row: ReportRow) -> bool:
        return row.unread

    def acknowledge(self, rows: Sequence[ReportRow]) -> None:
        if rows:
            self.add([row._replace(unread=False) for row in rows])
            self._monitor.acknowledge([row.record for row in rows])

    async def _open(self, row: ReportRow) -> None:
        """Open a crew's report. Unfold any other row, or fold it again."""
        if row.is_crew:
            self._monitor.open(row.link)
        elif _is_fold(row):
            self._open_folds ^= {row.key}
            self._rearrange()
            self.listing.reveal_below(self.listing.height)
        elif self._unfolded.pop(row.key, None) is None:
            self._unfolded[row.key] = ()
            self.acknowledge([row] if row.unread else [])
            await self._fetch_crews(row, self._unfolded)
            if row.tick < self.oldest_tick:
                self._monitor.open(row.link)  # It offers a rewind.
            self.listing.reveal_below(len(self._unfolded.get(row.key, ())))
        self._rearrange()

    async def fetch(self) -> None:
        """Bring the crews in view up to date, and fetch those that the filter has found there."""
        in_view = [f"{row.work}:{day_of(row.tick)}" for row in self.listing.visible]
        days = [self.kept[key] for key in dict.fromkeys(in_view) if key in self.kept]
        if not self.filter:
            self._found_crews = {}
        for day in days:
            if day.key in self._unfolded:
                await self._fetch_crews(day, self._unfolded)
            elif self._names_found_in(day):
                self._found_crews.setdefault(day.key, ())
                await self._fetch_crews(day, self._found_crews)

    async def _fetch_crews(self, day: ReportRow, into: dict[str, tuple[ReportRow, ...]]) -> None:
        request = UnfoldReports(day.work, day_of(day.tick))
        crews = await self._monitor.call(request)
        if into.get(day.key, crews) != crews:
            into[day.key] = crews
            self._rearrange()

    def _rearrange(self) -> None:
        arrived = self.listing.fresh
        self.arrange_rows()
        self.listing.fresh = arrived  # Rows that the reader has asked for are not new.
        self.redraw()


def _with_name_first(crew: ReportRow) -> ReportRow:
    """So that a narrow pane still shows the name that was sought."""
    author = crew.names.removeprefix(crew.label).strip()
    return crew._replace(brief=line(author, " ", crew.brief[:-1]))
