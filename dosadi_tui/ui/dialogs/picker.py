"""Choose one row of a table by typing part of it."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult

from dosadi_tui.ui.dialogs.dialog import Dialog
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.field import Field
from dosadi_tui.ui.widgets.listing import R
from dosadi_tui.ui.widgets.table import RecordTable


class Picker(Dialog[R]):
    """`highlighted` is told of each row that the cursor comes to, for a live preview."""

    DEFAULT_CSS = """
    Picker > #box { width: 84; height: 22; padding: 0 1; }
    Picker Field { margin: 0 0 1 0; }
    """

    def __init__(
        self,
        heading: str,
        columns: Sequence[Column[R]],
        rows: Sequence[R],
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
        self.table.show(rows)
        self.table.listing.select(start_at)
        self.rows = rows
        self._highlighted = highlighted
        self._typed = ""

    def fields(self) -> ComposeResult:
        yield self.field
        yield self.table

    def up_to_date(self) -> RecordTable[R]:
        """The table, filtered by all that was typed, even if no message has said so yet."""
        if self._typed != self.field.value:
            self._typed = self.field.value
            self.searched(self._typed)
        return self.table

    def searched(self, text: str) -> None:
        self.table.set_filter(text)
        self.table.do_first()

    def on_input_changed(self) -> None:
        self.up_to_date()

    def on_rows_selected(self) -> None:
        if self._highlighted and self.table.selected and self.app.screen is self:
            self._highlighted(self.table.selected)

    def do_open(self) -> object:
        if row := self.up_to_date().selected:
            self.close(row)
        return None

    def do_down(self) -> None:
        self.up_to_date().do_down()

    def do_up(self) -> None:
        self.up_to_date().do_up()

    def do_page_down(self) -> None:
        self.up_to_date().do_page_down()

    def do_page_up(self) -> None:
        self.up_to_date().do_page_up()
