"""The user's config folder, and the small TOML files in it."""

import os
import tomllib
from pathlib import Path

import platformdirs

from sim.core.errors import InputError
from sim.core.files import read_text

_LIMIT_BYTES = 64_000


def config_folder() -> Path:
    return platformdirs.user_config_path("dosadi")


def read_table(path: Path, *, optional: bool = False) -> dict[str, object]:
    if optional and not os.path.lexists(path):
        return {}
    text = read_text(path, _LIMIT_BYTES)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Flatten it.") from None
