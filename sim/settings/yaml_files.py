"""YAML, measured before it is built: a few aliases can stand for billions of values."""

import re
from pathlib import Path
from typing import Any

import yaml

from sim.core.errors import InputError, quote
from sim.core.text import printable
from sim.core.typed_numbers import read_float

MAX_ALIASES = 100
_Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _StrictLoader(_Loader):  # type: ignore[misc]
    """Keeps keys as written (`on` is no boolean there), and refuses one that is given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                problem = f"the key {quote(key.value)} is given twice, or is not plain text"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep=True) for key, value in node.value}

    def construct_number(self, node: yaml.ScalarNode) -> int | float | str:
        """As YAML 1.2 does: `010` is ten and not eight, and `1:30` is text and not ninety."""
        text = node.value.replace("_", "").lower()
        if ":" in text:
            return str(node.value)
        if node.tag.endswith("float"):
            return read_float(text.replace(".inf", "inf").replace(".nan", "nan"))
        return int(text, 10 if text.lstrip("+-").isdigit() else 0)


_INT, _FLOAT = "tag:yaml.org,2002:int", "tag:yaml.org,2002:float"
_DIGITS = list("+-.0123456789")
# Numbers that YAML 1.1 takes for text, such as `08` and `1e-3`.
_StrictLoader.add_implicit_resolver(_INT, re.compile(r"[-+]?[0-9]+$"), _DIGITS)
_StrictLoader.add_implicit_resolver(
    _FLOAT, re.compile(r"[-+]?([0-9]++\.?[0-9]*+|\.[0-9]++)([eE][-+]?[0-9]++)?$"), _DIGITS
)
_StrictLoader.add_constructor(_INT, _StrictLoader.construct_number)
_StrictLoader.add_constructor(_FLOAT, _StrictLoader.construct_number)
# No setting is a date, bytes or a set.
_StrictLoader.add_constructor("tag:yaml.org,2002:timestamp", _StrictLoader.construct_yaml_str)
_StrictLoader.add_constructor("tag:yaml.org,2002:binary", _StrictLoader.construct_undefined)
_StrictLoader.add_constructor("tag:yaml.org,2002:set", _StrictLoader.construct_undefined)


def parse_yaml(text: str, path: Path, max_depth: int, max_values: int) -> object:
    try:
        _measure(text, path, max_depth, max_values)
        # This is a safe loader: it builds plain data only. A last `---` begins an empty document.
        documents = [data for data in yaml.load_all(text, _StrictLoader) if data is not None]
    except InputError:
        raise
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = f", line {mark.line + 1}," if mark else ""
        tabbed = mark and "\t" in "".join(text.splitlines()[mark.line : mark.line + 1])
        mend = "Use spaces, not tabs" if tabbed else "Correct that line"
        # PyYAML splits its sentence in two, and either half may make no sense alone.
        problem = printable(", ".join(filter(None, (error.context, error.problem))), 200)
        raise InputError(f"{path}{line} is not valid YAML: {problem}. {mend}.") from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError) as error:
        # The last four come from scalars that do not fit their tags, such as `!!bool maybe`.
        raise InputError(f"{path} is not valid YAML: {printable(str(error), 200)}.") from None
    if len(documents) > 1:
        raise InputError(
            f"{path} holds {len(documents):,} YAML documents, parted by `---`. Make them one."
        )
    return documents[0] if documents else {}


def _measure(text: str, path: Path, max_depth: int, max_values: int) -> None:
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    values = aliases = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            aliases += 1
            inside_itself = any(anchor == event.anchor for anchor, _ in opened)
            values += max_values + 1 if inside_itself else sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.ScalarEvent):
            values += 1
        for count, limit, what in (
            (len(opened), max_depth, "levels of nesting"),
            (aliases, MAX_ALIASES, "aliases"),
            (values, max_values, "values, with its aliases expanded"),
        ):
            if count > limit:
                raise InputError(
                    f"{path} has over {limit:,} {what}, which is the limit. Simplify it."
                )
