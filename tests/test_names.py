"""What the packages export, and how classes are named."""

import importlib
import inspect
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PUBLIC = ("sim", "sim.council", "sim.policy", "sim.settings", "sim.supervision")
EXPORTS = {
    name: getattr(package, name)
    for package in map(importlib.import_module, PUBLIC)
    for name in package.__all__
}


def words_in_code(page):
    """The words of an example, or of what a page of the manual sets as code."""
    text = page.read_text("utf-8")
    code = re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL) if page.suffix == ".md" else [text]
    return set(re.findall(r"\w+", " ".join(code)))


def annotations_of(thing):
    """As text: those of a function, or of a class's public fields and methods, or an alias."""
    if inspect.isfunction(thing):
        return str(thing.__annotations__)
    if not inspect.isclass(thing):
        return str(thing)
    text = str([kind for name, kind in inspect.get_annotations(thing).items() if name[0] != "_"])
    for name, member in inspect.getmembers(thing):
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        if inspect.isfunction(function) and (name[0] != "_" or name == "__init__"):
            text += annotations_of(function)
    return text


def test_only_what_the_manual_shows_is_exported_with_the_types_that_it_takes_or_returns():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.py")]
    manual = [page for page in pages if page.name not in ("architecture.md", "reference.md")]
    promised, found = set(), EXPORTS.keys() & set().union(*map(words_in_code, manual))
    while found:
        promised |= found
        text = " ".join(annotations_of(EXPORTS[name]) for name in found)
        aliases = {name for name, thing in EXPORTS.items() if str(thing) in text}
        found = (EXPORTS.keys() & {*re.findall(r"\w+", text), *aliases}) - promised
    assert " ".join(EXPORTS.keys() - promised) == ""


def test_at_most_five_class_names_are_defined_more_than_once():
    sources = [*ROOT.glob("sim/**/*.py"), *ROOT.glob("dosadi_tui/**/*.py")]
    text = "\n".join(source.read_text("utf-8") for source in sources)
    counts = Counter(re.findall(r"^ *class (\w+)[(:]", text, re.MULTILINE))
    repeated = sorted(name for name, count in counts.items() if count > 1)
    assert len(repeated) <= 5, repeated
