"""The menu: every action that works just now, to search by name."""

from typing import NamedTuple

from dosadi_tui.text.spans import Span
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action
from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.ui.host import Host
from dosadi_tui.ui.keymap import keys_label
from dosadi_tui.ui.widgets.columns import Column


class ActionRow(NamedTuple):
    key: str
    action: Action
    keys: tuple[str, ...]


ACTION_COLUMNS: list[Column[ActionRow]] = [
    Column("Action", lambda row: Span(row.action.label, "strong")),
    Column("Does", lambda row: row.action.help, least=10, most=80, fill=True, drop=1),
    Column("Key", lambda row: Span(keys_label(row.keys), "accent"), right=True),
]


async def run_menu(host: Host) -> None:
    rows = [
        ActionRow(action.name, action, host.keymap[action])
        for action in host.on_offer()
        if action.group != "Move" and action is not actions.MENU
    ]
    menu = Picker("Commands", ACTION_COLUMNS, rows, accept="Run", header=False)
    if chosen := await host.ask(menu):
        host.perform(chosen.key)
