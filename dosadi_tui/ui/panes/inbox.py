"""What Reports and Alerts share: a feed in which some rows wait for the reader."""

from collections.abc import Sequence
from functools import cached_property

from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.listing import R
from dosadi_tui.ui.widgets.table import RecordTable


class Inbox(RecordTable[R]):
    _follows_again = False
    """Whether only acknowledging took the cursor off the newest row. New rows then take it back."""

    @cached_property
    def kept(self) -> dict[str, R]:
        """Every row by its key, in the order in which they first came."""
        return {}

    def add(self, rows: Sequence[R]) -> None:
        """Take rows that are new, or that replace the one with their key."""
        if self._follows_again and any(row.key not in self.kept for row in rows):
            self.listing.follow()
        if rows:
            self.kept.update({row.key: row for row in rows})
            self.publish()

    def clear(self) -> None:
        self.kept.clear()
        self.listing.follow()
        self.publish()

    def publish(self) -> None:
        """Drop what is too old, and show the rest."""
        raise NotImplementedError

    def waits(self, row: R) -> bool:
        """Whether the row is unread, or not acknowledged."""
        raise NotImplementedError

    def acknowledge(self, rows: Sequence[R]) -> None:
        raise NotImplementedError

    def moved(self) -> None:
        self._follows_again = False
        super().moved()

    def do_open(self) -> object:
        self._follows_again = False
        return super().do_open()

    def on_blur(self) -> None:
        self.on_leave()

    def on_leave(self) -> None:
        """It holds still only while it has the focus, or the mouse that has scrolled it."""
        if self.is_attached and not (self.active or self.listing.following):
            self.listing.follow()
            self.redraw()

    def handlers(self) -> Handlers:
        if self.selected is None:
            return super().handlers()
        return super().handlers() | {
            actions.ACKNOWLEDGE: self.do_acknowledge,
            actions.ACKNOWLEDGE_ALL: self.do_acknowledge_all,
            actions.NEXT_UNREAD: self.do_next_unread,
        }

    def do_acknowledge(self) -> None:
        """Go on to the next row that waits."""
        listing, row = self.listing, self.selected
        followed = listing.following or self._follows_again
        onward = next(filter(self.waits, listing.rows[listing.cursor + 1 :]), None)
        self.acknowledge([row] if row and self.waits(row) else [])
        if onward:
            listing.select(onward.key)
        if followed and not (onward and listing.cursor):
            listing.follow()
        self.moved()
        self._follows_again = followed

    def do_acknowledge_all(self) -> None:
        self.acknowledge([row for row in self.found if self.waits(row)])
        self.moved()

    def do_next_unread(self) -> None:
        rows, start = self.listing.rows, self.listing.cursor + (not self.listing.following)
        for step in range(len(rows)):
            if self.waits(rows[at := (start + step) % len(rows)]):
                self.listing.move_to(at)
                self.moved()
                return
        self.host.say(f"Nothing in {self.title} is waiting for you.")
