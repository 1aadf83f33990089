"""A short list to pick from, in a box that is only as tall as its rows."""

from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.ui.widgets.listing import R

_MOST_LINES, _LINES_WHILE_EMPTY = 16, 5


class Choices(Picker[R]):
    DEFAULT_CSS = "Choices > #box { width: 72; }"
    LINES_A_ROW = 1

    def on_mount(self) -> None:
        self._fit()

    def listed(self) -> None:
        self._fit()
        super().listed()

    def _fit(self) -> None:
        self.table.wraps = self.LINES_A_ROW > 1
        lines = min(_MOST_LINES, len(self.rows) * self.LINES_A_ROW or _LINES_WHILE_EMPTY)
        self.query_one("#box").styles.height = 6 + self.table.header_lines + lines
