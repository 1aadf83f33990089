"""The first screen: the five panes, and more around them as the terminal grows."""

from functools import partial
from typing import Literal

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from dosadi_tui.monitor.dashboard.alerts import ColonyAlerts
from dosadi_tui.monitor.dashboard.councillors import CouncillorsPane
from dosadi_tui.monitor.dashboard.grid import Grid
from dosadi_tui.monitor.dashboard.reports import ReportsPane
from dosadi_tui.monitor.dashboard.staffing import StaffingPane
from dosadi_tui.monitor.dashboard.timeline import Timeline
from dosadi_tui.monitor.dashboard.vitals import CHART_WIDTH, Vitals
from dosadi_tui.monitor.dashboard.welcome import Welcome
from dosadi_tui.monitor.dialogs.remedies import answer
from dosadi_tui.monitor.dialogs.row_actions import ACT
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.monitor.map.screen import MapScreen, MapView
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.watching import GetPage
from dosadi_tui.text.page import Link
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.panes.lockdown import LockdownPane
from dosadi_tui.ui.widgets.pane import Pane
from sim.core.clock import day_of

_PREVIEW_FROM_WIDTH = 170
_VITALS_FROM_HEIGHT = 30
_MAP_FROM_WIDTH, _MAP_FROM_HEIGHT = 120, 36
_MAP_HEIGHTS = range(12, 17)
_LOCKDOWN_WIDTH = 94
_WELCOME_DAYS = 5
_HIGHLIGHTS_UP_TO_SPEED = 1.0
"""In days a second. Any faster and every value would be marked all the time."""


class Dashboard(MapView):
    DEFAULT_CSS = """
    Dashboard Preview { width: 29%; }
    Dashboard LockdownPane { height: 1fr; }
    /* A zoomed pane leaves the timeline and the preview their room. */
    Dashboard > Vertical.around-zoomed { min-height: 0 !important; }
    Dashboard Grid.around-zoomed { min-width: 0 !important; }
    """

    def __init__(self) -> None:
        super().__init__(numbers=(6, 7, 8))
        monitor = self.monitor
        self.welcome = Welcome()
        self.vitals = Vitals()
        self.staffing = StaffingPane(self.open_selected)
        self.councillors = CouncillorsPane(self.open_selected)
        self.reports = ReportsPane(monitor)
        self.alerts = ColonyAlerts(monitor, self.open_selected)
        self.lockdown = LockdownPane(
            number=5, opened=self.open_selected, more_handlers={ACT: partial(answer, monitor)}
        )
        self.vitals_below = Vitals()
        self._foot = Horizontal(self.lockdown, self.vitals_below)
        self.timeline = Timeline(monitor.frame, monitor.offer_rewind)
        self._grid = Grid(self.staffing, self.councillors, self.reports, self.alerts)
        self._generation = monitor.frame.generation

    def content(self) -> ComposeResult:
        yield self.welcome
        tables = Horizontal(self._grid, self.preview)
        yield Vertical(self.forecasts, self.overseer, self.map, self.vitals, tables, self._foot)
        yield self.timeline

    @property
    def panes(self) -> list[Pane]:
        return sorted(super().panes, key=lambda pane: pane.number)

    def on_mount(self) -> None:
        self.welcome.begin(self.monitor.frame)
        self.show(self.monitor.frame)

    def own_key(self, key: str) -> bool:
        if self.welcome.display:
            self.welcome.clear()
            self.fit_to_terminal()
        return super().own_key(key)

    def show(self, frame: Frame) -> None:
        super().show(frame)
        fresh, self._generation = frame.generation != self._generation, frame.generation
        if fresh:
            self.start_afresh()
        if fresh and frame.last_tick <= frame.tick:  # A rewind needs no welcome.
            self.welcome.begin(frame)
        elif day_of(frame.tick) >= _WELCOME_DAYS or frame.lockdown.prices or frame.lockdown.active:
            self.welcome.clear()  # A surge needs room, and the lockdown's key never comes here.
        marks = not fresh and (frame.pace.paused or frame.pace.speed <= _HIGHLIGHTS_UP_TO_SPEED)
        self.staffing.reveal(self.monitor.reveals)
        self.staffing.reserve = frame.reserve
        self.staffing.show(frame.staffing, mark_changes=marks)
        self.councillors.show_council(frame, mark_changes=marks)
        self.reports.oldest_tick = frame.oldest_report
        self.reports.add(frame.reports)
        self.alerts.add(frame.alerts)
        self._share_room()
        self.lockdown.show(frame.lockdown)
        self.vitals.show(frame.vitals)
        self.vitals_below.show(frame.vitals)
        self.timeline.show(frame)
        self.fit_to_terminal()

    def _share_room(self) -> None:
        self._grid.make_room_for(len(self.councillors.records), self.alerts.urgent)

    def start_afresh(self) -> None:
        self.reports.clear()
        self.alerts.clear()

    def fit_to_terminal(self) -> None:
        width, height = self.app.size
        whole, tall = not (self.zoomed or self.cramped), height >= _VITALS_FROM_HEIGHT
        mapped = width >= _MAP_FROM_WIDTH and height >= _MAP_FROM_HEIGHT
        spare = max(0, height - _MAP_FROM_HEIGHT)
        self.offer(self.map, mapped)
        self.map.styles.height = _MAP_HEIGHTS[: spare // 3 + 1][-1]
        for news in (self.forecasts, self.overseer):
            self.offer(news, news.wanted and not self.cramped)
        # The charts stand on top, unless the map does. They then stand beside the switch.
        self.vitals.display = whole and tall and not mapped
        self.vitals.styles.height = max(4, height // 7)
        self.vitals_below.display = whole and mapped
        beside = (width - _LOCKDOWN_WIDTH) // CHART_WIDTH * CHART_WIDTH
        self.vitals_below.styles.width = beside
        at_a_surge = self.lockdown.height_wanted(width - beside * self.vitals_below.display)
        usual = min(6, 4 + spare // 6) if tall else 3
        self._foot.styles.height = foot = max(usual, min(at_a_surge, height // 4))
        self.vitals_below.styles.height = usual
        self.vitals_below.styles.offset = 0, foot - usual
        self.preview.display = not self.cramped and width >= _PREVIEW_FROM_WIDTH
        self._stale.set()
        self.timeline.display = height >= 10 and not self.welcome.display
        self._header.styles.height = 2 if height >= 10 else 1
        self._header.with_vitals = not self.vitals.display

    @property
    def link(self) -> Link | None:
        """The record under the cursor of the focused pane."""
        pane = self.focused
        if pane is self.staffing and (work := self.staffing.selected):
            return Link("work", work.key)
        if pane is self.councillors and (councillor := self.councillors.selected):
            return Link("councillor", councillor.key)
        if pane is self.reports:
            return self.reports.link
        if pane is self.alerts and (alert := self.alerts.selected):
            return alert.link
        return Link("lockdown", "") if pane is self.lockdown else super().link

    def on_rows_selected(self) -> None:
        self._share_room()  # An urgent alert may have been acknowledged.
        if self.reports.filter:  # The crews in which it finds a name have to be fetched.
            self._stale.set()

    async def fetch(self) -> None:
        await self.reports.fetch()
        await super().fetch()

    def handlers(self) -> Handlers:
        on_record = self.link is not None and self.focused is not self.lockdown
        return super().handlers() | {
            actions.RAW: partial(self.open_selected, raw=True) if on_record else None,
            actions.COPY: self.do_copy if on_record else None,
        }

    async def do_copy(self) -> None:
        if link := self.link:
            self.monitor.copy((await self.monitor.call(GetPage(link))).raw)


def go_to_map(monitor: Monitor) -> None:
    """To the dashboard's map if it has one and the focus is elsewhere, or else to its screen."""
    here = monitor.screen
    if isinstance(here, Dashboard) and here.map.can_focus and not here.map.active:
        here.focus_pane(here.map)
        return
    screen = monitor.bring_up(MapScreen)
    if isinstance(here, Dashboard):
        screen.map.cursor = here.map.cursor


def go_to_news(monitor: Monitor, which: Literal["forecasts", "overseer"]) -> None:
    monitor.go_home()
    if isinstance(home := monitor.screen, Dashboard):
        pane = home.forecasts if which == "forecasts" else home.overseer
        if pane.can_focus:
            home.focus_pane(pane)
        else:
            monitor.say(
                "The terminal is too small." if pane.wanted else f"This run has no {which}."
            )
