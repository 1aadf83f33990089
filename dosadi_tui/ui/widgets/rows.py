"""A pane of rows with a cursor: moving, scrolling, following and typing a filter."""

from collections.abc import Callable, Sequence
from typing import Generic

from textual import events
from textual.message import Message

from dosadi_tui.text.spans import Line, Span, fit, join, line, tinted
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers, TextEntry
from dosadi_tui.ui.widgets.listing import Listing, R
from dosadi_tui.ui.widgets.pane import Pane
from sim.core.text import printable

_LONGEST_FILTER = 200
_WHEEL_ROWS = 3


class Rows(Pane, TextEntry, Generic[R]):
    class Selected(Message):
        """The reader moved the cursor."""

    header_lines = 0

    def __init__(
        self,
        title: str,
        *,
        empty: str = "",
        feed: bool = False,
        opened: Callable[[R], object] | None = None,
        number: int = 0,
        id: str | None = None,
    ) -> None:
        super().__init__(title, number=number, id=id)
        self.listing: Listing[R] = Listing(feed=feed)
        self.empty = empty
        self.no_match = ""
        """Shown instead of the usual hint when a filter leaves nothing."""
        self.opened = opened
        self.filter_text = ""
        self.typing = False

    @property
    def selected(self) -> R | None:
        return self.listing.selected

    @property
    def found(self) -> Sequence[R]:
        """The rows that pass the filter."""
        return self.listing.rows

    def arrange_rows(self, *, rearranged: bool = False) -> None:
        """Give the listing the rows that pass the filter, in order."""
        raise NotImplementedError

    def set_filter(self, text: str) -> None:
        self.filter_text = printable(text[:_LONGEST_FILTER])
        self.arrange_rows(rearranged=True)
        self.moved()

    def moved(self) -> None:
        self.redraw()
        self.post_message(self.Selected())

    def row_on_each_line(self) -> list[int]:
        """The place of the row that each line of the body shows."""
        return self.listing.window

    def with_cursor(self, lines: Sequence[Line], width: int) -> list[Line]:
        """The visible rows, with the cursor as a mark and, in the focused pane, as a bar."""
        drawn = [(Span(" "), *spans) for spans in lines]
        for y, at in enumerate(self.row_on_each_line()[: len(lines)]):
            if at != self.listing.cursor:
                continue
            if self.active or not self.can_focus:
                drawn[y] = tinted(fit((Span("▌", "accent"), *lines[y]), width), "selected")
            elif self.listing.feed and not self.listing.following:
                drawn[y] = (Span("▌", "dim"), *lines[y])
        return drawn

    def notes(self) -> tuple[Line, Line]:
        listing = self.listing
        left: Line = ()
        if self.typing or self.filter_text:
            shown = self.filter_text[-max(4, self.size.width - 14) :]
            left = line(Span("/", "accent"), Span(shown, "strong"), "█" if self.typing else "")
        count = len(listing.rows)
        place = f"{listing.cursor + 1:,}/{count:,}" if count > listing.height or left else ""
        if listing.following:
            return left, line(Span(f"{len(self.found):,} found", "dim") if left else _FOLLOWING)
        fresh = Span(f"↑ {listing.fresh:,} new", "warn strong", "follow") if listing.fresh else ""
        return left, join([fresh, Span(place, "dim") if place and count else ""])

    def thumb(self) -> range:
        count, shown = len(self.listing.rows), self.listing.height
        track = len(self.row_on_each_line())
        if count <= shown or track < 2:
            return range(0)
        size = max(1, track * shown // count)
        start = round(min(1, self.listing.top / (count - shown)) * (track - size))
        return range(self.header_lines + start, self.header_lines + start + size)

    async def type_key(self, event: events.Key) -> None:
        if event.key in ("enter", "tab", "escape"):
            self.typing = False
            self.set_filter("" if event.key == "escape" else self.filter_text)
        elif event.key in ("up", "down"):
            self._step(1 if event.key == "down" else -1)
        elif event.key == "backspace":
            self.set_filter(self.filter_text[:-1])
        elif event.key == "ctrl+w":
            self.set_filter(self.filter_text[: self.filter_text.rstrip().rfind(" ") + 1])
        elif event.key == "ctrl+u":
            self.set_filter("")
        elif event.is_printable and event.character:
            self.set_filter(self.filter_text + event.character)

    def paste_text(self, text: str) -> None:
        self.set_filter(self.filter_text + text)

    def on_blur(self) -> None:
        # Switching to another window blurs too, and the reader comes back to go on typing.
        if self.typing and self.app.app_focus and not self.active:
            self.typing = False
            self.redraw()

    def handlers(self) -> Handlers:
        return {
            actions.FILTER: self.do_filter,
            actions.DOWN: self.do_down,
            actions.UP: self.do_up,
            actions.PAGE_DOWN: self.do_page_down,
            actions.PAGE_UP: self.do_page_up,
            actions.FIRST: self.do_first,
            actions.LAST: self.do_last,
            actions.OPEN: self.do_open if self.can_open else None,
            actions.BACK: self.do_back if self.filter_text and self.can_focus else None,
            actions.FOLLOW: self.do_follow if self.listing.feed else None,
        }

    def do_filter(self) -> None:
        self.typing = True
        self.redraw()

    def do_back(self) -> None:
        self.set_filter("")

    @property
    def can_open(self) -> bool:
        return self.opened is not None and self.selected is not None

    def do_open(self) -> object:
        row = self.selected
        self.listing.following = False
        return self.opened(row) if self.opened and row else None

    def do_follow(self) -> None:
        if self.listing.following:
            self.listing.following = False
        else:
            self.listing.follow()
        self.moved()

    def _step(self, by: int) -> None:
        if by < 0 and self.listing.cursor == 0:
            self.listing.follow()
        else:
            self.listing.move_to(self.listing.cursor + by)
        self.moved()

    def do_down(self) -> None:
        self._step(1)

    def do_up(self) -> None:
        self._step(-1)

    def do_page_down(self) -> None:
        self.listing.scroll(self.listing.height)
        self._step(self.listing.height)

    def do_page_up(self) -> None:
        self.listing.scroll(-self.listing.height)
        self._step(-self.listing.height)

    def do_first(self) -> None:
        self.listing.follow()
        self.moved()

    def do_last(self) -> None:
        self._step(len(self.listing.rows))

    def on_mouse_scroll_down(self) -> None:
        self.listing.scroll(_WHEEL_ROWS)
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self.listing.scroll(-_WHEEL_ROWS)
        self.redraw()

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        listing, places = self.listing, self.row_on_each_line()
        row = y - self.framed - self.header_lines
        if self.framed and y == 0 and double:
            self.host.perform("zoom")
        elif not 0 <= row < len(places):
            return
        elif self.framed and x == self.size.width - 1:
            share = row / max(1, len(places) - 1)
            listing.scroll(round(share * (len(listing.rows) - listing.height)) - listing.top)
            self.redraw()
        else:
            listing.move_to(places[row])
            self.moved()
            if double and self.can_open:
                self.host.run_handler(self.do_open)


_FOLLOWING = Span("following", "dim", "follow")
