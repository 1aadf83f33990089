"""The debrief's screen: the grade, each decision, and the way back to try one again."""

from functools import partial

from textual.app import ComposeResult

from dosadi_tui.client.debriefing import make_debrief
from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.protocol.clock import TryAgain
from dosadi_tui.protocol.debrief import DebriefNews, GetPlayedRun, RunText
from dosadi_tui.text.debrief import debrief_page
from dosadi_tui.text.meters import meter
from dosadi_tui.text.page import Link, Page, entry
from dosadi_tui.text.spans import Span, line
from dosadi_tui.ui import actions
from dosadi_tui.ui.widgets.reader import Reader
from sim.core.errors import DosadiError
from sim.debrief.report import Debrief

_BAR_WIDTH = 24


class DebriefScreen(LiveView):
    """It is of the moment at which it was opened. Leaving it cancels the replays."""

    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader(follow_link=self._try_again, empty="Fetching…")
        self._made_for: object = None
        self._early: Debrief | None = None
        self._percent = 0

    def content(self) -> ComposeResult:
        yield self.reader

    async def fetch(self) -> None:
        frame = self.monitor.frame
        if self._made_for != (wanted := (frame.generation, frame.reveals, frame.pace.at_end)):
            self._made_for = wanted
            run = await self.monitor.call(GetPlayedRun())
            self.run_worker(self._make(run), group="debrief", exclusive=True)

    async def _make(self, run: RunText) -> None:
        monitor = self.monitor
        try:
            if not monitor.debriefed or monitor.debriefed[0] != run:
                self._early = None
                self._hear(DebriefNews(0))
                monitor.debriefed = run, await make_debrief(run, self._hear)
            page = debrief_page(monitor.debriefed[1])
        except DosadiError as error:
            page = Page("Debrief", (entry(Span(str(error), "bad")),))
        self.reader.show(page, another=True)
        monitor.redraw_footer()

    def _hear(self, news: DebriefNews) -> None:
        self._early = news.debrief or self._early
        self._percent = self._percent if news.share is None else int(100 * news.share)
        cancel = Span(f"  {self.monitor.key_for(actions.BACK.name)} cancels", "dim")
        bar = line(
            "Replaying  ", meter(self._percent / 100, _BAR_WIDTH), f" {self._percent}%", cancel
        )
        early = self._early and debrief_page(self._early, weighing=bar)
        self.reader.show(early or Page("Debrief", (entry(bar),)))

    def _try_again(self, decision: Link) -> None:
        monitor = self.monitor
        monitor.go_home()
        monitor.run_handler(partial(monitor.call, TryAgain(decision.tick or 0)))
