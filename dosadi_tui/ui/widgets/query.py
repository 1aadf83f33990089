"""The filter language: `words`, `"a phrase"`, `key:one,other`, `key:3-6`, `key:>3` and `-not`."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from dosadi_tui.text.spans import Line, Span, plain
from sim.core.errors import quote, suggest

R = TypeVar("R")

_TOKEN = re.compile(r'(?:"[^"]*"?|[^\s"])+')
_FIGURE = r"d?(-?\d+(?:\.\d*)?)%?"
_RANGE = re.compile(rf"{_FIGURE}(?:-|–|\.\.)(?:{_FIGURE})?", re.IGNORECASE)
_COMPARISON = re.compile(rf"([<>]=?|=){_FIGURE}", re.IGNORECASE)
_SHOWN_NUMBER = re.compile(r"\W*?d?(-?\d[\d,]*(?:\.\d+)?)")
_VALUES_LISTED = 12


class _Part(NamedTuple):
    """One word of a query."""

    typed: str
    key: str
    """Empty for a word that is looked for anywhere."""
    pattern: re.Pattern[str]
    ranges: tuple[tuple[float, float], ...]
    wanted: bool

    def holds_in(self, text: str) -> bool:
        number = _number_in(text) if self.ranges else None
        in_range = number is not None and any(low <= number <= high for low, high in self.ranges)
        return in_range or bool(self.pattern.search(text))


class Query(Generic[R]):
    """A test that a row passes if every part holds. It is false while it has no parts."""

    def __init__(
        self, typed: str, text: Callable[[R], str], terms: Mapping[str, Callable[[R], str]]
    ) -> None:
        self._texts, self._keys = {**terms, "": text}, list(terms)
        self._parts = [part for token in _TOKEN.findall(typed) if (part := _read(token, terms))]
        self._wanted = [part for part in self._parts if part.wanted]

    def __bool__(self) -> bool:
        return bool(self._parts)

    def __call__(self, row: R) -> bool:
        return all(part.holds_in(self._texts[part.key](row)) == part.wanted for part in self._parts)

    @property
    def seeks(self) -> bool:
        """Whether it asks for something, and does not only leave things out."""
        return bool(self._wanted)

    def seeks_in(self, text: str, keys: Sequence[str], shown: str) -> bool:
        """Whether a word, or one of `keys`, finds something in `text` that `shown` lacks."""
        parts = (part for part in self._wanted if part.key in ("", *keys))
        return any(part.holds_in(text) and not part.holds_in(shown) for part in parts)

    def highlight(self, spans: Line, key: str = "") -> Line:
        """Mark what was matched in a text that stands under the column title `key`."""
        text, found = plain(spans), set[int]()
        for part in self._wanted:
            if part.ranges:
                found.update(range(len(text)) if part.key == key and part.holds_in(text) else ())
            else:
                found.update(*(range(*each.span()) for each in part.pattern.finditer(text)))
        marked: list[Span] = []
        start = 0
        for span in spans if found else ():
            for is_found, run in groupby(enumerate(span.text, start), lambda at: at[0] in found):
                piece = "".join([letter for _, letter in run])
                marked.append(Span(piece, "match" if is_found else span.tone, span.action))
            start += len(span.text)
        return tuple(marked) or spans

    def problem(self, rows: Sequence[R]) -> str:
        """Why one of its parts can match none of these rows. Empty if that needs no saying."""
        for part in self._parts:
            texts = list(map(self._texts[part.key], rows))
            if not any(map(part.holds_in, texts)) and (why := self._why_not(part, texts)):
                return why
        return ""

    def _why_not(self, part: _Part, texts: Sequence[str]) -> str:
        key, colon, value = part.typed.partition(":")
        if not part.key:
            key, sign, _ = (key, colon, "") if colon else re.split(r"([<>=]|$)", key, maxsplit=1)
            if sign and key.lower() in self._keys:
                return f"Put a colon after the key: {key}:{part.typed.removeprefix(key)}"
            is_key = sign and key.isalpha() and self._keys
            return f"There is no key {quote(key)}. {suggest(key, self._keys)}" if is_key else ""
        if backwards := [(high, low) for low, high in part.ranges if low > high]:
            return "Put the lower number first: {}:{:g}-{:g}".format(part.key, *backwards[0])
        numeric = any(_number_in(text) is not None for text in texts)
        if numeric and not part.ranges:
            how = f"{part.key}:4, {part.key}:30-36 or {part.key}:>30"
            return f"Cannot read {quote(value)} as a number. Write {how}"
        values = sorted({word for text in texts for word in text.lower().split()})
        if numeric or not values or len(values) > _VALUES_LISTED:
            return ""
        return f"No row has {quote(part.typed)}. {suggest(value, values)}"


def _read(token: str, keys: Mapping[str, object]) -> _Part | None:
    """None for a part that is only begun."""
    wanted, typed = not token.startswith("-"), token.removeprefix("-").replace('"', "")
    key, colon, value = typed.partition(":")
    if not (colon and key.lower() in keys):
        anywhere = re.compile(re.escape(typed), re.IGNORECASE)
        return _Part(typed, "", anywhere, (), wanted) if typed else None
    choices = [choice for choice in value.split(",") if choice.strip("<>=")]
    # From the start of a word, or is:read would find the unread too.
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(_whole, choices))})", re.IGNORECASE)
    ranges = tuple(filter(None, map(_range, choices)))
    return _Part(typed, key.lower(), pattern, ranges, wanted) if choices else None


def _whole(value: str) -> str:
    """A word may be begun, but a number is meant whole: day:4 is not day 42."""
    return re.escape(value) + (r"(?!\d)" if value[-1].isdigit() else "")


def _range(choice: str) -> tuple[float, float] | None:
    """The least and the most that a number, a range or a comparison allows."""
    if both := _RANGE.fullmatch(choice):
        return float(both[1]), float(both[2] or math.inf)
    if not (one := _COMPARISON.fullmatch(choice) or _COMPARISON.fullmatch(f"={choice}")):
        return None
    sign, number = one[1], float(one[2])
    low = math.nextafter(number, math.inf) if sign == ">" else number
    high = math.nextafter(number, -math.inf) if sign == "<" else number
    return -math.inf if "<" in sign else low, math.inf if ">" in sign else high


def _number_in(text: str) -> float | None:
    """The number with which a cell begins, as in `d42`, `64%` or `1,200/1,500`."""
    found = _SHOWN_NUMBER.match(text)
    return float(found[1].replace(",", "")) if found else None
