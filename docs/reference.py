"""Writes docs/reference.md from the signatures and docstrings of the public names."""

import ast
import importlib
import inspect
import itertools
import re
import textwrap
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from types import ModuleType

import attrs

from sim.commands import COMMANDS

PAGE = Path(__file__).with_suffix(".md")
PACKAGES = ("sim", "sim.commands", "sim.policy", "sim.supervision", "sim.council", "sim.settings")
ONLY = {
    "Simulation": "new load advance apply summary save digest attach detach tick day",
    "Councillor": "id name specialization status performance happiness aptitude vote_weight",
    "Charter": "council specializations voting happiness performance monitoring councils",
}
"""The members that are public, of classes that have many more for Dosadi's own use."""
INTERNAL = {"bury", "by_id", "do", "followed_by", "raised_by", "read", "retune", "rules"}
HEAD = """<!-- `make reference` makes this page from the docstrings. -->

# Python reference

Later releases keep these names working. Start from [the example](usage.md#from-python).
"""


def render() -> str:
    parts = [HEAD]
    for package in map(importlib.import_module, PACKAGES):
        parts.append(f"## `{package.__name__}`\n\n{inspect.getdoc(package)}\n")
        for name in public_names(package):
            parts.append(f"### `{name}`\n")
            parts += describe(package, name)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(parts))


def public_names(package: ModuleType) -> list[str]:
    if package.__name__ == "sim.commands":
        return sorted(command.__name__ for command in COMMANDS.values())
    return sorted(package.__all__)


def describe(package: ModuleType, name: str) -> Iterator[str]:
    thing = getattr(package, name)
    if inspect.isfunction(thing):
        yield f"`{name}{signature(thing)}`\n\n{inspect.getdoc(thing) or ''}\n"
    elif inspect.isclass(thing) and thing.__name__ == name:
        yield f"{inspect.cleandoc(thing.__doc__ or '')}\n"
        yield "".join(line for member, line in members(thing) if is_public(name, member))
    else:
        yield f"`{short(str(thing))}`\n\n{alias_doc(package, name)}\n"


def is_public(kind: str, member: str) -> bool:
    if kind in ONLY:
        return member in ONLY[kind].split()
    return member not in INTERNAL and not member.startswith("_")


def members(kind: type) -> Iterator[tuple[str, str]]:
    """The name and the line of each field, and then of each method and property."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("sim.")]
    docs = {name: doc for base in ours for name, doc in attribute_docs(base).items()}
    if issubclass(kind, Enum):
        yield from ((each.name, item(each.name, docs.get(each.name))) for each in kind)
        return
    for field in attrs.fields(kind) if attrs.has(kind) else ():
        doc = docs.get(field.name) or getattr(field.validator, "doc", None)
        yield field.name, item(f"{field.name}: {type_name(field.type)}{default(field)}", doc)
    for name in dict.fromkeys(name for base in ours for name in vars(base)):
        member = inspect.getattr_static(kind, name)
        if getter := getattr(member, "fget", None) or getattr(member, "func", None):
            gives = type_name(getter.__annotations__["return"])
            yield name, item(f"{name}: {gives}", getter.__doc__)
        elif name == "__init__" and not attrs.has(kind):
            call = kind.__name__ + signature(member).removesuffix(" -> None")
            yield kind.__name__, item(call, member.__doc__)
        elif inspect.isroutine(member) and not name.startswith("_"):
            waits, method = "async " * inspect.iscoroutinefunction(member), getattr(kind, name)
            yield name, item(waits + name + signature(method), inspect.getdoc(method))


def item(code: str, doc: str | None) -> str:
    words = " ".join((doc or "").split())
    return f"- `{code}`" + (f": {words}\n" if words else "\n")


def signature(function: object) -> str:
    """As the source has it, where a type goes by its alias."""
    source = textwrap.dedent(inspect.getsource(inspect.unwrap(function)))
    node = ast.parse(source).body[0]
    arguments = re.sub(r"^(self|cls)(, |$)", "", ast.unparse(node.args))
    return f"({arguments}) -> {ast.unparse(node.returns).strip(chr(39))}"


def default(field: attrs.Attribute) -> str:
    plain = isinstance(field.default, int | float | str | None)
    return f" = {field.default!r}" if plain and not isinstance(field.default, Enum) else ""


def type_name(kind: object) -> str:
    return kind.__name__ if type(kind) is type else short(str(kind))


def short(text: str) -> str:
    """Without the modules' names."""
    return re.sub(r"<\w+ '(.*?)'>", r"\1", re.sub(r"(\w+\.)+(?=\w)", "", text))


def attribute_docs(owner: type | ModuleType) -> dict[str, str]:
    """The strings that follow its assignments, which Python itself does not keep."""
    tree = ast.parse(inspect.getsource(owner))
    body = tree.body if inspect.ismodule(owner) else tree.body[0].body
    docs = {}
    for pair in itertools.pairwise(body):
        match pair:
            case (
                ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                ast.Expr(ast.Constant(str(doc))),
            ):
                docs[name] = inspect.cleandoc(doc)
    return docs


def alias_doc(package: ModuleType, name: str) -> str:
    homes = [module for _, module in inspect.getmembers(package, inspect.ismodule)]
    return next((doc for home in homes if (doc := attribute_docs(home).get(name))), "")


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
