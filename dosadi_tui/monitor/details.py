"""One record in full. Opening its links stacks further screens, and escape walks back."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.monitor.preview import Preview
from dosadi_tui.protocol.watching import GetPage
from dosadi_tui.text.page import Link
from dosadi_tui.ui.widgets.reader import MARGINS, Reader

_PREVIEW_FROM_WIDTH = 120
_NARROWEST_PREVIEW = 44
_FRAME = 2


class Details(LiveView):
    def __init__(self, link: Link, *, raw: bool = False) -> None:
        super().__init__()
        self._link = link
        self.reader = Reader(follow_link=self.monitor.open, raw=raw, empty="Fetching…")
        self.preview = Preview(
            self.monitor, lambda: self.reader.selected and self.reader.selected.link
        )
        self.preview.display = False

    @property
    def link(self) -> Link:
        return self._link

    def content(self) -> ComposeResult:
        yield Horizontal(self.reader, self.preview)

    def fit_to_terminal(self) -> None:
        """The page takes what its tables need, and the preview what is left."""
        page, width = self.reader.page, self.app.size.width
        leads_on = bool(page and not page.gone and any(entry.link for entry in page.entries))
        left = min(width // 2, width - (page.widest_table if page else 0) - MARGINS - _FRAME)
        roomy = width >= _PREVIEW_FROM_WIDTH and left >= _NARROWEST_PREVIEW and not self.cramped
        self.preview.display = roomy and leads_on and not self.reader.raw
        self.preview.styles.width = max(left, _NARROWEST_PREVIEW)
        self.preview.follow_cursor()

    on_rows_selected = fit_to_terminal

    async def fetch(self) -> None:
        page = await self.monitor.call(GetPage(self._link))
        # A record that ages out while it is being read stays on the screen.
        if not (page.gone and self.reader.page):
            self.reader.show(page)
            self.fit_to_terminal()
            self.monitor.redraw_footer()
        await self.preview.fetch()
