"""A short list to pick from, in a box that is only as tall as its rows."""

from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.ui.widgets.listing import R

_MOST_ROWS, _ROWS_WHILE_EMPTY = 16, 5


class Choices(Picker[R]):
    DEFAULT_CSS = "Choices > #box { width: 72; }"

    def on_mount(self) -> None:
        self._fit()

    def listed(self) -> None:
        self._fit()
        super().listed()

    def _fit(self) -> None:
        rows = min(_MOST_ROWS, len(self.rows) or _ROWS_WHILE_EMPTY)
        self.query_one("#box").styles.height = 6 + self.table.header_lines + rows
