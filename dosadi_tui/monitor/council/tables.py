"""The council screen's columns: standings, votes and ballots."""

from collections import Counter
from functools import partial

from dosadi_tui.protocol.council import TREND_DAYS, BallotRow, Standing, VoteRow
from dosadi_tui.text.meters import arrow, grade, meter, trend_line
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui.widgets.columns import Column
from sim.core.clock import day_of

_HEAVY_BALLOT = 3.0


def _change(row: Standing) -> Line:
    points = round(100 * row.end) - round(100 * row.start)
    return line(arrow(points, 0), f"{points:+3}" if points else Span("  0", "dim"))


_NAME: Column[Standing] = Column("Name", lambda row: Span(row.name, "strong"), least=7, most=18)
_PERFORMANCE: Column[Standing] = Column(
    "Perf",
    lambda row: Span(f"{row.end:.0%}", grade(row.end, 0.6, 0.4, fine="")),
    "Performance now",
    right=True,
    order=lambda row: row.end,
)
_CHANGE: Column[Standing] = Column(
    f"{TREND_DAYS}d",
    _change,
    f"Points of performance gained in {TREND_DAYS} days, or since they joined",
    right=True,
    order=lambda row: row.end - row.start,
)
_TREND: Column[Standing] = Column(
    "Trend",
    lambda row: partial(trend_line, row.days, whole=True),
    f"Performance over those {TREND_DAYS} days",
    least=8,
    most=TREND_DAYS + 1,
    fill=True,
    drop=3,
)


def _won(drop: int) -> Column[Standing]:
    return Column(
        "Won",
        lambda row: f"{row.wins:,}/{row.wins + row.losses:,}",
        "Contested votes, or competitive rounds: won / all",
        right=True,
        drop=drop,
        order=lambda row: row.wins,
    )


STANDINGS = [_NAME, _PERFORMANCE, _CHANGE, _TREND, _won(drop=4)]
STANDINGS_BY_COUNCIL = [
    _NAME,
    Column("Council", lambda row: Span(row.council, "dim"), least=8, most=18),
    *STANDINGS[1:],
]
LEADERBOARD: list[Column[Standing]] = [
    Column(
        "#",
        lambda row: Span(f"✕{row.rank}", "bad") if row.at_risk else str(row.rank),
        "Their rank; a cull now would take those marked ✕",
        right=True,
        order=lambda row: -row.rank,
    ),
    _NAME,
    Column("Set", lambda row: Span(row.team.removeprefix("set_"), "dim"), "Their set", right=True),
    Column("Role", lambda row: Span(row.role, "dim"), drop=5),
    Column(
        "Score",
        lambda row: f"{row.score:.1f}",
        "Of 100: 60 for rounds won, 30 for the last ten, 10 for the streak",
        right=True,
        order=lambda row: row.score,
    ),
    _won(drop=1),
    Column(
        "Streak",
        lambda row: Span(f"{row.streak:+}" if row.streak else "0", "good" * (row.streak > 0)),
        "Wins in a row, or losses",
        right=True,
        drop=3,
        order=lambda row: row.streak,
    ),
    _PERFORMANCE,
    _CHANGE,
    _TREND,
]


def result_of(vote: VoteRow) -> Line:
    if vote.outcome == "carried":
        return line(Span(vote.winner, "accent"))
    return line(Span(f"{vote.outcome.replace('_', ' ')}: ", "warn"), vote.winner)


def _split(vote: VoteRow) -> Span:
    ayes = Counter(ballot.won for ballot in vote.ballots)
    return Span(f"{ayes[True]}–{ayes[False]}", "warn" if vote.contested else "dim")


VOTES: list[Column[VoteRow]] = [
    Column("Day", lambda row: Span(f"d{day_of(row.tick)}", "dim"), order=lambda row: row.tick),
    Column("On", lambda row: row.subject, "The work that it is about", shown_at=range(64)),
    Column(
        "Question",
        lambda row: row.question,
        least=20,
        most=100,
        fill=True,
        shown_at=range(64, 100_000),
    ),
    Column("Result", result_of, "A tie, or no quorum, gives the fallback", least=8, most=24),
    Column(
        "Split",
        _split,
        "Ballots for the result, and against. Weight decides, not their number",
        right=True,
        order=lambda row: sum(not ballot.won for ballot in row.ballots),
    ),
]
BALLOTS: list[Column[BallotRow]] = [
    Column("Name", lambda row: Span(row.name, "strong"), least=7, most=18),
    Column("For", lambda row: Span(row.choice, "accent" if row.won else "warn"), least=5, most=14),
    Column("Weight", lambda row: f"{row.weight:.2f}", right=True, order=lambda row: row.weight),
    Column(
        "Sure",
        lambda row: f"{row.confidence:.0%}",
        "Their confidence",
        right=True,
        order=lambda row: row.confidence,
    ),
    Column(
        "Counts",
        lambda row: f"{row.weight * row.confidence:.2f}",
        "Weight × confidence",
        right=True,
        drop=1,
        order=lambda row: row.weight * row.confidence,
    ),
    Column(
        "",
        lambda row: partial(
            meter,
            row.weight * row.confidence / _HEAVY_BALLOT,
            tone="accent" if row.won else "warn",
        ),
        least=6,
        most=24,
        fill=True,
        drop=3,
    ),
]
