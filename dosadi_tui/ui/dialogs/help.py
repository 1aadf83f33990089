"""The help, the command palette and the theme picker."""

from typing import TYPE_CHECKING, NamedTuple

from textual.app import ComposeResult

from dosadi_tui.ui.keymap import Action, key_label, keys_file
from dosadi_tui.text.page import Entry, Page, entry, grid, section
from dosadi_tui.ui.dialogs.dialog import Dialog
from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.themes import Theme, read_theme, remember_theme, theme_files
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.footer import Footer
from dosadi_tui.ui.widgets.pane import Pane
from dosadi_tui.ui.widgets.reader import Reader
from sim.core.errors import InputError

if TYPE_CHECKING:
    from dosadi_tui.ui.base_app import Shell


class Sheet(Dialog[None]):
    """A page to read, over the screen."""

    DEFAULT_CSS = "Sheet > Reader { width: 100; max-width: 100%; max-height: 48; }"

    def __init__(self, page: Page, *, raw: bool = False) -> None:
        super().__init__(page.title)
        self.reader = Reader(page, raw=raw)

    def compose(self) -> ComposeResult:
        yield self.reader
        yield Footer()

    def own_key(self, key: str) -> bool:
        """The keys for help and quit close it, as they would a pager."""
        closes = any(key in a.keys for a in self.shell.actions if a.name in ("help", "quit"))
        if closes:
            self.close(None)
        return closes


def _keys(action: Action) -> Span:
    return Span(
        " ".join(map(key_label, action.keys)) or "palette", "accent" if action.keys else "dim"
    )


def help_page(shell: "Shell") -> Page:
    entries: list[Entry] = []
    pane = shell.focused
    if isinstance(pane, Pane) and (explained := pane.explain()):
        entries += section(pane.title, explained)[1:]
    rows = grid([(_keys(a), Span(a.name, "dim"), a.help) for a in shell.actions])
    for group in dict.fromkeys(action.group for action in shell.actions):
        own = [row for row, a in zip(rows, shell.actions, strict=True) if a.group == group]
        entries += section(f"Keys: {group}", own)
    mouse = "A click selects, and a double click opens. Column titles and footer keys click too."
    rebind = f'Write lines such as lockdown = "f9" in {keys_file()}'
    entries += section("Mouse", [entry(mouse)]) + section("Your own keys", [entry(rebind)])
    return Page("Help", (*entries, *shell.more_help()))


class _Command(NamedTuple):
    key: str
    action: Action


async def run_palette(shell: "Shell") -> None:
    rows = [
        _Command(action.name, action)
        for action in shell.actions
        if action.group != "Move" and action.name != "palette" and shell.handler(action)
    ]
    columns: list[Column[_Command]] = [
        Column("Action", lambda row: Span(row.action.label, "strong")),
        Column("Does", lambda row: row.action.help, least=10, most=80, fill=True, drop=1),
        Column("Key", lambda row: _keys(row.action) if row.action.keys else "", right=True),
    ]
    if chosen := await shell.ask(_Palette("Commands", columns, rows, accept="Run", header=False)):
        shell.perform(chosen.key)


class _Palette(Picker[_Command]):
    def searched(self, text: str) -> None:
        """An action named by what was typed comes before those that only mention it."""
        typed = text.strip().lower()
        self.table.records = sorted(
            self.rows,
            key=lambda row: (
                row.action.label.lower() != typed,
                not row.action.label.lower().startswith(typed),
            ),
        )
        super().searched(text)


class _Choice(NamedTuple):
    key: str
    theme: Theme | None
    note: Span


class _ThemePicker(Picker[_Choice]):
    DEFAULT_CSS = """
    _ThemePicker { background: transparent; }
    _ThemePicker > #box { width: 72; height: 15; }
    """


async def pick_theme(shell: "Shell") -> None:
    choices = []
    for name, path in theme_files().items():
        try:
            theme = read_theme(path)
            choices.append(_Choice(name, theme, Span(theme.description, "dim")))
        except InputError as error:
            choices.append(_Choice(name, None, Span(f"✕ {error}", "bad")))
    before = shell.ink.theme
    columns: list[Column[_Choice]] = [
        Column("Theme", lambda row: row.key, least=14, most=24),
        Column("About", lambda row: row.note, least=10, most=80, fill=True),
    ]
    chosen = await shell.ask(
        _ThemePicker(
            "Theme",
            columns,
            choices,
            accept="Keep",
            header=False,
            start_at=before.name,
            highlighted=lambda row: shell.use_theme(row.theme or before),
        )
    )
    shell.use_theme(chosen.theme if chosen and chosen.theme else before)
    if chosen and chosen.theme:
        remember_theme(chosen.key)
    elif chosen:
        shell.say(chosen.note.text[2:], "error")
