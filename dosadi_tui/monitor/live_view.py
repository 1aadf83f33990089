"""A screen of the monitor: under its header, and kept up to date as the run goes on."""

import asyncio

from textual.app import ComposeResult

from dosadi_tui.monitor.header import Header
from dosadi_tui.monitor.host import Monitor, monitor_of, telling_refusals
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.text.page import Link
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.screens.view import View
from dosadi_tui.ui.widgets.footer import Footer

_SECONDS_BETWEEN_FETCHES = 0.5


class LiveView(View):
    """Yield the panes from `content`, and ask the worker for what they show in `fetch`."""

    def __init__(self) -> None:
        super().__init__()
        self._header = Header(self.monitor.frame)
        self._stale = asyncio.Event()

    @property
    def monitor(self) -> Monitor:
        return monitor_of(self)

    @property
    def link(self) -> Link | None:
        """The record that the reader is on, for the actions that act on one."""
        return None

    def open_selected(self, _row: object = None, *, raw: bool = False) -> None:
        if link := self.link:
            self.monitor.open(link, raw=raw)

    def content(self) -> ComposeResult:
        raise NotImplementedError

    async def fetch(self) -> None:
        """Called when the screen opens, and twice a second at most while the run changes."""

    def compose(self) -> ComposeResult:
        yield self._header
        yield from self.content()
        yield Footer()

    def on_mount(self) -> None:
        self._stale.set()
        self.run_worker(self._keep_fetching())

    def handlers(self) -> Handlers:
        """During a rewind, escape is left to the app, which cancels it."""
        return super().handlers() | (
            {actions.BACK: None} if self.monitor.frame.pace.rewinding else {}
        )

    def show(self, frame: Frame) -> None:
        self._header.show(frame)
        self._stale.set()

    def on_screen_resume(self) -> None:
        self._header.show(self.monitor.frame)
        self._stale.set()

    async def _keep_fetching(self) -> None:
        while await self._stale.wait():
            self._stale.clear()
            with telling_refusals(self.monitor):
                await self.fetch()
            await asyncio.sleep(_SECONDS_BETWEEN_FETCHES)
