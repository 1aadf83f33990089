"""How the user's `keys.toml` rebinds a table of actions."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from textual.keys import Keys

from dosadi_tui.ui.actions import LOCKDOWN, YES, Action, Keymap
from dosadi_tui.ui.preferences import config_folder, read_table
from sim.core.errors import InputError, quote, suggest

_NAMED_KEYS = sorted({key.value for key in Keys if key.value[0].isalpha()} | {"space"})
_SPELLINGS = {"esc": "escape", "return": "enter", "pgup": "pageup", "pgdn": "pagedown"}
_SHORT = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_SHORT |= {"pageup": "pgup", "pagedown": "pgdn"}
_SECTIONS = ("watch",)
ALWAYS_QUITS = "ctrl+c"
_ASK_TO_LIFT = ("lockdown", "quarantine", "resume")
_ANSWERS = (*YES, "enter", "escape")
"""The keys of a question, which no action that asks to lift a stop may have."""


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


def stray_key_hint(key: str, keymap: Keymap) -> str:
    """What to say of a letter that does nothing, if the keyboard's state may be why."""
    if len(key) != 1 or not key.isalpha():
        return ""
    locks = f"{' or '.join(map(key_label, keymap[LOCKDOWN]))} locks down."
    if not key.isascii():
        return f"{quote(key)} does nothing. Is the keyboard on another layout? {locks}"
    if any(key.lower() in keys for keys in keymap.values()):
        return f"{quote(key)} does nothing. Is Caps Lock on?"
    return ""


def keys_file() -> Path:
    return config_folder() / "keys.toml"


def rebind(actions: Sequence[Action], section: str = "") -> Keymap:
    """The table with the user's keys, each of which is taken from the action that had it.

    An app with a `section` also reads the table of that name.
    """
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
    for name in _ASK_TO_LIFT:
        if answers := [key for key in chosen.get(name, ()) if key in _ANSWERS]:
            raise InputError(
                f"{path}: {name}: {quote(answers[0])} answers the question before lifting. "
                "Choose another key."
            )
    taken = {key for keys in chosen.values() for key in keys}
    if locking := chosen.get(LOCKDOWN.name):  # Its letters work under Caps Lock too.
        twins = [key.swapcase() for key in locking if len(key) == 1]
        chosen[LOCKDOWN.name] += tuple(twin for twin in twins if twin not in taken)
        taken.update(twins)
    rebound = {
        action: chosen.get(action.name, tuple(key for key in action.keys if key not in taken))
        for action in actions
    }
    if problem := clash(rebound):
        raise InputError(f"{path}: {problem}. Give one of them another key, or [] for none.")
    if rebound.get(LOCKDOWN) == ():
        raise InputError(f'{path}: no key is left for lockdown. Give it one, as lockdown = "f2".')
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
