"""The map as a screen of its own, over the forecasts and the selected crew's page."""

import math
import time

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.monitor.map.news import Forecasts, OverseerDeeds
from dosadi_tui.monitor.map.pane import SECONDS_STEADY, MapPane
from dosadi_tui.monitor.preview import Preview
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.text.page import Link

_READABLE_UP_TO_SPEED = 4
"""In days a second. Any faster and the news is held still for long enough to read."""
_PREVIEW_FROM = 110, 32
"""The width and the height."""


class MapView(LiveView):
    """A screen with the map and the lines of news on it."""

    def __init__(self, numbers: tuple[int, int, int] = (0, 0, 0)) -> None:
        super().__init__()
        self.map = MapPane(self.monitor, number=numbers[0])
        self.forecasts = Forecasts(self.monitor, numbers[1])
        self.overseer = OverseerDeeds(self.monitor, numbers[2])
        self.preview = Preview(self.monitor, lambda: self.link)
        self._news_shown_at = -math.inf

    def show(self, frame: Frame) -> None:
        super().show(frame)
        self.map.show(frame)
        racing = not frame.pace.paused and frame.pace.speed > _READABLE_UP_TO_SPEED
        if not racing or time.monotonic() > self._news_shown_at + SECONDS_STEADY:
            self._news_shown_at = time.monotonic()
            self.forecasts.show(frame)
            self.overseer.show(frame)

    def on_screen_resume(self) -> None:
        self.map.show(self.monitor.frame)
        self.map.fetch_now()

    def offer(self, pane: MapPane | Forecasts | OverseerDeeds, shown: bool) -> None:
        """Show a pane, or take it away, and the focus with it."""
        if (pane.can_focus, pane.styles.inline.display != "none") != (shown, shown):
            pane.can_focus = pane.display = shown
            if self.focused is pane and not shown:
                pane.remove_class("zoomed")
                self.focus_pane(self.panes[0])

    @property
    def link(self) -> Link | None:
        for news in (self.forecasts, self.overseer):
            if self.focused is news and news.selected:
                return news.selected.link
        return self.map.link if self.focused is self.map else None

    def own_key(self, key: str) -> bool:
        return self.map.own_key(key)

    async def fetch(self) -> None:
        await self.preview.fetch()

    def on_rows_selected(self) -> None:
        self.preview.follow_cursor()

    on_descendant_focus = on_rows_selected


class MapScreen(MapView):
    def __init__(self) -> None:
        super().__init__()
        self._news = Vertical(self.forecasts, self.overseer)
        self._beneath = Horizontal(self._news, self.preview)

    def content(self) -> ComposeResult:
        yield self.map
        yield self._beneath

    def on_mount(self) -> None:
        self.show(self.monitor.frame)

    def show(self, frame: Frame) -> None:
        super().show(frame)
        self.fit_to_terminal()

    def fit_to_terminal(self) -> None:
        width, height = self.app.size
        news = [pane for pane in (self.forecasts, self.overseer) if pane.wanted]
        roomy = width >= _PREVIEW_FROM[0] and height >= _PREVIEW_FROM[1] and not self.zoomed
        self.preview.display = roomy
        for pane in (self.forecasts, self.overseer):
            self.offer(pane, pane in news and not self.cramped)
            pane.styles.height = "1fr" if roomy else 1
        self._news.display = bool(news)
        self.preview.styles.width = "60%" if news else "100%"
        self._beneath.styles.height = "45%" if roomy else 0 if self.cramped else len(news)
