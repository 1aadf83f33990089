"""Choosing a theme, with the screen behind as its preview."""

from typing import NamedTuple

from dosadi_tui.text.spans import Span
from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.ui.host import Host
from dosadi_tui.ui.themes import Theme, read_theme, remember_theme, theme_files
from dosadi_tui.ui.widgets.columns import Column
from sim.core.errors import InputError


class _Choice(NamedTuple):
    key: str
    theme: Theme | None
    note: Span


class _ThemePicker(Picker[_Choice]):
    DEFAULT_CSS = """
    _ThemePicker { background: transparent; }
    _ThemePicker > #box { width: 72; height: 15; }
    """


async def pick_theme(host: Host) -> None:
    choices = []
    for name, path in theme_files().items():
        try:
            theme = read_theme(path)
            choices.append(_Choice(name, theme, Span(theme.description, "dim")))
        except InputError as error:
            choices.append(_Choice(name, None, Span(f"✕ {error}", "bad")))
    before = host.palette.theme
    columns: list[Column[_Choice]] = [
        Column("Theme", lambda row: row.key, least=14, most=24),
        Column("About", lambda row: row.note, least=10, most=80, fill=True),
    ]
    chosen = await host.ask(
        _ThemePicker(
            "Theme",
            columns,
            choices,
            accept="Keep",
            header=False,
            start_at=before.name,
            highlighted=lambda row: host.use_theme(row.theme or before),
        )
    )
    host.use_theme(chosen.theme if chosen and chosen.theme else before)
    if chosen and chosen.theme:
        remember_theme(chosen.key)
    elif chosen:
        host.say(chosen.note.text[2:], "error")
