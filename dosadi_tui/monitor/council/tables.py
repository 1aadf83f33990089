"""The council screen's columns: standings, votes and ballots."""

from functools import partial

from dosadi_tui.protocol.council import TREND_DAYS, BallotRow, Standing, Status, VoteRow
from dosadi_tui.text.grades import PERFORMANCE, grade
from dosadi_tui.text.meters import arrow, meter, trend_line
from dosadi_tui.text.spans import Line, Span, line
from dosadi_tui.ui.widgets.columns import Column, number_column
from sim.core.clock import day_of
from sim.core.numbers import share

_HEAVY_BALLOT = 3.0


def _change(row: Standing) -> Line:
    points = round(100 * row.end) - round(100 * row.start)
    return line(arrow(points, 0), f"{points:+3}" if points else Span("  0", "dim"))


_NAME: Column[Standing] = Column("Name", lambda row: Span(row.name, "strong"), least=7, most=18)
_PERFORMANCE: Column[Standing] = number_column(
    "Perf",
    lambda row: row.end,
    ".0%",
    "Performance now",
    tone=lambda share: grade(share, PERFORMANCE, fine=""),
)
_CHANGE: Column[Standing] = Column(
    f"{TREND_DAYS}d",
    _change,
    f"Points of performance gained in {TREND_DAYS} days, or since they joined",
    right=True,
    drop=2,
    order=lambda row: row.end - row.start,
)
_TREND: Column[Standing] = Column(
    "Trend",
    lambda row: partial(trend_line, row.days, whole=True),
    f"Performance over those {TREND_DAYS} days",
    least=8,
    most=TREND_DAYS + 1,
    fill=True,
    drop=4,
)


_RIGHT: Column[Standing] = Column(
    "Right",
    lambda row: f"{sum(row.right)}/{len(row.right)}" if row.right else Span("–", "dim"),
    "Of their last estimates, those that the next day's reports bore out. From model 3, an "
    "estimate must clearly beat “nothing will change”",
    right=True,
    drop=2,
    order=lambda row: share(sum(row.right), len(row.right)),
)


_BEAT: Column[Standing] = Column(
    "Beat",
    lambda row: Span(row.beat or "–", "dim"),
    "The work in which they look for the signs of a shock",
    least=7,
    most=14,
    drop=1,
)
_WARNED: Column[Standing] = Column(
    "Hits",
    lambda row: f"{sum(row.forecasts)}/{len(row.forecasts)}" if row.forecasts else Span("–", "dim"),
    "Of their last warnings of a shock, those that came true",
    right=True,
    drop=1,
    order=lambda row: share(sum(row.forecasts), len(row.forecasts)),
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


STANDINGS = [_NAME, _PERFORMANCE, _CHANGE, _TREND, _won(drop=5)]
_COUNCIL: Column[Standing] = Column(
    "Council", lambda row: Span(row.council, "dim"), least=8, most=18
)
_LEADERBOARD: list[Column[Standing]] = [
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
    number_column(
        "Score",
        lambda row: row.score,
        ".1f",
        "Of 100: 60 for rounds won, 30 for the last ten, 10 for the streak",
    ),
    _won(drop=1),
    Column(
        "Streak",
        lambda row: Span(
            f"{row.streak:+}" if row.streak else "0", "good" if row.streak > 0 else ""
        ),
        "Wins in a row, or losses",
        right=True,
        drop=3,
        order=lambda row: row.streak,
    ),
    _PERFORMANCE,
    _CHANGE,
    _TREND,
]


def standings_for(status: Status) -> list[Column[Standing]]:
    if status.rounds is not None:
        columns = list(_LEADERBOARD)
    else:
        columns = [_NAME, _COUNCIL, *STANDINGS[1:]] if status.chambers else list(STANDINGS)
    if status.judging:
        columns.insert(columns.index(_PERFORMANCE), _RIGHT)
    if status.judging and status.judging.forecasts:
        at = columns.index(_RIGHT)
        columns[at:at] = [_BEAT, _WARNED] if status.rounds is None else [_WARNED]
    return columns


def _result(vote: VoteRow) -> Line:
    if vote.outcome == "carried":
        return line(Span(vote.winner, "accent"))
    return line(Span(f"{vote.outcome.replace('_', ' ')}: ", "warn"), vote.winner)


def _ayes(vote: VoteRow) -> int:
    return sum(ballot.won for ballot in vote.ballots)


def _counts(ballot: BallotRow) -> float:
    return ballot.weight * ballot.confidence


def _side(ballot: BallotRow) -> str:
    return "accent" if ballot.won else "warn"


_DAY: Column[VoteRow] = Column(
    "Day", lambda row: Span(f"d{day_of(row.tick)}", "dim"), order=lambda row: row.tick
)
_RESULT: Column[VoteRow] = Column(
    "Result", _result, "A tie, or no quorum, gives the fallback", least=8, most=24
)
_BACKED: Column[VoteRow] = Column(
    "Backed",
    lambda row: Span(f"{_ayes(row)} of {len(row.ballots)}", "warn" if row.contested else "dim"),
    "Ballots for the result. Weight decides, not their number",
    right=True,
    order=lambda row: len(row.ballots) - _ayes(row),
)
QUESTIONS: list[Column[VoteRow]] = [
    _DAY,
    Column("On", lambda row: row.subject, "The work that it is about", shown_at=range(64)),
    Column(
        "Question",
        lambda row: row.question,
        least=20,
        most=100,
        fill=True,
        shown_at=range(64, 100_000),
    ),
    _RESULT,
    _BACKED,
]
"""For model 1, in which the rulebook puts each question."""
MOTIONS: list[Column[VoteRow]] = [
    _DAY,
    _RESULT,
    _BACKED,
    Column(
        "Swung",
        lambda row: Span("yes" if row.swung_from else "", "warn"),
        "Whether equal weights would have chosen otherwise",
        shown_at=range(56),
    ),
    Column(
        "Swung from",
        lambda row: Span(row.swung_from, "warn"),
        "What equal weights would have chosen",
        least=10,
        most=24,
        fill=True,
        shown_at=range(56, 100_000),
    ),
]
BALLOTS: list[Column[BallotRow]] = [
    Column("Name", lambda row: Span(row.name, "strong"), least=7, most=18),
    Column("For", lambda row: Span(row.choice, _side(row)), least=5, most=24),
    number_column("Weight", lambda row: row.weight, ".2f"),
    number_column("Sure", lambda row: row.confidence, ".0%", "Their confidence", drop=4),
    number_column("Counts", _counts, ".2f", "Weight × confidence", drop=3),
    Column(
        "",
        lambda row: partial(meter, _counts(row) / _HEAVY_BALLOT, tone=_side(row)),
        least=6,
        most=24,
        fill=True,
        drop=5,
    ),
]
