"""Choose one row of a table by typing part of it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult

from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.dialogs.dialog import Dialog
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.field import Field
from dosadi_tui.ui.widgets.listing import R
from dosadi_tui.ui.widgets.table import RecordTable


class Picker(Dialog[R]):
    """A dialog for choosing one row of a list.

    `rows` may be a function that fetches them. The picker takes keys while it waits for that.
    `highlighted` is told of each row that the cursor comes to, for a live preview.
    """

    DEFAULT_CSS = """
    Picker > #box { width: 84; height: 22; padding: 0 1; }
    Picker Field { margin: 0 0 1 0; }
    """
    PREFIX_FIRST = True
    """Whether a name that begins with the text comes before rows that only mention it."""

    def __init__(
        self,
        heading: str,
        columns: Sequence[Column[R]],
        rows: Sequence[R] | Callable[[], Awaitable[Sequence[R]]],
        *,
        accept: str = "Choose",
        empty: str = "",
        header: bool = True,
        start_at: str = "",
        placeholder: str = "Type to search",
        highlighted: Callable[[R], object] | None = None,
    ) -> None:
        super().__init__(heading, accept)
        self.field = Field(placeholder=placeholder)
        self.table = RecordTable("", columns, empty=empty, header=header, opened=self.close)
        self.table.framed = self.table.can_focus = False
        self._fetch = rows if callable(rows) else None
        self.rows: Sequence[R] = () if callable(rows) else rows
        self.table.show(self.rows)
        self.table.listing.select(start_at)
        self._listed = asyncio.Event()
        self._highlighted = highlighted
        self._typed = ""

    def fields(self) -> ComposeResult:
        yield self.field
        yield self.table

    def on_mount(self) -> None:
        # Since Python 3.12 a handler starts at once, which would be before the field has the focus.
        self.call_next(self.host.run_handler, self._list)

    async def _list(self) -> None:
        try:
            if self._fetch:
                self.rows = await self._fetch()
                if self.is_attached:
                    self.listed()
        finally:
            self._listed.set()

    def listed(self) -> None:
        """The fetched rows have arrived."""
        self.searched(self.field.value)

    async def selection(self) -> R | None:
        """The row under the cursor, once the rows have arrived."""
        with self.submitting():
            await self._listed.wait()
        return self.up_to_date().selected

    def up_to_date(self) -> RecordTable[R]:
        """The table, filtered by all that was typed, even if no message has said so yet."""
        if self._typed != self.field.value:
            self._typed = self.field.value
            self.searched(self._typed)
        return self.table

    def searched(self, text: str) -> None:
        """The row of that very name comes first, whatever the text would mean as a filter."""
        typed = text.strip()

        def rank(row: R) -> tuple[bool, bool, bool]:
            names = self.names(row)
            lowered = [name.lower() for name in names]
            begins = self.PREFIX_FIRST and lowered[0].startswith(typed.lower())
            return typed not in names, typed.lower() not in lowered, not begins

        self.table.records = sorted(self.rows, key=rank)
        self.table.unfiltered = frozenset(row.key for row in self.rows if not rank(row)[1])
        self.table.set_filter(text)
        self.table.do_first()

    def names(self, row: R) -> tuple[str, ...]:
        """What the row is called: first as it is shown."""
        return self.table.columns[0].text(row), row.key

    def on_input_changed(self) -> None:
        self.up_to_date()

    def on_rows_selected(self) -> None:
        if self._highlighted and self.table.selected and self.app.screen is self:
            self._highlighted(self.table.selected)

    def handlers(self) -> Handlers:
        return super().handlers() | {
            actions.DOWN: lambda: self.up_to_date().do_down(),
            actions.UP: lambda: self.up_to_date().do_up(),
            actions.PAGE_DOWN: lambda: self.up_to_date().do_page_down(),
            actions.PAGE_UP: lambda: self.up_to_date().do_page_up(),
        }

    def do_open(self) -> object:
        if self._fetch:
            return self._open_when_listed()
        if row := self.up_to_date().selected:
            self.close(row)
        return None

    async def _open_when_listed(self) -> None:
        if row := await self.selection():
            self.close(row)
