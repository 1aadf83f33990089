"""What an action is, and how the user's `keys.toml` rebinds a table of them."""

from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import attrs
from textual.keys import Keys

from dosadi_tui.ui.preferences import config_folder, read_table
from sim.core.errors import InputError, quote, suggest

_NAMED_KEYS = sorted({key.value for key in Keys if key.value[0].isalpha()} | {"space"})
_SPELLINGS = {"esc": "escape", "return": "enter", "pgup": "pageup", "pgdn": "pagedown"}
_SHORT = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_SHORT |= {"pageup": "pgup", "pagedown": "pgdn"}
_SECTIONS = ("watch",)
ALWAYS_QUITS = "ctrl+c"


@attrs.frozen
class Action:
    """One row of the table behind the keys, the footer, the help and the palette.

    Without `run`, it is carried out by the nearest `do_<name>` method from the focused widget up
    to the app, unless a `may_<name>` method beside it says no. Either may be a coroutine.
    """

    name: str
    keys: tuple[str, ...]
    """A character as typed (`G`, `?`), or a key's name (`space`, `ctrl+s`). May be empty."""
    label: str
    help: str
    group: str
    footer: int = 0
    """Above 0, it is in the footer; the higher, the longer it stays as room shrinks."""
    scope: str = ""
    """If set, it works only inside a widget or screen whose `scope` attribute is this word."""
    run: Callable[[Any], object] | None = None
    """Called with the app."""
    when: Callable[[Any], object] | None = None
    """Called with the app: whether the action is on offer."""
    in_dialogs: bool = False
    """Whether the app's handler is still reached while a dialog is open."""


def key_label(key: str) -> str:
    return _SHORT.get(key, key.replace("ctrl+", "^"))


def clash(actions: Sequence[Action]) -> str:
    """The first key that two actions would both answer, in words, or nothing."""
    for one, other in combinations(actions, 2):
        if one.scope == other.scope or not (one.scope and other.scope):
            for key in one.keys:
                if key in other.keys:
                    return f"{quote(key)} is bound to both {one.name} and {other.name}"
    return ""


def keys_file() -> Path:
    return config_folder() / "keys.toml"


def rebind(actions: Sequence[Action], section: str = "") -> tuple[Action, ...]:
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
    rebound = tuple(
        attrs.evolve(action, keys=_keys(wanted[action.name], f"{path}: {action.name}"))
        if action.name in wanted
        else action
        for action in actions
    )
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
