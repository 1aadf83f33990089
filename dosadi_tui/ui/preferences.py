"""The user's config folder, and the small TOML files in it."""

import os
import tomllib
from pathlib import Path

import platformdirs

from sim.core.errors import InputError, quote
from sim.core.files import read_text, with_unseen_cause

_LIMIT_BYTES = 64_000


def config_folder() -> Path:
    return platformdirs.user_config_path("dosadi")


def read_table(path: Path, *, optional: bool = False) -> dict[str, object]:
    """A TOML file's table, with every name in lower case."""
    if optional and not os.path.lexists(path):
        return {}
    text = read_text(path, _LIMIT_BYTES)
    try:
        return _lowered(tomllib.loads(text), path)
    except ValueError as error:
        raise with_unseen_cause(InputError(f"{path} is not valid TOML: {error}."), text) from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Flatten it.") from None


def _lowered(table: dict[str, object], path: Path) -> dict[str, object]:
    lowered: dict[str, object] = {}
    for written, value in table.items():
        if (name := written.strip().lower()) in lowered:
            raise InputError(f"{path}: {quote(name)} is given twice. Keep one.")
        lowered[name] = _lowered(value, path) if isinstance(value, dict) else value
    return lowered
