"""Where the reader is in a list that keeps changing. It draws nothing."""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar


class Keyed(Protocol):
    @property
    def key(self) -> str: ...


R = TypeVar("R", bound=Keyed)


def height_to_pin(count: int) -> int:
    """The lines in which so many pinned rows all stay in view."""
    return count + max(1, (count - 1) // 3)


class Listing(Generic[R]):
    """A cursor and a window that hold on to records, not to row numbers.

    In a `feed` new rows arrive at the top. The cursor rides on the newest until the reader moves.
    The first few rows may be pinned: they stay in view, and the rest scroll beneath them.
    """

    def __init__(self, *, feed: bool = False) -> None:
        self.feed = feed
        self.following = feed
        self.rows: Sequence[R] = ()
        self.cursor = 0
        self.top = 0
        self.height = 1
        self.fresh = 0
        """Rows that arrived since the reader stopped following."""
        self._places: dict[str, int] = {}
        self._pinned = 0

    @property
    def selected(self) -> R | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def pinned(self) -> int:
        """How many rows stay in view. They leave the rest a line, or a quarter of the room."""
        return min(self._pinned, self.height - max(1, self.height // 4))

    @property
    def window(self) -> list[int]:
        """The place of the row on each line."""
        end = min(len(self.rows), self.top + self.height)
        return [*range(self.pinned), *range(self.top + self.pinned, end)]

    @property
    def visible(self) -> Sequence[R]:
        return [self.rows[at] for at in self.window]

    def replace(self, rows: Sequence[R], *, rearranged: bool = False, pinned: int = 0) -> None:
        """Take the new rows. `rearranged` means that the reader sorted or filtered them."""
        places = {row.key: at for at, row in enumerate(rows)}
        selected, known, in_view = self.selected, self._places, self.cursor in self.window
        scrolling = list(enumerate(self.visible))[self.pinned :]
        self.rows, self._places, self._pinned = rows, places, pinned
        if self.following or not rows:
            self.cursor = self.top = self.fresh = 0
            return
        if selected is not None and selected.key in places:
            self.cursor = places[selected.key]
        elif self.feed and not rearranged:
            self.cursor = len(rows) - 1 if selected else 0  # It aged out; the oldest is nearest.
        else:
            self.cursor = 0 if rearranged else min(self.cursor, len(rows) - 1)
        anchors = [places[row.key] - y for y, row in scrolling if row.key in places]
        if self.feed and not rearranged:
            self.fresh = min(len(rows), self.fresh + len(places.keys() - known.keys()))
        if self.feed and not rearranged and anchors and len(rows) > self.height:
            self.top = max(0, anchors[0])
        else:
            self._clamp()
        if in_view or rearranged:
            self._reveal()

    def resize(self, height: int) -> None:
        if max(1, height) != self.height:
            self.height = max(1, height)
            self._clamp()
            self._reveal()

    def move_to(self, at: int) -> None:
        self.following = False
        self.cursor = max(0, min(at, len(self.rows) - 1))
        self._reveal()

    def select(self, key: str) -> bool:
        if key in self._places:
            self.move_to(self._places[key])
        return key in self._places

    def scroll(self, by: int) -> None:
        self.top += by
        self._clamp()
        self.following = self.following and self.top == 0

    def reveal_below(self, count: int) -> None:
        """Scroll to show the rows after the cursor's, as far as that leaves it in view."""
        self.top = min(self.cursor, max(self.top, self.cursor + count - self.height + 1))

    def follow(self) -> None:
        self.following = self.feed
        self.cursor = self.top = self.fresh = 0

    def _clamp(self) -> None:
        self.top = max(0, min(self.top, len(self.rows) - self.height))

    def _reveal(self) -> None:
        self.top = max(0, self.cursor - self.height + 1, min(self.top, self.cursor - self.pinned))
