"""On a wide screen, the page of whatever is under the cursor, beside it."""

from collections.abc import Callable

from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.watching import GetPage
from dosadi_tui.text.page import Link
from dosadi_tui.ui.widgets.reader import Reader


class Preview(Reader, can_focus=False):
    def __init__(self, monitor: Monitor, wanted: Callable[[], Link | None]) -> None:
        super().__init__(follow_link=monitor.open, empty="Nothing to preview here.")
        self._monitor = monitor
        self._wanted = wanted
        self._showing: Link | None = None

    async def fetch(self) -> None:
        if not (self.display and self.is_attached and self.screen.is_current):
            return
        link = self._wanted()
        page = None
        if link and link.kind != "rewind":
            page = await self._monitor.call(GetPage(link))
        if link == self._wanted():
            self.show(page, another=link != self._showing)
            self._showing = link

    def follow_cursor(self) -> None:
        if self.display and self._wanted() != self._showing:
            self._monitor.run_handler(self.fetch)
