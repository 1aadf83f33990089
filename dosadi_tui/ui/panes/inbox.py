"""What Reports and Alerts share: a feed in which some rows wait for the reader."""

from collections.abc import Sequence
from functools import cached_property

from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.listing import R
from dosadi_tui.ui.widgets.table import RecordTable


class Inbox(RecordTable[R]):
    @cached_property
    def kept(self) -> dict[str, R]:
        """Every row by its key, in the order in which they first came."""
        return {}

    def add(self, rows: Sequence[R]) -> None:
        """Take rows that are new, or that replace the one with their key."""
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

    def handlers(self) -> Handlers:
        if self.selected is None:
            return super().handlers()
        return super().handlers() | {
            actions.ACKNOWLEDGE: self.do_acknowledge,
            actions.ACKNOWLEDGE_ALL: self.do_acknowledge_all,
            actions.NEXT_UNREAD: self.do_next_unread,
        }

    def do_acknowledge(self) -> None:
        if row := self.selected:
            self.acknowledge([row] if self.waits(row) else [])
            self.do_down()

    def do_acknowledge_all(self) -> None:
        self.acknowledge([row for row in self.listing.rows if self.waits(row)])

    def do_next_unread(self) -> None:
        rows, start = self.listing.rows, self.listing.cursor + (not self.listing.following)
        for step in range(len(rows)):
            if self.waits(rows[at := (start + step) % len(rows)]):
                self.listing.move_to(at)
                self.moved()
                return
        self.host.say(f"Nothing in {self.title} is waiting for you.")
