"""The save manager: find a save and load it, rename it, give it a note, delete it or restore it.

Any letter begins the filter, so that a name can be typed at once, and all else is on other keys.
The lockdown's letter is the exception. It locks, unless some save's name begins with it: then it is
text, the manager says that nothing is locked, and the same letter again locks.
"""

import asyncio
import re
from collections.abc import Awaitable
from functools import partial
from typing import cast

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from dosadi_tui.monitor.dialogs import save_changes
from dosadi_tui.monitor.dialogs.save_list import SavePreview, SaveTable
from dosadi_tui.monitor.host import Monitor, monitor_of
from dosadi_tui.protocol.saves import (
    ListSaves,
    ListTrash,
    Load,
    RestoreSave,
    SaveRow,
)
from dosadi_tui.text.spans import Line, Span, fit, line, tinted, width_of
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action, Handler, Handlers, Responder
from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.ui.keymap import key_label
from dosadi_tui.ui.widgets.drawing import Drawing
from dosadi_tui.ui.widgets.field import Field

RENAME = Action("rename_save", ("ctrl+r", "f2"), "Rename", "Rename the selected save", "Saves")
NOTE = Action("note_save", ("ctrl+n",), "Note", "Give the selected save a note", "Saves")
DELETE = Action("delete_save", ("ctrl+x",), "Delete", "Move it to the trash; it asks", "Saves")
SORT = Action("sort_saves", ("ctrl+t",), "Sort", "Sort the saves by the next column", "Saves")
SAVE_KEYS = (RENAME, NOTE, DELETE, SORT)

_FIRST_SCREENFUL = 24
_SIDE_BY_SIDE_FROM = 116
_GLANCE_SECONDS = 0.1
_NO_MATCH = "No save here has that name. Enter tries it as a path or a scenario."


class _FilterField(Field):
    """It leaves the manager its keys, and while it is empty also those that move in a list."""

    async def type_key(self, event: events.Key) -> None:
        manager = self.screen
        assert isinstance(manager, SaveManager)
        keymap = manager.host.keymap
        action = next((each for each in SAVE_KEYS if event.key in keymap[each]), None)
        if action and not event.is_printable:
            manager.host.perform(action.name)
        elif manager.locks_down(self.value + event.key if len(event.key) == 1 else ""):
            return
        elif self.value or not manager.list_key(event.key):
            await super().type_key(event)


class _Tabs(Drawing):
    """Saves or trash, and at the right the key that locks down just now."""

    DEFAULT_CSS = "_Tabs { height: 1; }"

    def __init__(self, manager: "SaveManager") -> None:
        super().__init__()
        self._manager = manager

    def on_mount(self) -> None:
        self.set_interval(_GLANCE_SECONDS, self.redraw)

    def draw(self, width: int, height: int) -> list[Line]:
        manager = self._manager
        tabs = [
            tinted(line(Span(f" {name} ", "accent strong")), "selected")
            if trash == manager.in_trash
            else line(Span(f" {name} ", "dim", actions.NEXT_PANE.name))
            for name, trash in (("Saves", False), ("Trash", True))
        ]
        left = line(*tabs, Span(f"  {self.host.key_for(actions.NEXT_PANE.name)} switches", "dim"))
        keys = self.host.keymap[actions.LOCKDOWN]
        key = next((key for key in keys if len(key) > 1 or not manager.field.has_focus), "")
        name, label = actions.LOCKDOWN.name, self.host.label(actions.LOCKDOWN)
        right = line(Span(key_label(key), "accent strong", name), Span(f" {label} ", "", name))
        if monitor_of(self).frame.lockdown.active:  # In a small terminal the header is covered.
            right = line(Span("■ LOCKDOWN ACTIVE  ", "bad strong"), right)
        elif manager.is_lockdown_letters(typed := manager.field.value):
            right = line(Span(f"Not locked. {typed[0]} again, or ", "warn strong"), right)
        return [line(fit(left, width - width_of(right)), right)]


class SaveManager(Picker[SaveRow]):
    """Text that matches nothing is tried as a path or a scenario."""

    DEFAULT_CSS = """
    SaveManager > #box { width: 132; height: 32; }
    SaveManager Field { margin: 0; }
    SaveManager Messages { offset-y: 0; }
    SaveManager #saves { height: 1fr; margin-top: 1; }
    SaveManager SavePreview { height: 6; padding: 0 1; border-top: solid $panel; }
    SaveManager.-wide #saves { layout: horizontal; }
    SaveManager.-wide SavePreview {
        width: 38; height: 1fr; border-top: none; border-left: solid $panel;
    }
    """
    PREFIX_FIRST = False  # Only the very name comes before a newer save.

    def __init__(self, monitor: Monitor) -> None:
        super().__init__("Save manager", [], partial(monitor.call, ListSaves(_FIRST_SCREENFUL)))
        self.field = _FilterField(placeholder="Type a name, words or a path")
        self.table = self._saves = SaveTable(lambda _: self.do_open())
        self.in_trash = False
        self._named = False
        """Whether the names of this tab have arrived."""
        self._tabs, self._preview = _Tabs(self), SavePreview(self._saves)
        self._all_read = asyncio.Event()
        self._label_buttons()

    def fields(self) -> ComposeResult:
        yield from (self._tabs, self.field)
        yield Container(self.table, self._preview, id="saves")

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= _SIDE_BY_SIDE_FROM, "-wide")

    def listed(self) -> None:
        """The names have arrived, and the details of the first few."""
        if self.in_trash:  # The user has gone on without waiting.
            return
        self._show_rows()
        self.locks_down(self.field.value)
        if any(row.unread for row in self.rows):
            self.call_after_refresh(self.host.run_handler, self._list_again)
        else:
            self._all_read.set()

    async def _list_again(self, select: str = "") -> None:
        in_trash = self.in_trash
        try:
            rows = await monitor_of(self).call(ListTrash() if in_trash else ListSaves())
            if self.is_attached and in_trash == self.in_trash:
                self.rows = rows
                self._show_rows(select)
        finally:
            self._all_read.set()

    def _show_rows(self, select: str = "") -> None:
        """The cursor stays on its row, or else in its place."""
        self._named = True
        listing, before = self.table.listing, self._moved_to()
        place = listing.cursor
        self.table.empty = (
            "The trash is empty. What you delete or replace waits here."
            if self.in_trash
            else "No saves yet. Save one, or type the path of a file."
        )
        self.table.no_match = "Nothing in the trash matches." if self.in_trash else _NO_MATCH
        self.searched(self.field.value)
        if not listing.select(select or before):
            listing.move_to(place)
        self.table.moved()
        self._leave_empty_field()

    def _moved_to(self) -> str:
        """The key of the row to which the user has moved, if they have."""
        row = self.table.selected if self._typed == self.field.value else None
        return row.key if row and self.table.listing.cursor else ""

    def searched(self, text: str) -> None:
        """A first `/` only opens the filter, as it does in every list."""
        super().searched(re.sub(r"(?i)^/|\.toml$", "", text.strip()))

    def names(self, row: SaveRow) -> tuple[str, ...]:
        return row.name, save_changes.short_name(row)

    def is_lockdown_letters(self, typed: str) -> bool:
        return bool(typed) and set(typed) <= set(self.host.keymap[actions.LOCKDOWN])

    def locks_down(self, typed: str) -> bool:
        """Take `typed` for the lockdown's key, if it is only that letter and begins no name."""
        if not self._named or not self.is_lockdown_letters(typed) or self._begins_a_name(typed):
            return False
        self.field.value = ""
        self.up_to_date()
        self._leave_empty_field()
        self.host.perform(actions.LOCKDOWN.name)
        return True

    def _begins_a_name(self, typed: str) -> bool:
        names = (name.lower() for row in self.rows for name in self.names(row))
        return any(name.startswith(typed.lower()) for name in names)

    def _leave_empty_field(self) -> None:
        if not self.field.value:
            letters = [key for key in self.host.keymap[actions.LOCKDOWN] if len(key) == 1]
            self.set_focus(self.field if any(map(self._begins_a_name, letters)) else None)
            self._tabs.redraw()

    def on_rows_selected(self) -> None:
        self._preview.redraw()

    def own_key(self, key: str) -> bool:
        if len(key) == 1:
            self.own_paste(key)
        return len(key) == 1 or self.list_key(key)

    def own_paste(self, text: str) -> None:
        self.set_focus(self.field)
        self.field.paste_text(text)

    def list_key(self, key: str) -> bool:
        """Carry out a key that the text field has no use for while it is empty."""
        table = self._saves
        keys: dict[str, Handler] = {
            "right": partial(table.fold, True),
            "left": partial(table.fold, False),
            "space": table.fold,
            "home": table.do_first,
            "end": table.do_last,
            "delete": partial(self.host.perform, DELETE.name),
        }
        if key in keys:
            keys[key]()
        return key in keys

    def handlers(self) -> Handlers:
        changes = {
            RENAME: save_changes.rename,
            NOTE: save_changes.note,
            DELETE: save_changes.delete,
        }
        return (
            super().handlers()
            | {
                actions.LOCKDOWN: cast(Responder, self.app).handlers()[actions.LOCKDOWN],
                actions.NEXT_PANE: self._switch_tab,
                actions.PREVIOUS_PANE: self._switch_tab,
                SORT: lambda: self.up_to_date().do_sort(),
            }
            | {
                action: None if self.in_trash else partial(self._on_selected, change)
                for action, change in changes.items()
            }
        )

    def _label_buttons(self) -> None:
        own = [(action.name, action.label) for action in ((SORT,) if self.in_trash else SAVE_KEYS)]
        self.buttons[:] = [("open", "Restore" if self.in_trash else "Load"), *own, ("back", "Back")]

    def _switch_tab(self) -> Awaitable[None]:
        self.in_trash, self.rows, self.field.value = not self.in_trash, (), ""
        self.table.empty, self._named = "Looking…", False
        self.searched("")
        self.set_focus(self.field)  # Until the names are known, no letter may be taken for a key.
        self._all_read.clear()
        self._label_buttons()
        for drawing in self.query(Drawing):
            drawing.redraw()
        return self._list_again()

    def do_back(self) -> None:
        if self.field.value and not self.submitted:
            self.field.value = ""
            self.up_to_date()
            self._leave_empty_field()
        else:
            self.close(None)

    async def selection(self) -> SaveRow | None:
        """Words may match a save that is not read yet, so they wait for all. A name need not."""
        row = await super().selection()
        if row is None or (self.table.filter_text and row.key not in self.table.unfiltered):
            with self.submitting():
                await self._all_read.wait()
        return self.up_to_date().selected

    async def do_open(self) -> None:
        if self.submitted:  # A second enter must not load it twice.
            return
        row, monitor = await self.selection(), monitor_of(self)
        if self.app.screen is not self:
            return
        if self.in_trash:
            if row:
                with self.submitting():
                    await monitor.call(RestoreSave(row.key))
                    await self._list_again()
        elif source := self._saves.saves_in(row)[0].key if row else _as_source(self.field.value):
            with self.submitting():
                await monitor.call(Load(source))
            if self.app.screen is self:
                self.host.go_home()

    async def _on_selected(self, change: save_changes.Change) -> None:
        row = None if self.submitted else self.up_to_date().selected
        if row and (key := await change(monitor_of(self), self._saves.saves_in(row))) is not None:
            if key:
                self.field.value = self._typed = ""  # The filter may not match a new name.
            await self._list_again(key)


def _as_source(typed: str) -> str:
    """Without the `/` that opened the filter, unless that begins a whole path."""
    return re.sub(r"^/(?=[/~.]|[^/]*$)", "", typed.strip())


def manage_saves(monitor: Monitor) -> None:
    monitor.push_screen(SaveManager(monitor))
