"""Small helps for sentences, and the one place where outside text is made safe to show."""

import re
from collections.abc import Sequence

# Control characters, lone surrogates, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, limit: int = 2000) -> str:
    """`text` on one line, free of control characters, cut to `limit` characters."""
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "�", text)


def first_few(names: Sequence[str], most: int = 3) -> str:
    """Such as `a, b, c, …`."""
    return ", ".join([*names[:most], "…"] if len(names) > most else names)


def capital(text: str) -> str:
    """With a capital first letter. Unlike `str.capitalize`, it leaves names as they are."""
    return text[:1].upper() + text[1:]


def plural(count: float, noun: str) -> str:
    figure = f"{count:,}" if isinstance(count, int) else f"{count:,g}"
    return f"{figure} {noun}" if figure == "1" else f"{figure} {noun}s"


def name_order(name: str) -> list[tuple[str, int]]:
    """A sort key under which numbers sort as numbers: `day-9` comes before `day-10`."""
    return [(text.casefold(), int(n or -1)) for text, n in re.findall(r"(\D*)(\d*)", name)]
