"""The tuning screen: every setting and preset, to search and to change while the run goes on."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from dosadi_tui.monitor.host import Monitor
from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.monitor.tuning.dialogs import (
    ApplyPreset,
    ChangeSetting,
    change_entries,
    weight_entries,
)
from dosadi_tui.protocol.tuning import Change, GetTuning, PresetRow, PreviewRetune, SettingRow
from dosadi_tui.text.page import Page, entry, facts
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.reader import Reader
from dosadi_tui.ui.widgets.table import RecordTable
from sim.core.errors import InputError

_WEIGHTS_FROM_WIDTH = 170
_STORIES_FROM_WIDTH = 120


def _key(row: SettingRow) -> Line:
    tables, dot, name = row.key.rpartition(".")
    return line(Span(tables + dot, "dim"), Span(name, "" if row.fixed else "strong"))


def _state(row: SettingRow) -> str:
    states = {"changed": row.changed, "fixed": row.fixed}
    return " ".join(word for word, applies in states.items() if applies)


_SETTINGS: list[Column[SettingRow]] = [
    Column("Setting", _key, "Its key, as in a config file or --set", least=30, most=54),
    Column(
        "Value",
        lambda row: Span(row.value, "accent strong" if row.changed else ""),
        "In force now",
        least=10,
        most=14,
        marked=True,
    ),
    Column(
        "Default", lambda row: Span(row.default, "dim"), "Unless set", least=10, most=14, drop=4
    ),
    Column(
        "Note",
        lambda row: Span("fixed", "warn") if row.fixed else Span(_state(row), "accent"),
        "changed is not at its default; fixed cannot change in the middle of a run",
        least=7,
    ),
    Column(
        "Meaning",
        lambda row: Span(row.doc, "dim"),
        least=24,
        most=160,
        fill=True,
        shown_at=range(110, 100_000),
    ),
]
_PRESETS: list[Column[PresetRow]] = [
    Column(
        "Preset",
        lambda row: line(Span(row.key, "strong"), Span(" ✓" if row.in_force else "", "good")),
    ),
    Column(
        "For",
        lambda row: Span(row.about, "dim"),
        least=16,
        most=100,
        fill=True,
        shown_at=range(40, 100_000),
    ),
]


class _Settings(RecordTable[SettingRow]):
    def status(self) -> Line:
        changed = sum(row.changed for row in self.records)
        search = f"{self.host.key_for('filter')} searches {len(self.records)}"
        write = f"{changed} changed, {self.host.key_for('write_config')} writes them"
        return join(
            [
                Span(search, "dim", "filter"),
                Span(write, "accent", "write_config") if changed else "",
            ]
        )


class Tuning(LiveView):
    DEFAULT_CSS = "Tuning Horizontal { height: 11; }"

    def __init__(self) -> None:
        super().__init__()
        self.settings = _Settings(
            "Settings",
            _SETTINGS,
            terms={"is": _state},
            about="Enter changes one, as a journalled command. Try is:changed in the filter.",
            empty="Fetching…",
            opened=self._change,
        )
        self.presets = RecordTable(
            "Presets",
            _PRESETS,
            about="Each changes several settings at once. ✓ marks those that are in force.",
            header=False,
            opened=self._apply,
        )
        self.about, self.weights = Reader(empty="Nothing is selected."), Reader()
        self.about.can_focus = self.weights.can_focus = False
        self.start_at_presets = False
        self._stamp = ""
        self._described = ""

    def content(self) -> ComposeResult:
        yield self.settings
        yield Horizontal(self.presets, self.about, self.weights)

    def on_mount(self) -> None:
        self.focus_pane(self.presets if self.start_at_presets else self.settings)

    def fit_to_terminal(self) -> None:
        width, height = self.app.size
        row = self._selected
        weighs = isinstance(row, PresetRow) or bool(row and row.moves_weights)
        self.weights.display = weighs and width >= _WEIGHTS_FROM_WIDTH
        self.weights.styles.width = 68
        self.presets.styles.width = "1fr" if width >= _STORIES_FROM_WIDTH else 22
        for below in self.query(Horizontal):  # None, if it was closed while it was fetching.
            below.styles.height = max(8, min(13, height // 3))

    async def fetch(self) -> None:
        if found := await self.monitor.call(GetTuning(self._stamp)):
            self._stamp = found.stamp
            self.settings.show(found.settings)
            self.presets.show(found.presets)
            self.monitor.redraw_footer()
        await self._describe()

    def on_rows_selected(self) -> None:
        self.monitor.run_handler(self._describe)

    on_descendant_focus = on_rows_selected

    @property
    def _selected(self) -> SettingRow | PresetRow | None:
        return self.presets.selected if self.focused is self.presets else self.settings.selected

    async def _describe(self) -> None:
        row, page = self._selected, None
        self.fit_to_terminal()
        if isinstance(row, SettingRow):
            page = _page_of(row)
        if isinstance(row, PresetRow) or (row and self.weights.display):
            # With no new value, a setting's preview is the weights as they are.
            change = Change(row.key, row.value if isinstance(row, SettingRow) else None)
            preview = await self.monitor.call(PreviewRetune(change))
            if row != self._selected:
                return
            title = (
                f"Vote weights under {row.key}" if isinstance(row, PresetRow) else "Vote weights"
            )
            self.weights.show(Page(title, tuple(weight_entries(preview))))
            if isinstance(row, PresetRow):
                page = Page(row.key, (entry(row.about), *change_entries(preview)))
        key = row.key if row else ""
        self.about.show(page, another=key != self._described)
        self._described = key

    def _change(self, row: SettingRow) -> None:
        if row.fixed:
            raise InputError(
                f"{row.key} cannot change in the middle of a run. "
                "Start a new one with it, by --set or --config."
            )
        self.app.push_screen(ChangeSetting(row))

    def _apply(self, row: PresetRow) -> None:
        self.app.push_screen(ApplyPreset(row))


def _page_of(row: SettingRow) -> Page:
    fixed = [entry(Span("It cannot change in the middle of a run.", "warn"))] if row.fixed else []
    values = facts(
        ("Now", Span(row.value, "accent strong")),
        ("Default", row.default if row.changed else ""),
        ("Allowed", row.allowed),
    )
    return Page(row.key, (entry(row.doc), *fixed, entry(), *values))


def show_presets(monitor: Monitor) -> None:
    screen = monitor.bring_up(Tuning)
    screen.start_at_presets = True
    if screen.is_mounted:
        screen.focus_pane(screen.presets)
