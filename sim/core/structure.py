"""Between plain data as people write it and frozen settings or commands.

Unlike a general converter, this one guesses nothing (`1.5` is no integer, `"no"` no boolean),
forgives letter case, reads "auto" as None, and refuses a bad value by its full key.
"""

import re
import types
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, get_args, get_origin

import attrs

from sim.core.errors import quote, suggest
from sim.core.schema import Rule, SettingError, rule_of
from sim.core.text import printable
from sim.core.typed_numbers import AmbiguousNumber

T = TypeVar("T")

AUTO = "auto"
MAX_KEY = 100
MAX_TEXT = 500
MAX_ITEMS = 200
_QUOTED_BY_MISTAKE = re.compile(r"-?[0-9]{0,20}\.?[0-9]{1,20}|true|false")
_WITH_COMMAS = re.compile(r"-?[0-9]+,[0-9,.]+")
_ANY = Rule("")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def key_of(field: "attrs.Attribute[Any]") -> str:
    rule = rule_of(field)
    return (rule and rule.key) or field.name


def join(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


def structure(data: object, cls: type[T], path: str = "") -> T:
    """Build the attrs class `cls` from a table. `path` is where that table stands."""
    table = lower_keys(data, path)
    fields = {key_of(field): field for field in attrs.fields(cls)}  # type: ignore[arg-type]
    values = {}
    for key, value in table.items():
        if key not in fields:
            hint = suggest(key, fields)
            raise UnknownKeyError(join(path, printable(key, 60)), f"is not a known key. {hint}")
        field = fields[key]
        values[field.name] = _value(value, field.type, join(path, key), rule_of(field) or _ANY)
    for key, field in fields.items():
        if field.default is attrs.NOTHING and key not in table:
            rule = rule_of(field)
            raise SettingError(
                join(path, key), f"is missing. Add it{f': {rule.doc}' if rule else '.'}"
            )
    try:
        return cls(**values)
    except SettingError as error:
        raise SettingError(join(path, error.key), error.problem) from None


def unstructure(value: object) -> Any:
    """The plain data that `structure` turns back into `value`."""
    if attrs.has(type(value)):
        fields = attrs.fields(type(value))  # type: ignore[arg-type]
        return {key_of(field): unstructure(getattr(value, field.name)) for field in fields}
    if isinstance(value, Mapping):
        return {key: unstructure(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [unstructure(item) for item in value]
    return AUTO if value is None else value


def flatten(table: Mapping[str, Any], path: str = "") -> dict[str, Any]:
    """Nested tables as dotted keys. A list is one value."""
    flat = {}
    for key, value in table.items():
        if isinstance(value, dict) and value:
            flat.update(flatten(value, join(path, key)))
        else:
            flat[join(path, key)] = value
    return flat


class UnknownKeyError(SettingError):
    """No field has this key. A caller who knows more keys may offer a better suggestion."""


def lower_keys(data: object, path: str) -> dict[str, Any]:
    """A table with its keys in lower case. YAML reads one with nothing in it as None."""
    if data is None:
        return {}
    if not isinstance(data, dict):
        raise SettingError(path, f"must be a table of keys and values, not {quote(data)}.")
    table = {}
    for key, value in data.items():
        if (name := str(key).strip().lower()) in table:
            raise SettingError(join(path, printable(name, 60)), "is given twice. Remove one.")
        table[name] = value
    return table


def _check_name(name: str, path: str) -> None:
    """A key that the user made up is shown on screen, and is written back to files."""
    if not name or printable(name, MAX_KEY) != name:
        raise SettingError(
            path, f"cannot have the name {quote(name)}. Use 1 to {MAX_KEY} printable characters."
        )


def _value(value: object, kind: Any, path: str, rule: Rule) -> object:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is types.UnionType:
        automatic = value is None or (isinstance(value, str) and value.lower() == AUTO)
        return None if automatic else _value(value, arguments[0], path, rule)
    if value is None and (origin is tuple or kind in _KINDS):
        mend = "Write [] for an empty list" if origin else f"Make it {_KINDS[kind]}"
        raise SettingError(path, f"has no value. {mend}, or remove the key.")
    if origin is tuple:
        if not isinstance(value, list | tuple):
            raise SettingError(path, f"must be a list in square brackets, not {quote(value)}.")
        if len(value) > MAX_ITEMS:
            raise SettingError(path, f"has over {MAX_ITEMS} entries. Remove some.")
        return tuple(
            _value(item, arguments[0], f"{path}[{number}]", rule)
            for number, item in enumerate(value, 1)
        )
    if origin is dict:
        table = lower_keys(value, path)
        if len(table) > MAX_ITEMS:
            raise SettingError(path, f"has over {MAX_ITEMS} keys. Remove some.")
        for name in table:
            _check_name(name, path)
        return {
            key: _value(item, arguments[1], join(path, key), rule) for key, item in table.items()
        }
    if attrs.has(kind):
        return value if type(value) is kind else structure(value, kind, path)
    # In the form in which it will be written, so that it means the same when it is read back.
    return unstructure(value) if kind is Any else _scalar(value, kind, path, rule)


def _scalar(value: object, kind: Callable[[Any], object], path: str, rule: Rule) -> object:
    if kind is str and isinstance(value, str):
        if len(value) > MAX_TEXT:
            raise SettingError(path, f"is over {MAX_TEXT} characters long. Shorten it.")
        if value.encode("utf-8", "replace").decode() != value:
            raise SettingError(path, "holds bytes that are not text. Type it again.")
        return value.strip().lower() if rule.choices else value
    if kind is bool and isinstance(value, bool):
        return value
    ambiguous = value if isinstance(value, AmbiguousNumber) and kind in (int, float) else None
    if ambiguous and (problem := ambiguous.problem(whole=kind is int, most=rule.high)):
        raise SettingError(path, problem)
    if isinstance(value, int | float) and not isinstance(value, bool):
        if kind is float:
            return value if abs(value) > 1e300 else float(value)  # the range check refuses it
        if kind is int and (isinstance(value, int) or value.is_integer()):
            return int(value)
    mend = ""
    if kind is str and isinstance(value, int | float):
        mend = " Put it in quotes."
    elif isinstance(value, str) and _QUOTED_BY_MISTAKE.fullmatch(value):
        mend = " Remove the quotes."
    elif isinstance(value, str) and _WITH_COMMAS.fullmatch(value) and kind is not bool:
        mend = " Write it with no commas, and with a point before any decimals."
    wanted = _KINDS[kind]  # type: ignore[index]
    raise SettingError(path, f"must be {wanted}, not {quote(value)}.{mend}")
