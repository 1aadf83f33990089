"""How the save manager shows saves: their columns, the folding under runs, and the preview."""

import re
from collections.abc import Callable, Sequence

from dosadi_tui.protocol.saves import SaveRow
from dosadi_tui.text.grades import GAUGE, grade
from dosadi_tui.text.meters import chart, sparkline
from dosadi_tui.text.spans import Line, Span, join, line, wrap
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.drawing import Drawing
from dosadi_tui.ui.widgets.table import RecordTable
from sim.core.text import name_order, plural, printable

_IN_A_RUN = re.compile(r"runs/(?:\d{4}(\d\d)(\d\d)-(\d\d)(\d\d)\d\d-(.+)-\w{4}|([^/]+))/(.+)")
"""A run's folder is named by when it began, its scenario and seed, and four random characters."""
_RUN_KEY = "run:"
_CHART_HEIGHT = 4
_TREND_WIDTH = 24


def _run_of(row: SaveRow) -> str:
    """Its scenario and seed, which a run shares with its branches and with itself when resumed."""
    found = _IN_A_RUN.fullmatch(row.name)
    return found[5] or found[6] if found else row.name


def _within_run(row: SaveRow) -> Line:
    if not (found := _IN_A_RUN.fullmatch(row.name)):
        return line(row.name)
    begun = "{}-{} {}:{} ".format(*found.groups()) if found[1] else ""
    return line(Span(begun, "dim"), found[7])


def _tone(share: float) -> str:
    return grade(share, GAUGE)


def _health(row: SaveRow) -> Span:
    return Span(f"{row.trend[-1]}%", _tone(row.trend[-1] / 100)) if row.trend else Span("")


def _state(row: SaveRow) -> Line:
    if row.problem:
        return line(Span("✕ damaged", "bad"))
    return join(
        [
            Span("■ locked", "bad") if row.lockdown else "",
            Span(row.note, "dim") if row.note else "",
        ],
        " ",
    )


def _number(title: str, of: Callable[[SaveRow], int], form: str, drop: int = 0) -> Column[SaveRow]:
    def cell(row: SaveRow) -> str:
        return format(of(row), form) if row.scenario else ""

    return Column(title, cell, right=True, order=of, drop=drop)


class SaveTable(RecordTable[SaveRow]):
    """Named saves, and then a row for each run, which unfolds. A filter shows all saves alike."""

    def __init__(self, opened: Callable[[SaveRow], object]) -> None:
        columns: list[Column[SaveRow]] = [
            Column(
                "Name", self._name_cell, least=14, most=34, order=lambda row: name_order(row.name)
            ),
            Column("Scenario", lambda row: row.scenario, least=8, most=14, drop=1),
            _number("Seed", lambda row: row.seed, "d", drop=3),
            _number("Day", lambda row: row.day, ","),
            Column("Health", _health, right=True, order=lambda row: row.trend[-1:]),
            Column("Age", lambda r: Span(r.age, "dim"), right=True, order=lambda r: r.modified),
            Column("", _state, least=9, most=60, fill=True),
        ]
        terms: dict[str, Callable[[SaveRow], str]] = {
            "name": lambda row: row.name,
            "note": lambda row: row.note,
            "population": lambda row: str(row.population),
            "is": lambda row: "lockdown locked" if row.lockdown else "",
        }
        super().__init__("", columns, terms=terms, empty="Looking…", opened=opened)
        self.framed = self.can_focus = False
        self._runs: dict[str, list[SaveRow]] = {}
        self._unfolded: set[str] = set()

    def saves_in(self, row: SaveRow) -> list[SaveRow]:
        """The save itself, or all those of a run, with the one to go on from first."""
        saves = self._runs.get(row.key, [row])
        return sorted(
            saves,
            key=lambda save: (bool(save.problem), "/autosave-" not in save.name, -save.modified),
        )

    def grouped(self, rows: Sequence[SaveRow]) -> Sequence[SaveRow]:
        self._runs = {}
        if self.filter_text:
            return rows
        shown = [row for row in rows if not row.automatic]
        for row in rows:
            if row.automatic:
                self._runs.setdefault(_RUN_KEY + _run_of(row), []).append(row)
        for key, saves in self._runs.items():
            shown.append(self.saves_in(saves[0]._replace(key=key))[0]._replace(key=key))
            shown += saves if key in self._unfolded else ()
        return shown

    def fold(self, unfolded: bool | None = None) -> None:
        """Unfold or fold the run under the cursor. With None, whichever it is not."""
        if (row := self.selected) and (key := _RUN_KEY + _run_of(row)) in self._runs:
            if not row.automatic:
                return
            if unfolded or (unfolded is None and key not in self._unfolded):
                self._unfolded.add(key)
            else:
                self._unfolded.discard(key)
                self.listing.select(key)
            self.arrange_rows()
            self.listing.reveal_below(len(self._runs[key]) if key in self._unfolded else 0)
            self.moved()

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        """A run's row folds and unfolds, and only a save's own row loads by a double click."""
        at, rows = y - self.header_lines, self.listing.visible
        on_run = 0 <= at < len(rows) and rows[at].key in self._runs
        super().clicked(x, y, double=double and not on_run)
        if on_run and not double:
            self.fold()

    def _name_cell(self, row: SaveRow) -> Line:
        if not row.automatic:
            return line(Span(row.name, "strong"))
        if row.key in self._runs:
            mark = "▾ " if row.key in self._unfolded else "▸ "
            count = Span(f" ({len(self._runs[row.key]):,})", "dim")
            return line(Span(mark, "accent"), _run_of(row), count)
        return line("" if self.filter_text else "  ", _within_run(row))


class SavePreview(Drawing):
    """The save under the cursor. Where it is tall, its trend is a chart, and else one line."""

    def __init__(self, table: SaveTable) -> None:
        super().__init__()
        self._table = table

    def draw(self, width: int, height: int) -> list[Line]:
        if (selected := self._table.selected) is None:
            return []
        row, tall = self._table.saves_in(selected)[0], height > 3 * _CHART_HEIGHT
        title = (
            line(Span(_run_of(row), "strong"), " ", _within_run(row))
            if row.automatic
            else line(Span(row.name, "strong"))
        )
        if not row.scenario:
            about = Span(f"✕ {row.problem}", "bad") if row.problem else Span(row.note, "dim")
            return [*wrap(title, width), *wrap(line(about), width)]
        state = (
            Span("■ Under lockdown", "bad strong") if row.lockdown else Span("No lockdown", "dim")
        )
        day = line(Span(f"Day {row.day:,}", "strong"), "   ", state)
        run = line(Span(f"{printable(row.scenario, 24)}, seed {row.seed}, ", "dim"))
        run = line(run, Span(plural(row.population, "colonist"), "dim"))
        note = wrap(line(row.note or Span("No note", "dim")), width)
        health, days = line(Span("Health is not recorded in this save", "dim")), line()
        shares = [percent / 100 for percent in row.trend]
        if shares:
            health = line("Health ", _health(row), Span(" (lowest gauge, 00:00)", "dim"))
            days = line(Span(f"last {plural(len(shares), 'day')}", "dim"))
        if not tall:
            trend = sparkline(shares, min(len(shares), _TREND_WIDTH), tone=_tone) if shares else ()
            return [line(title, "   ", day), run, line(health, "  ", trend, " ", days), *note]
        trend_lines = chart(shares, len(shares), _CHART_HEIGHT, tone=_tone) if shares else []
        lines = [*wrap(title, width), *wrap(run, width), (), day, (), health, *trend_lines, days]
        return [*lines, (), *note]
