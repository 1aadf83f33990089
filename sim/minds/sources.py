"""Which files `FILE.py:FUNCTION` or `module:FUNCTION` stands for. Nothing here runs them."""

import ast
import contextlib
import hashlib
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from sim.core.errors import InputError, quote
from sim.core.files import read_text, user_path
from sim.minds.code import LANGUAGE_MODEL, Code, is_reserved

MAX_FILE_BYTES = 10_000_000


def find_code(label: str, typed: str) -> Code:
    """A module in the current folder is taken as the file that it is."""
    place, _, name = typed.rpartition(":")
    here = Path.cwd()
    if typed.startswith(LANGUAGE_MODEL):
        return Code(label, typed, here)
    if not place or not name:
        raise InputError(f"{quote(typed, 200)} lacks a part. Write FILE.py:FUNCTION.")
    if place.lower().endswith(".py") or "/" in place:
        file = user_path(place)
    elif not (file := Path(f"{place}.py")).is_file():
        return Code(label, typed, here, place, (here,))
    text = read_text(file, MAX_FILE_BYTES)
    file = file.parent.resolve() / file.name
    root = _root_of(file, text)
    parts = [*file.relative_to(root).parts[:-1], file.stem]
    module = ".".join(parts[:-1] if parts[1:] and file.stem == "__init__" else parts)
    # The file's own folder comes first, unless a module in it would hide the package.
    hides = (file.parent / f"{parts[0]}.py").exists()
    folders = dict.fromkeys((root, file.parent) if hides else (file.parent, root))
    return Code(label, typed, here, module, tuple(folders), file, {file: text.encode()})


def read_again(code: Code) -> Code:
    """With its file as it is now, if it can be read."""
    with contextlib.suppress(InputError):
        if code.file:
            text = read_text(code.file, MAX_FILE_BYTES)
            return attrs.evolve(code, sources={code.file: text.encode()})
    return code


def with_imports(code: Code) -> Code:
    """With each of the user's modules that its `import` statements lead to, at any depth."""
    sources, seen = dict(code.sources), set()
    waiting = [code.module] if code.module else []
    if code.file:
        waiting += _imports_in(code.file, sources[code.file], code.module)
    while waiting:
        name = waiting.pop()
        if name in seen or is_reserved(name):
            continue
        seen.add(name)
        waiting += filter(None, [name.rpartition(".")[0]])
        stems = [folder.joinpath(*name.split(".")) for folder in code.folders]
        places = (p for stem in stems for p in (stem / "__init__.py", Path(f"{stem}.py")))
        if (file := next(filter(Path.is_file, places), None)) and file not in sources:
            with contextlib.suppress(OSError):  # Importing it will say what is wrong.
                sources[file] = file.read_bytes()
                waiting += _imports_in(file, sources[file], name)
    return attrs.evolve(code, sources=sources)


def checksum_of(named: Sequence[Code]) -> str:
    """Of their sources. Empty if there are none."""
    text = b"".join(source for code in named for source in code.sources.values())
    return hashlib.sha256(text).hexdigest()[:16] if text else ""


def _root_of(file: Path, text: str) -> Path:
    """The folder from which it is imported: the one above its outermost package."""
    root, name = file.parent, file.parent.name
    # A package needs no `__init__.py`. Then only the file's imports tell that it is in one.
    own = "" if (root / f"{name}.py").exists() else rf"|(from|import) +{re.escape(name)}\b"
    if re.search(rf"^[ \t]*(from +\.{own})", text, re.MULTILINE):
        root = root.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    return root


def _imports_in(file: Path, source: bytes, module: str) -> Iterator[str]:
    """Every name that may be a module's, since `from a import b` does not say what `b` is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return  # Importing it will say what is wrong.
    parts = module.split(".") + (["__init__"] if file.stem == "__init__" else [])
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*parts[: -node.level], *filter(None, [node.module])]
            yield from (".".join([*base, alias.name]) for alias in node.names)
