"""Themes: ten colours in a TOML file, shipped or the user's own, and the remembered choice."""

import re
from pathlib import Path

import attrs
import tomli_w

from dosadi_tui.ui.preferences import config_folder, read_table
from sim.core.errors import InputError, quote, suggest
from sim.core.files import write_atomic

DEFAULT = "dark"
_HEX = re.compile(r"#([0-9a-fA-F]{3}){1,2}")
_KEYS = ("description", "dark", "colors")


@attrs.frozen
class Colors:
    background: str
    bar: str
    selection: str
    border: str
    text: str
    dim: str
    accent: str
    good: str
    warn: str
    bad: str


@attrs.frozen
class Theme:
    name: str
    description: str
    dark: bool
    colors: Colors


def shipped_folder() -> Path:
    package = Path(__file__).parents[1]
    installed = package / "shipped_themes"
    return installed if installed.is_dir() else package.parent / "themes"


def theme_files() -> dict[str, Path]:
    """Every theme by name. A user's file replaces a shipped one of the same name."""
    found: dict[str, Path] = {}
    for folder in (shipped_folder(), config_folder() / "themes"):
        for path in sorted(folder.glob("*.[tT][oO][mM][lL]")):
            if not path.name.startswith("."):
                found[path.stem.lower()] = path
    return found


def read_theme(path: Path) -> Theme:
    """Colours that a file leaves out come from the shipped dark or light theme."""
    table = read_table(path)
    for key in table:
        if key not in _KEYS:
            raise InputError(f"{path}: {quote(key)} is not a theme's key. {suggest(key, _KEYS)}")
    dark, given = table.get("dark", True), table.get("colors", {})
    if not isinstance(dark, bool):
        raise InputError(f"{path}: dark must be true or false, not {quote(dark)}.")
    if not isinstance(given, dict):
        raise InputError(f"{path}: colors must be a table. Start it with [colors].")
    names = attrs.fields_dict(Colors)
    colors: dict[str, str] = {}
    for key, value in given.items():
        if key not in names:
            raise InputError(f"{path}: colors has no {quote(key)}. {suggest(key, names)}")
        if not (isinstance(value, str) and _HEX.fullmatch(value)):
            raise InputError(f'{path}: colors.{key} is {quote(value)}. Write it like "#7aa2f7".')
        colors[key] = value if len(value) == 7 else "#" + "".join(c * 2 for c in value[1:])
    if len(colors) < len(names):
        base = read_theme(shipped_folder() / ("dark.toml" if dark else "light.toml"))
        colors = attrs.asdict(base.colors) | colors
    return Theme(path.stem.lower(), str(table.get("description", "")), dark, Colors(**colors))


def choose_theme(asked: str | None) -> tuple[Theme, str]:
    """The theme to start with, and one message if it had to be the default instead.

    Asking for a theme that does not exist is bad input. A broken file is not: the run matters more.
    """
    files = theme_files()
    if asked is not None and asked.lower() not in files:
        raise InputError(f"There is no theme {quote(asked)}. {suggest(asked, files)}")
    try:
        name = (asked or _remembered()).lower()
        if name not in files:
            raise InputError(f"{_choice_file()}: there is no theme {quote(name)}. Pick another.")
        return read_theme(files[name]), ""
    except InputError as error:
        return read_theme(shipped_folder() / f"{DEFAULT}.toml"), f"{error} Using the default theme."


def remember_theme(name: str) -> None:
    write_atomic(_choice_file(), tomli_w.dumps({"theme": name}))


def _choice_file() -> Path:
    return config_folder() / "theme.toml"


def _remembered() -> str:
    return str(read_table(_choice_file(), optional=True).get("theme", DEFAULT))
