"""The user's own scenarios: the TOML files in the current folder and in the saves folder."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from sim.core.errors import InputError
from sim.core.files import real_path
from sim.core.text import name_order
from sim.settings.documents import read_document
from sim.settings.scenario import PLAY_KEYS
from sim.settings.schema import Settings
from sim.storage.folders import toml_files_in

_SAVE_BEGINS = b"format = "
_OF_ANY_FILE = {"name", "description"}
_KEYS = {"seed", "timeline", "answers", *PLAY_KEYS, *attrs.fields_dict(Settings)}


def own_scenarios(folders: Iterable[Path]) -> Iterator[tuple[Path, str | None]]:
    """Each TOML file with its description, or with None if it is no scenario.

    The files are only parsed. One with a mistake in a key is listed, so that starting it says why.
    """
    for folder in dict.fromkeys(map(real_path, folders)):
        for _, path in sorted(toml_files_in(folder), key=lambda file: name_order(file[0])):
            yield Path(path), _description(Path(path))


def _description(path: Path) -> str | None:
    with contextlib.suppress(OSError, InputError):
        with path.open("rb") as file:
            if file.read(len(_SAVE_BEGINS)) == _SAVE_BEGINS:
                return None
        table = {str(key).strip().lower(): value for key, value in read_document(path).items()}
        keys = {key.partition(".")[0] for key in table} - _OF_ANY_FILE
        if keys and "snapshot" not in keys and 2 * len(keys & _KEYS) >= len(keys):
            return str(table.get("description", ""))
    return None
