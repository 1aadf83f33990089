"""One record in full. Opening its links stacks further screens, and escape walks back."""

from textual.app import ComposeResult

from dosadi_tui.page import Link, Page
from dosadi_tui.screens.live import LiveView
from dosadi_tui.widgets.reader import Reader


class Details(LiveView):
    def __init__(self, link: Link, *, raw: bool = False) -> None:
        super().__init__()
        self.link = link
        self.scope = {"councillor": "councillors", "work": "staffing"}.get(link.kind, "")
        self.reader = Reader(follow_link=self.monitor.open, raw=raw, empty="Asking the worker…")

    def content(self) -> ComposeResult:
        yield self.reader

    async def fetch(self) -> None:
        page = await self.monitor.page(self.link)
        # A record that ages out while it is being read stays on the screen.
        if not (page.gone and self.reader.page):
            self.reader.show(page)
            self.monitor.redraw_footer()

    @property
    def page(self) -> Page | None:
        return self.reader.page
