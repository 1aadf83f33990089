"""The council screen: its status, how each member is doing, and every vote with its ballots."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from dosadi_tui.monitor.charts.plot import Plot
from dosadi_tui.monitor.council import tables
from dosadi_tui.monitor.council.status import status_page
from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.monitor.preview import Preview
from dosadi_tui.protocol.council import TREND_DAYS, BallotRow, GetCouncil, Status, VoteRow
from dosadi_tui.text.curves import Curve
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Line, Span, join, line
from dosadi_tui.ui.widgets.reader import Reader
from dosadi_tui.ui.widgets.table import RecordTable
from sim.core.clock import day_of

_PLOT_FROM_HEIGHT = 34
_PREVIEW_FROM_WIDTH = 170
_PLOT_HEIGHT = 9
_FRAME_AND_TITLES = 3
_OPTIONS_SHOWN = 2


def _traits(vote: VoteRow) -> str:
    traits = {"split": vote.contested, "swung": vote.swung_from}
    return " ".join([vote.kind, vote.outcome, *(word for word, has in traits.items() if has)])


class _Ballots(RecordTable[BallotRow]):
    vote: VoteRow | None = None

    def status(self) -> Line:
        vote = self.vote
        return line(Span(f"d{day_of(vote.tick)} {vote.subject}", "dim")) if vote else ()

    def notes(self) -> tuple[Line, Line]:
        vote = self.vote
        sums = (
            [
                Span(f"{option} {points:.2f}", "accent strong" if option == vote.winner else "warn")
                for option, points in vote.tally[:_OPTIONS_SHOWN]
            ]
            if vote
            else []
        )
        left, right = super().notes()
        return left or join(sums, "  "), right


class CouncilScreen(LiveView):
    DEFAULT_CSS = """
    CouncilScreen #status { width: 3fr; }
    CouncilScreen #beside { width: 4fr; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.status = Reader(follow_link=self.monitor.open, empty="Fetching…", id="status")
        self.standings = RecordTable(
            "Performance",
            tables.STANDINGS,
            about="The operator's actions work on the selected councillor here too.",
            empty="Waiting for a councillor.",
            opened=self.open_selected,
        )
        self.plot = Plot(f"The last {TREND_DAYS} meetings", "Waiting for the end of the first day.")
        self.plot.can_focus = False
        self.votes = RecordTable(
            "Votes",
            tables.QUESTIONS,
            terms={
                "day": lambda row: str(day_of(row.tick)),
                "work": lambda row: row.subject,
                "is": _traits,
                "council": lambda row: " ".join(row.councils),
                "against": lambda row: " ".join(b.name for b in row.ballots if not b.won),
            },
            about="Enter opens a vote, which leads to what lay behind it and to its order.",
            empty="No votes yet.",
            feed=True,
            opened=self.open_selected,
            id="votes",
        )
        self.ballots = _Ballots(
            "Ballots",
            tables.BALLOTS,
            about="Those of the selected vote. Below them are the points of the two best options.",
            empty="No ballots.",
            opened=self.open_selected,
            id="ballots",
        )
        self.preview = Preview(self.monitor, lambda: self.link)
        self._members = Vertical(self.standings, self.plot, id="members")
        self._above = Horizontal(self.status, self._members)
        self._generation = 0
        self._mean: Curve | None = None

    def content(self) -> ComposeResult:
        yield self._above
        yield Horizontal(self.votes, Vertical(self.ballots, self.preview, id="beside"))

    def on_mount(self) -> None:
        self.focus_pane(self.standings)

    def fit_to_terminal(self) -> None:
        width, height = self.app.size
        table = min(max(6, len(self.standings.records)), height // 3) + _FRAME_AND_TITLES
        tall = height >= _PLOT_FROM_HEIGHT
        wide = tall and width >= _PREVIEW_FROM_WIDTH
        above = max(table, height // 3) if wide else table + _PLOT_HEIGHT + 2
        self.plot.display, self.preview.display = tall, wide
        self._members.styles.layout = "horizontal" if wide else "vertical"
        self._members.styles.width = "8fr" if wide else "4fr"
        self._above.styles.height = above if tall else height // 2 - 1
        self.standings.styles.height = table if tall and not wide else "1fr"
        self.ballots.styles.height = table if wide else "1fr"
        self.votes.styles.width = "6fr" if width >= 110 else "4fr"

    @property
    def link(self) -> Link | None:
        if self.focused is self.standings and (member := self.standings.selected):
            return Link("councillor", member.key)
        if self.focused is self.ballots and (ballot := self.ballots.selected):
            return Link("councillor", ballot.key)
        if self.focused is self.votes and (vote := self.votes.selected):
            return Link("record", vote.key, vote.tick)
        return None

    async def fetch(self) -> None:
        known = self.votes.records
        newest = known[0].key if known else ""
        found = await self.monitor.call(GetCouncil(self._generation, newest))
        if found.generation != self._generation:
            known = ()
            self.votes.listing.follow()
        self._generation, self._mean = found.generation, found.mean
        self.status.show(status_page(found.status))
        self._choose_columns(found.status)
        self.standings.show(found.standings)
        self.votes.show([*found.votes, *known][: found.votes_kept])
        self.fit_to_terminal()
        self.on_rows_selected()
        self.monitor.redraw_footer()
        await self.preview.fetch()

    def _choose_columns(self, status: Status) -> None:
        self.standings.title = "Performance" if status.rounds is None else "Leaderboard"
        self.standings.set_columns(tables.standings_for(status))
        self.votes.set_columns(tables.MOTIONS if status.judging else tables.QUESTIONS)

    def on_rows_selected(self) -> None:
        vote = self.ballots.vote = self.votes.selected
        self.ballots.show(vote.ballots if vote else ())
        self.plot.show(self._curves())
        self.preview.follow_cursor()

    def on_descendant_focus(self) -> None:
        if self.focused is self.ballots:  # They must not change under their reader.
            self.votes.listing.following = False
            self.votes.redraw()
        self.preview.follow_cursor()

    def _curves(self) -> list[Curve]:
        """The selected councillor against the whole council."""
        member, mean = self.standings.selected, self._mean
        if not (member and mean and (count := min(len(member.days), len(mean.days)))):
            return []
        own = Curve(member.key, member.name, "share", mean.days[-count:], member.days[-count:])
        return [mean._replace(label="Council", tone="dim"), own._replace(letter="b")]
