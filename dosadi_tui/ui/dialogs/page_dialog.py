"""A page to read, over the screen."""

from textual.app import ComposeResult

from dosadi_tui.text.page import Page
from dosadi_tui.ui import actions
from dosadi_tui.ui.dialogs.dialog import Dialog
from dosadi_tui.ui.widgets.footer import Footer
from dosadi_tui.ui.widgets.reader import Reader


class PageDialog(Dialog[None]):
    DEFAULT_CSS = "PageDialog > Reader { width: 100; max-width: 100%; max-height: 48; }"

    def __init__(self, page: Page, *, raw: bool = False) -> None:
        super().__init__(page.title, accept="")
        self.reader = Reader(page, raw=raw)

    def compose(self) -> ComposeResult:
        yield self.reader
        yield Footer()

    def own_key(self, key: str) -> bool:
        """The keys for help and quit close it, as they would a pager."""
        closes = key in self.host.keymap[actions.HELP] + self.host.keymap[actions.QUIT]
        if closes:
            self.close(None)
        return closes
