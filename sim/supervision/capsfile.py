"""Caps from a folder's `config/system_caps.json`, read again whenever the file changes."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from sim.core.errors import InputError, quote, suggest
from sim.core.files import read_text
from sim.supervision.caps import FleetCaps

_LIMIT_BYTES = 100_000
_EXAMPLE = '{"max_loops_per_task": 3, "max_delegation_depth": 2}'


class CapsFile:
    """A bad file raises at the start. A bad edit later goes to `on_failure`: agents run on."""

    def __init__(
        self, path: Path, overrides: Mapping[str, Any], on_failure: Callable[[str], object]
    ) -> None:
        self._name = str(path)
        self._overrides = overrides
        self._on_failure = on_failure
        self._caps = FleetCaps(**overrides)
        self._version: tuple[int, ...] | None = None
        # A folder that cannot be searched is a lockdown, which must be answered and not raised.
        if version := self._stat():
            self._load()
            self._version = version
        self._caps.check_surge()

    def current(self) -> FleetCaps:
        version = self._stat()
        # Editors remove a file for a moment as they save it, and that must not halt anyone.
        if version is not None and version != self._version:
            try:
                self._load()
            except InputError as error:
                self._on_failure(f"{error} The caps stay as they were.")
            self._version = version
        return self._caps

    def _load(self) -> None:
        self._caps = read_caps(Path(self._name), self._overrides)

    def _stat(self) -> tuple[int, ...] | None:
        """What changes when the file does: None if it is absent, empty if nobody can tell."""
        try:
            status = os.stat(self._name)  # noqa: PTH116 - the hot path
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def read_caps(path: Path, overrides: Mapping[str, Any]) -> FleetCaps:
    text = read_text(path, _LIMIT_BYTES)
    try:
        caps = attrs.evolve(_caps(json.loads(text, object_pairs_hook=_table)), **overrides)
        caps.check_surge()
        return caps
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno}: this is not JSON ({error.msg}). Write it as {_EXAMPLE}."
        raise InputError(f"{path}, {problem}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} holds too large a value. Write it as {_EXAMPLE}.") from None


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = {}
    for key, value in pairs:
        key = key.strip().lower()
        if key in table:
            raise InputError(f"{quote(key)} is set twice. Keep one.")
        table[key] = value
    return table


def _caps(table: object) -> FleetCaps:
    if isinstance(table, dict) and list(table) == ["system_caps"]:
        table = table["system_caps"]
    if not isinstance(table, dict):
        raise InputError(f"expected an object such as {_EXAMPLE}, not {quote(table)}.")
    known = attrs.fields_dict(FleetCaps)
    for key, value in table.items():
        if key not in known:
            raise InputError(f"{quote(key)} is not a cap. {suggest(key, known)}")
        if isinstance(value, float) and value.is_integer():
            table[key] = int(value)
    if table.get("max_reflections") == "auto":
        del table["max_reflections"]
    return FleetCaps(**table)
