"""Reading TOML, YAML and JSON into plain tables, within stated limits."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomli

from sim.core.errors import InputError, quote
from sim.core.files import read_text, with_unseen_cause
from sim.core.text import printable
from sim.core.typed_numbers import read_float

MAX_BYTES = 1_000_000
MAX_DEPTH = 16
MAX_VALUES = 50_000
"""In a settings file, with YAML aliases expanded."""

# The parser stops at a key of 1,000 parts, but keeps megabytes for each that it lets through.
_DEEP_KEY = re.compile(
    r"""^[\[ \t]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){16}""", re.M
)

Table = dict[str, Any]


def read_document(path: Path) -> Table:
    return parse_document(read_text(path, MAX_BYTES), path)


def parse_document(text: str, path: Path) -> Table:
    """The suffix says which format it is. Any other suffix is taken for TOML."""
    suffix = path.suffix.lower()
    try:
        if suffix in (".yaml", ".yml"):
            from sim.settings.yaml_files import parse_yaml  # PyYAML is slow to import

            data = parse_yaml(text, path, MAX_DEPTH, MAX_VALUES)
        else:
            data = _parse_json(text, path) if suffix == ".json" else parse_toml(text, path)
    except RecursionError:
        raise too_deep(path) from None
    except InputError as error:
        raise with_unseen_cause(error, text) from None
    if not isinstance(data, dict):
        raise InputError(f"{path} must hold keys and values at its top level, not {quote(data)}.")
    check_size(data, path)
    return data


def parse_toml(text: str, path: Path | str) -> Table:
    if _DEEP_KEY.search(text):
        raise too_deep(path)
    try:
        return tomli.loads(text, parse_float=read_float)
    except RecursionError:
        raise too_deep(path) from None
    except ValueError as error:
        problem = printable(str(error), 200)
        raise InputError(f"{path} is not valid TOML: {problem}. Correct that line.") from None


def parse_value(text: str) -> Any:
    """A value typed by hand: TOML if it reads as such (`3`, `true`, `[1, 2]`), else plain text."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        value = parse_toml(f"value = {text}", "")["value"]
    except InputError:
        if text.startswith("[") and text.endswith("]") and "[" not in text[1:]:
            return [parse_value(item) for item in text[1:-1].split(",") if item.strip()]
        try:
            return float(text)  # such as .5 and NaN
        except ValueError:
            return text
    return value if isinstance(value, int | float | str | list | dict) else text


def check_size(data: object, where: Path | str, most: int = MAX_VALUES) -> None:
    pending, count = [(data, 0)], 0
    while pending:
        value, depth = pending.pop()
        count += 1
        if depth > MAX_DEPTH:
            raise too_deep(where)
        if count > most:
            raise InputError(
                f"{where} holds over {most:,} values, which is the limit. Remove some."
            )
        if isinstance(value, dict | list | tuple):
            items = value.values() if isinstance(value, dict) else value
            pending.extend((item, depth + 1) for item in items)


def too_deep(where: Path | str) -> InputError:
    return InputError(
        f"{where} is nested over {MAX_DEPTH} levels deep, which is the limit. Flatten it."
    )


def _parse_json(text: str, path: Path) -> object:
    def unique(pairs: Iterable[tuple[str, object]]) -> Table:
        table: Table = {}
        for key, value in pairs:
            if key in table:
                raise InputError(f"{path} has the key {quote(key)} twice. Remove one.")
            table[key] = value
        return table

    try:
        return json.loads(text.rstrip() or "{}", object_pairs_hook=unique, parse_float=read_float)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"{path} is not valid JSON: {error}. Correct that line; JSON allows no comments, and "
            "no comma before a closing bracket."
        ) from None
