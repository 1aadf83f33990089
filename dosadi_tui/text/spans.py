"""Text with meaning attached, and no markup: whatever a span holds is shown as it is.

A tone is one or more of these words, which the theme turns into colour:

    dim  strong  accent  good  warn  bad  border     the text
    match                                            what a filter has found
    selected  changed  bar  alarm  chip              the ground behind it
    faint                                            for the area of a chart, never for words
"""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from sim.core.text import printable


class Span(NamedTuple):
    text: str
    tone: str = ""
    action: str = ""
    """The action that a click on this span runs."""


Line = tuple[Span, ...]
Text = str | Span | Line
Cell = Text | Callable[[int], Line]
"""Text, or a graph that is drawn once its width is known."""

_LAST_NUMBER = re.compile(r"[\d.,:/+-]*$")


def line(*parts: Text) -> Line:
    """Join texts into one line that is safe to show."""
    joined: list[Span] = []
    for part in parts:
        if isinstance(part, str):
            joined.append(Span(printable(part)))
        else:
            spans = (part,) if isinstance(part, Span) else part
            joined += [Span(printable(text), tone, action) for text, tone, action in spans]
    return tuple(joined)


def join(parts: Sequence[Text], separator: str = " · ") -> Line:
    """The parts that are not empty, with a dim separator between them."""
    between = Span(separator, "dim")
    return line(*[piece for part in parts if part for piece in (between, part)][1:])


def plain(spans: Line) -> str:
    return "".join([span.text for span in spans])


def width_of(spans: Line) -> int:
    return sum([cell_len(span.text) for span in spans])


def tinted(spans: Line, tone: str) -> Line:
    return tuple([Span(text, f"{own} {tone}", action) for text, own, action in spans])


def cut(spans: Line, width: int) -> Line:
    """Cut a line to `width` cells, ending in an ellipsis. Half a number is never left."""
    if width_of(spans) <= width:
        return spans
    kept: list[Span] = []
    room = width - 1
    for span in spans if width > 0 else ():
        size = cell_len(span.text)
        if size > room:
            text = set_cell_size(span.text, room).rstrip(" ")
            rest = span.text[len(text) :]
            if rest.lstrip(".,:/")[:1].isdigit():
                text = _LAST_NUMBER.sub("", text)
            return (*kept, span._replace(text=text + "…"))
        kept.append(span)
        room -= size
    return tuple(kept)


def fit(spans: Line, width: int, *, right: bool = False) -> Line:
    """Exactly `width` cells."""
    spare = width - width_of(spans)
    if spare < 0:
        spans = cut(spans, width)
        spare = width - width_of(spans)
    if spare <= 0:
        return spans
    return (Span(" " * spare), *spans) if right else (*spans, Span(" " * spare))


def spread(left: Line, right: Line, width: int) -> Line:
    """`left` and `right` at the two ends of a line. The right one gives way."""
    room = width - width_of(right)
    return (*fit(left, room), *right) if room > width_of(left) else fit(left, width)


def wrap(spans: Line, width: int, hang: int = 0) -> list[Line]:
    """Break between words, and inside one that is too long. Later lines are indented by `hang`."""
    if width_of(spans) <= width or width < 4:
        return [spans]
    hang = hang if hang < width * 2 // 3 else 0
    lines: list[list[Span]] = [[]]
    used = 0
    parts = [(span, word) for span in spans for word in re.findall(r"\s+|\S+", span.text)]
    # A word may change its tone on the way, as a figure does before its comma.
    for is_gap, group in groupby(parts, lambda part: part[1].isspace()):
        joined = list(group)
        if not is_gap and width - used < sum(cell_len(word) for _, word in joined) <= width - hang:
            lines.append([Span(" " * hang)])
            used = hang
        for span, word in joined:
            while word:
                size = cell_len(word)
                if used + size <= width:
                    lines[-1].append(span._replace(text=word))
                    used += size
                    break
                if word.isspace():
                    used = width
                    break
                if size > width - hang and width - used > 1:
                    head = set_cell_size(word, width - used).rstrip(" ")
                    lines[-1].append(span._replace(text=head))
                    word = word[len(head) :]
                lines.append([Span(" " * hang)])
                used = hang
    return [tuple(pieces) for pieces in lines]
