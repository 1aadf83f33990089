"""A surface to draw on in any order, which is then read as lines."""

from itertools import groupby

from dosadi_tui.text.spans import Line, Span


class Canvas:
    """Cells of one column each. What falls outside is left out."""

    def __init__(self, width: int, height: int) -> None:
        self._width = width
        self._texts = [" " * width] * height
        self._tones: list[tuple[str, ...]] = [("",) * width] * height
        self._lines: dict[int, Line] = {}
        """The rows that have not changed since they were last read."""

    def copy(self) -> "Canvas":
        other = Canvas(self._width, 0)
        other._texts, other._tones, other._lines = self._texts[:], self._tones[:], dict(self._lines)
        return other

    def put(self, x: int, y: int, *spans: Span) -> None:
        if not 0 <= y < len(self._texts):
            return
        self._lines.pop(y, None)
        for text, tone, _ in spans:
            start, end = max(0, x), min(self._width, x + len(text))
            if start < end:
                old, tones = self._texts[y], self._tones[y]
                self._texts[y] = old[:start] + text[start - x : end - x] + old[end:]
                self._tones[y] = tones[:start] + (tone,) * (end - start) + tones[end:]
            x += len(text)

    def is_free(self, x: int, y: int) -> bool:
        """Whether there is room for one glyph with a space on each side."""
        return 0 <= y < len(self._texts) and not self._texts[y][x : x + 3].strip()

    def lines(self) -> list[Line]:
        return [self._line(y) for y in range(len(self._texts))]

    def _line(self, y: int) -> Line:
        if y not in self._lines:
            spans, x = [], 0
            for tone, run in groupby(self._tones[y]):
                end = x + len(list(run))
                spans.append(Span(self._texts[y][x:end], tone))
                x = end
            self._lines[y] = tuple(spans)
        return self._lines[y]
