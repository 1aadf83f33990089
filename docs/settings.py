"""Writes docs/settings.md from the schema, and from the prose in settings.template."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from string import Template
from typing import Any, get_args

import attrs

from sim.commands import COMMANDS
from sim.core.schema import Rule, rule_of
from sim.core.structure import MAX_ITEMS, MAX_KEY, MAX_TEXT, join, key_of, unstructure
from sim.council.settings.charter import MOST_FIELDS
from sim.settings.catalogue import presets
from sim.settings.documents import MAX_BYTES, MAX_DEPTH, MAX_VALUES
from sim.settings.scenario import MAX_TIMELINE
from sim.settings.schema import Settings
from sim.settings.spellings import DESCRIPTIVE, MOVES
from sim.settings.yaml_files import MAX_ALIASES

PAGE = Path(__file__).with_suffix(".md")
_PROSE = PAGE.with_suffix(".template")
_SINCE = {1: "", 2: " ²", 3: " ³"}


@attrs.frozen
class ReferenceRow:
    key: str
    """`[]` stands for each entry of a list, and `NAME` for a name that the user chooses."""
    default: Any
    """As it is written in a file, or `attrs.NOTHING` if it must be given."""
    kind: Any
    rule: Rule


def rows(cls: type = Settings, defaults: object = None, path: str = "") -> Iterator[ReferenceRow]:
    """Every setting, and every key of the tables that lists and names hold."""
    for field in attrs.fields(cls):
        key, rule = join(path, key_of(field)), rule_of(field)
        value = getattr(defaults, field.name, field.default)
        kind: Any = field.type
        if rule is None:
            yield from rows(kind, value, key)
        elif isinstance(value, dict):
            inner = get_args(kind)[1]
            for name, item in value.items():
                if attrs.has(inner):
                    yield from rows(inner, item, join(key, name))
                else:
                    yield ReferenceRow(join(key, name), item, inner, rule)
            if not value:
                yield ReferenceRow(key, value, kind, rule)
            if not value and attrs.has(inner):
                yield from rows(inner, None, join(key, "NAME"))
        else:
            yield ReferenceRow(key, unstructure(value), kind, rule)
            if isinstance(value, tuple) and attrs.has(inner := get_args(kind)[0]):
                yield from rows(inner, None, f"{key}[]")


def render() -> str:
    sections = itertools.groupby(rows(), key=_section)
    return Template(_PROSE.read_text("utf-8")).substitute(
        presets=_table(("Preset", "For"), ((f"`{k}`", v) for k, v in presets().items())),
        spellings=_table(
            ("Written as", "Is"), ((f"`{old}`", f"`{new}`") for old, new in MOVES.items())
        ),
        descriptive="\n".join(f"- `{key}`" for key in DESCRIPTIVE),
        commands=_table(("`do`", "Keys; bold ones are required"), _commands()),
        limits=_table(("Limit", "At most"), ((what, f"{most:,}") for what, most in _LIMITS)),
        settings="\n\n".join(
            f"### {name}\n\n" + _table(("Key", "Default", "Allowed", "Meaning"), map(_cells, part))
            for name, part in sections
        ),
    )


_LIMITS = (
    ("Bytes in a file", MAX_BYTES),
    ("Levels of nesting", MAX_DEPTH),
    ("Values in a file, with YAML aliases expanded", MAX_VALUES),
    ("YAML aliases", MAX_ALIASES),
    ("Entries in one list or table", MAX_ITEMS),
    ("Fields, in all councils together", MOST_FIELDS),
    ("Entries in a timeline, not counting an export's journal", MAX_TIMELINE),
    ("Characters in a text", MAX_TEXT),
    ("Characters in a key", MAX_KEY),
)


def _section(row: ReferenceRow) -> str:
    first = row.key.partition(".")[0]
    return "Who governs" if first in ("model", "policy", "rule", "seats") else f"`{first}`"


def _commands() -> Iterator[tuple[str, str]]:
    def keys(name: str) -> str:
        fields = attrs.fields(COMMANDS[name])
        return ", ".join(
            f"**`{f.name}`**" if f.default is attrs.NOTHING else f"`{f.name}`" for f in fields
        )

    for listed, names in itertools.groupby(COMMANDS, key=keys):
        yield ", ".join(f"`{name}`" for name in names), listed


def _cells(row: ReferenceRow) -> tuple[str, ...]:
    signs = (" †" if row.rule.fixed else "") + _SINCE[row.rule.since]
    return f"`{row.key}`{signs}", _default(row), _allowed(row), row.rule.doc


def _default(row: ReferenceRow) -> str:
    value = row.default
    if value is attrs.NOTHING:
        return "required"
    if isinstance(value, list) and value:
        if isinstance(value[0], dict):
            return f"{len(value)} entries"
        if tuple(value) == tuple(row.rule.choices):
            return "all"
    return f"`{value:g}`" if isinstance(value, float) else f"`{json.dumps(value)}`"


def _allowed(row: ReferenceRow) -> str:
    kind, *rest = get_args(row.kind) or (row.kind,)
    choices = ", ".join(f"`{choice}`" for choice in row.rule.choices)
    if isinstance(row.default, dict):
        return "text, by name" if row.kind == dict[str, str] else "tables, by name"
    if isinstance(row.default, list):
        return f"a list of {choices or ('text' if kind is str else 'tables')}"
    if kind in (bool, str):
        return choices or ("text" if kind is str else "`true`, `false`")
    span = row.rule.span.removeprefix("from ")
    return span + (", whole" if kind is int else "") + (", or `auto`" if rest else "")


def _table(heads: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    lines = (heads, ["---"] * len(heads), *body)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
