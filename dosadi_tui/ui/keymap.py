"""How the user's `keys.toml` rebinds a table of actions."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from textual.keys import Keys

from dosadi_tui.ui.actions import Action, Keymap
from dosadi_tui.ui.preferences import config_folder, read_table
from sim.core.errors import InputError, quote, suggest

_NAMED_KEYS = sorted({key.value for key in Keys if key.value[0].isalpha()} | {"space"})
_SPELLINGS = {"esc": "escape", "return": "enter", "pgup": "pageup", "pgdn": "pagedown"}
_SHORT = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_SHORT |= {"pageup": "pgup", "pagedown": "pgdn"}
_SECTIONS = ("watch",)
ALWAYS_QUITS = "ctrl+c"
_OF_THE_FIRST_RELEASE = """
pause faster slower step_hour step_day back_a_day go_to_moment lockdown save load pane_1 pane_2
pane_3 pane_4 pane_5 true_strain trends council tuning graveyard compare act praise criticise
bonus vacation promote suspend reinstate fire hire pin release shock go_to_day breakpoints preset
write_config restart scenario export only_series day_before day_after fewer_days more_days
catch_up remove_breakpoint breakpoint_lockdown open back filter down up page_down page_up first
last next_pane previous_pane sort reverse zoom follow mark mark_all next_unread raw copy theme
palette suspend_app help quit halt resume
"""
"""Any later action gives up its key to the user's file, which may be older than it is."""


def key_label(key: str) -> str:
    return _SHORT.get(key, key.replace("ctrl+", "^"))


def keys_label(keys: Sequence[str]) -> str:
    return " ".join(map(key_label, keys))


def default_keymap(actions: Sequence[Action]) -> Keymap:
    return {action: action.keys for action in actions}


def clash(keymap: Keymap) -> str:
    """The first key that two actions would both answer, in words, or nothing."""
    for one, other in combinations(keymap, 2):
        for key in keymap[one]:
            if key in keymap[other]:
                return f"{quote(key)} is bound to both {one.name} and {other.name}"
    return ""


def keys_file() -> Path:
    return config_folder() / "keys.toml"


def rebind(actions: Sequence[Action], section: str = "") -> Keymap:
    """The table with the user's keys. An app with a `section` also reads the table of that name."""
    path = keys_file()
    table = read_table(path, optional=True)
    names = [action.name for action in actions]
    wanted = {name: keys for name, keys in table.items() if name not in _SECTIONS}
    if section:
        own = table.get(section, {})
        if not isinstance(own, dict):
            raise InputError(f"{path}: {section} must be a table. Start it with [{section}].")
        wanted = {name: keys for name, keys in wanted.items() if name in names} | own
    for name in wanted:
        if name not in names:
            raise InputError(f"{path}: there is no action {quote(name)}. {suggest(name, names)}")
    chosen = {name: _keys(keys, f"{path}: {name}") for name, keys in wanted.items()}
    taken = {key for keys in chosen.values() for key in keys}

    def defaults(action: Action) -> tuple[str, ...]:
        holds_on = action.name in _OF_THE_FIRST_RELEASE.split()
        return tuple(key for key in action.keys if holds_on or key not in taken)

    rebound = {action: chosen.get(action.name, defaults(action)) for action in actions}
    if problem := clash(rebound):
        raise InputError(f"{path}: {problem}. Give one of them another key, or [] for none.")
    return rebound


def _keys(value: object, where: str) -> tuple[str, ...]:
    keys: list[str] = []
    for key in value if isinstance(value, list) else [value]:
        if not isinstance(key, str):
            raise InputError(f'{where} is {quote(key)}. Write a key in quotes, like "ctrl+s".')
        if len(key) != 1 or key == " " or not key.isprintable():
            key = "space" if key == " " else _SPELLINGS.get(key.lower(), key.lower())
            if key not in _NAMED_KEYS:
                raise InputError(f"{where}: {quote(key)} is no key. {suggest(key, _NAMED_KEYS)}")
        if key == ALWAYS_QUITS:
            raise InputError(f"{where}: {ALWAYS_QUITS} always quits. Choose another key.")
        keys.append(key)
    return tuple(keys)
