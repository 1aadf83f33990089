"""The filter language: `words`, `"a phrase"`, `key:value`, `key:one,other` and `-not`."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

R = TypeVar("R")

_TOKEN = re.compile(r'(?:"[^"]*"?|[^\s"])+')


def compile_query(
    query: str, text: Callable[[R], str], terms: Mapping[str, Callable[[R], str]]
) -> Callable[[R], bool] | None:
    """A test that a row passes if every part of the query holds; None for an empty query."""
    tests: list[tuple[Callable[[R], str], re.Pattern[str], bool]] = []
    for token in _TOKEN.findall(query):
        wanted = not token.startswith("-")
        token = token.removeprefix("-").replace('"', "")
        key, colon, value = token.partition(":")
        if colon and key.lower() in terms:
            # From the start of a word, or status:read would find the unread too.
            choices = "|".join(_whole(choice) for choice in value.split(",") if choice)
            if choices:
                pattern = re.compile(rf"(?<![^\W_])(?:{choices})", re.IGNORECASE)
                tests.append((terms[key.lower()], pattern, wanted))
        elif token:
            tests.append((text, re.compile(re.escape(token), re.IGNORECASE), wanted))
    if not tests:
        return None
    return lambda row: all(bool(found.search(of(row))) == want for of, found, want in tests)


def _whole(value: str) -> str:
    """A word may be begun, but a number is meant whole: day:4 is not day 42."""
    return re.escape(value) + (r"(?!\d)" if value[-1].isdigit() else "")
