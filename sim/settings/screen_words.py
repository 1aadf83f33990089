"""The screen's words, such as `Food`, turned into the fields and names that a run stores.

This is done once, as a file or a command comes in. What a run has stored is never read this way,
since 0.1 and 0.2 took `food` for a new field.
"""

import copy
from collections.abc import Collection
from typing import Any

import attrs

from sim.colony.work_types import condition_in_stored_names, field_name, work_in_field
from sim.commands import Command, Configure, Hire, Set
from sim.core.errors import InputError
from sim.core.structure import flatten
from sim.settings.documents import Table
from sim.settings.layers import Layer


def fields_defined(layer: Layer, *, stored: bool) -> set[str]:
    """The words that `layer` uses for fields of their own, and not for kinds of work.

    A hand-written file does so by defining one beside the field that it would stand for.
    """
    defined = set(_table(layer.table, "specializations"))
    if not stored:
        return {word for word in defined if field_name(word) in defined}
    councils = _table(layer.table, "councils").values()
    return defined | {str(word) for each in councils for word in _list(each, "specializations")}


def layer_in_stored_words(layer: Layer, own: Collection[str]) -> Layer:
    """`layer` with each word that is not among the `own` fields replaced. Raises `InputError`."""

    def field(word: Any) -> Any:
        return field_name(word, own) if isinstance(word, str) else word

    table = copy.deepcopy(layer.table)
    for path in ("specializations", "voting.weights.specialization"):
        by_word = _table(table, path)
        for word in [word for word in by_word if field(word) != word]:
            value = by_word.pop(word)
            if by_word.setdefault(field(word), value) != value:
                raise layer.refusal(f"{path} has two values for {_one_field(field(word))}.")
    owners: dict[str, str] = {}
    for name, council in _table(table, "councils").items():
        words = _list(council, "specializations")
        if (fields := list(map(field, words))) != words:
            words[:] = [each for at, each in enumerate(fields) if each not in fields[:at]]
        for each in filter(work_in_field, map(str, words)):
            if (first := owners.setdefault(each, name)) != name and ", " in work_in_field(each):
                raise layer.refusal(
                    f"councils.{name}.specializations names {_one_field(each)}, "
                    f"as councils.{first} does. Keep it in one."
                )
    for founder in _list(table, "council.councillors"):
        _rewrite(founder, "specialization", field)
    for alert in _list(table, "monitoring.alerts"):
        _rewrite(alert, "condition", condition_in_stored_names)
    return attrs.evolve(layer, table=table)


def command_in_stored_words(command: Command, own: Collection[str]) -> Command:
    """The very same command, unless it names a field by its work."""
    match command:
        case Hire(word) if word:
            return Hire(field_name(word, own))
        case Set(key, value):
            given = {key: value}
        case Configure(given):
            pass
        case _:
            return command
    try:
        layer = Layer.of("", given)
    except InputError:  # It is refused when it is carried out, with its place in the timeline.
        return command
    stored = layer_in_stored_words(layer, {*own, *fields_defined(layer, stored=False)})
    if stored == layer or layer.ignored:
        return command
    changes = flatten(stored.table)
    return Set(*changes.popitem()) if len(changes) == 1 else Configure(changes)


def _one_field(field: str) -> str:
    return f"{work_in_field(field).replace(', ', ' and ')} (the one field {field!r})"


def _rewrite(entry: Any, key: str, change: Any) -> None:
    for written, value in entry.items() if isinstance(entry, dict) else ():
        if str(written).strip().lower() == key and isinstance(value, str):
            entry[written] = change(value)


def _at(table: Any, path: str) -> Any:
    for key in path.split("."):
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _table(table: Table, path: str) -> Table:
    """What is of another type is left for the schema to refuse."""
    return found if isinstance(found := _at(table, path), dict) else {}


def _list(table: Table, path: str) -> list[Any]:
    return found if isinstance(found := _at(table, path), list) else []
