"""The breakpoints dialog: add one, remove one, and say which also throw the lockdown."""

import re
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult

from dosadi_tui.monitor.host import Monitor, monitor_of
from dosadi_tui.protocol.breakpoints import (
    AddBreakpoint,
    BreakpointRow,
    BreakpointRows,
    GetVocabulary,
    ListBreakpoints,
    RemoveBreakpoint,
    ToggleBreakpointLockdown,
    Vocabulary,
)
from dosadi_tui.protocol.request import Request
from dosadi_tui.text.page import Entry, Page, entry, facts
from dosadi_tui.text.spans import Line, Span, line, plain, tinted
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action, Handlers
from dosadi_tui.ui.dialogs.dialog import Dialog, Paragraph, refusal
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.field import Field
from dosadi_tui.ui.widgets.footer import hint
from dosadi_tui.ui.widgets.pane import Pane
from dosadi_tui.ui.widgets.reader import Reader
from dosadi_tui.ui.widgets.table import RecordTable
from sim.core.errors import InputError

_MOST_ROWS = 8

REMOVE = Action(
    "remove_breakpoint",
    ("delete", "backspace"),
    "Remove",
    "Remove the selected breakpoint",
    "Session",
)
LOCKDOWN_TOO = Action(
    "breakpoint_lockdown",
    ("*",),
    "Lockdown too",
    "Whether the selected breakpoint also throws the lockdown",
    "Session",
)
_COLUMNS: list[Column[BreakpointRow]] = [
    Column("When", lambda row: Span(row.key, "strong"), least=10, most=300, fill=True),
    Column(
        "Now",
        lambda row: Span("true now; waits to turn false" if row.holding else "", "dim"),
        drop=1,
    ),
    Column("Does", lambda row: Span("■ pause and lockdown", "bad") if row.lockdown else "‖ pause"),
]


class _Tickbox(Pane):
    DEFAULT_CSS = "_Tickbox { height: 1; }"
    ticked = False

    def draw(self, width: int, height: int) -> list[Line]:
        box = Span("[x]" if self.ticked else "[ ]", "accent strong")
        text = line(" ", box, " Also throws the lockdown ")
        how = Span("  space switches it" if self.active else "  tab goes here", "dim")
        return [line(tinted(text, "selected") if self.active else text, how)]

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        self.switch()

    def switch(self) -> None:
        self.ticked = not self.ticked
        self.redraw()


class _Points(RecordTable[BreakpointRow]):
    def notes(self) -> tuple[Line, Line]:
        keys = [
            hint(self.host.key_for(action.name), action.label, action.name)
            for action in (REMOVE, LOCKDOWN_TOO)
        ]
        left, right = super().notes()
        if self.selected and not self.active:
            return (), line(Span("tab or click to change", "dim"))
        return left or (line(*keys) if self.selected else ()), right


class _Names(Reader):
    def __init__(self, chosen: Callable[[str], object]) -> None:
        super().__init__(empty="Fetching…")
        self._chosen = chosen
        self._names: set[str] = set()

    def list_names(self, groups: Vocabulary) -> None:
        self._names = {name for _, names in groups for name in names}
        entries: list[Entry] = facts(*[(title, " ".join(names)) for title, names in groups])
        how = "Use + - * / < <= > >= == != and or not. A click on a name types it."
        self.show(Page("Valid names", (*entries, entry(Span(how, "dim")))))

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        for word in re.finditer(r"\w+", plain(self._drawn[y])):
            if word.start() <= x < word.end() and word[0] in self._names and not double:
                self._chosen(word[0])


class Breakpoints(Dialog[None]):
    DEFAULT_CSS = """
    Breakpoints > #box { width: 104; height: 34; padding: 0 1; }
    Breakpoints Field { margin: 0; }
    Breakpoints _Points { margin-top: 1; height: 3; }
    Breakpoints Buttons { margin: 0; }
    """

    def __init__(self) -> None:
        super().__init__("Breakpoints", accept="Add", cancel="Close")
        self.field = Field(placeholder="Pause when… such as avg_happiness < 50, or firing")
        self.tickbox = _Tickbox()
        self.problem = Paragraph()
        self.points = _Points("Set", _COLUMNS, header=False, empty="None yet.")
        self.names = _Names(self._type_name)

    def fields(self) -> ComposeResult:
        yield from (self.field, self.tickbox, self.problem, self.points, self.names)

    def on_mount(self) -> None:
        self.host.run_handler(self._fill)

    async def _fill(self) -> None:
        monitor = monitor_of(self)
        self._list(await monitor.call(ListBreakpoints()))
        self.names.list_names(await monitor.call(GetVocabulary()))

    def _list(self, rows: BreakpointRows) -> None:
        if self.is_attached:
            most = min(_MOST_ROWS, self.app.size.height // 6)
            self.points.styles.height = 2 + max(1, min(most, len(rows)))
            self.points.show(rows)

    def _type_name(self, name: str) -> None:
        self.field.value = f"{self.field.value.rstrip()} {name} ".lstrip()
        self.field.cursor_position = len(self.field.value)
        self.set_focus(self.field)

    def own_key(self, key: str) -> bool:
        if key == "space" and self.focused is self.tickbox:
            self.tickbox.switch()
        elif key == "space" and self.focused is self.points:
            self.host.perform("breakpoint_lockdown")
        return key == "space"

    def handlers(self) -> Handlers:
        on_point = self.focused is self.points and self.points.selected is not None
        remove = partial(self._on_selected, RemoveBreakpoint)
        toggle = partial(self._on_selected, ToggleBreakpointLockdown)
        return super().handlers() | {
            actions.DOWN: self.focus_next,
            actions.UP: partial(self.set_focus, self.field),
            REMOVE: remove if on_point else None,
            LOCKDOWN_TOO: toggle if on_point else None,
        }

    async def do_open(self) -> None:
        typed, lockdown = self.field.value.strip(), self.tickbox.ticked
        if not typed:
            return
        # Cleared before the wait, or the start of a second condition would be lost.
        self.field.value, self.tickbox.ticked = "", False
        self.set_focus(self.field)
        try:
            rows = await monitor_of(self).call(AddBreakpoint(typed, lockdown))
        except InputError as error:
            if self.app.screen is not self:
                raise
            if not self.field.value:
                self.field.value, self.tickbox.ticked = typed, lockdown
                self.field.cursor_position = len(typed)
            self.problem.show(refusal(error))
        else:
            self.problem.show("")
            self._list(rows)
            self.points.do_last()
        self.tickbox.redraw()

    async def _on_selected(self, request: Callable[[str], Request[BreakpointRows]]) -> None:
        if row := self.points.selected:
            self._list(await monitor_of(self).call(request(row.key)))


def edit(monitor: Monitor) -> None:
    monitor.push_screen(Breakpoints())
