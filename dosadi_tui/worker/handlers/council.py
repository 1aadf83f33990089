"""The council's state, its standings and its votes."""

from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from dosadi_tui.text.curves import Curve
from dosadi_tui.worker.handlers.series import curves_of
from dosadi_tui.text.page import Link

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk
    from sim.council.records import Vote
    from sim.simulation import Simulation

TREND_DAYS = 30


class Watch(NamedTuple):
    """One of `monitoring.alerts`."""

    name: str
    condition: str
    action: str
    raised: bool = False
    link: Link | None = None


class Chamber(NamedTuple):
    name: str
    quorum: float
    work: tuple[str, ...]
    members: tuple[str, ...]


class Status(NamedTuple):
    active: int
    on_probation: int
    suspended: int
    performance: float
    happiness: float
    tasks: int
    votes: int
    watches: tuple[Watch, ...] = ()
    chambers: tuple[Chamber, ...] = ()
    """Empty while there is one council."""
    evaluations_paused: bool = False
    meets: bool = True
    rounds: int | None = None
    """None unless it is competitive."""
    rounds_to_cull: int = 0


class Standing(NamedTuple):
    key: str
    name: str
    start: float
    end: float
    days: tuple[float, ...]
    """Performance at the end of each of the last days."""
    wins: int
    losses: int
    council: str = ""
    rank: int = 0
    team: str = ""
    role: str = ""
    score: float = 0.0
    streak: int = 0
    at_risk: bool = False
    """Whether a cull now would take them."""


class BallotRow(NamedTuple):
    key: str
    name: str
    choice: str
    weight: float
    confidence: float
    won: bool


class VoteRow(NamedTuple):
    key: str
    tick: int
    kind: str
    subject: str
    question: str
    winner: str
    outcome: str
    ballots: tuple[BallotRow, ...]
    councils: tuple[str, ...] = ()

    @property
    def contested(self) -> bool:
        return len({ballot.choice for ballot in self.ballots}) > 1


class Sitting(NamedTuple):
    generation: int
    mean: Curve
    """The council's performance on the last days on which it sat. It does not in a lockdown."""
    status: Status
    standings: tuple[Standing, ...]
    votes: tuple[VoteRow, ...]
    """Those that the screen does not have, newest first."""
    votes_kept: int


def sitting(desk: "Desk", generation: int, newest_vote: str) -> Sitting:
    """The arguments say what the screen has already."""
    sim, known = desk.sim, newest_vote if generation == desk.run.generation else ""
    votes = takewhile(lambda vote: vote.id != known, reversed(sim.history.votes))
    days = [row for row in sim.history.days if not row.values["lockdown"]]
    (mean,) = curves_of(days[-TREND_DAYS - 1 :], ["avg_performance"])
    return Sitting(
        desk.run.generation,
        mean,
        _status(sim),
        _standings(sim),
        tuple(map(_vote, votes)),
        len(sim.history.votes),
    )


def _status(sim: "Simulation") -> Status:
    from sim.colony.work_types import WORK_TYPES

    council, settings = sim.world.council, sim.settings
    status, rules = council.get_status(), settings.council.competitive
    raisings = {
        event.details.get("alert"): Link("record", event.id, event.tick)
        for event in (sim.history.alerts if status["alerts"] else ())
        if event.kind == "alert"
    }
    watches = [
        Watch(rule.name, rule.condition, rule.action, True, raisings.get(rule.name))
        if rule.name in status["alerts"]
        else Watch(rule.name, rule.condition, rule.action)
        for rule in settings.monitoring.alerts
    ]
    chambers = [
        Chamber(
            name,
            settings.quorum_of(name),
            tuple(work.label for work in WORK_TYPES if settings.chamber_of(work.field) == name),
            tuple(member.name for member in council.councillors if member.chamber == name),
        )
        for name in settings.councils
    ]
    rounds, period = council.state.rounds, rules.rounds_before_evaluation
    return Status(
        status["active_count"],
        status["probation_count"],
        status["suspended_count"],
        status["avg_performance"],
        status["avg_happiness"],
        status["total_tasks"],
        council.state.votes_held,
        tuple(watches),
        tuple(chambers),
        status["evaluations_paused"],
        settings.council.enabled,
        rounds if council.competitive else None,
        period - rounds % period if rules.num_to_terminate else 0,
    )


def _standings(sim: "Simulation") -> tuple[Standing, ...]:
    council = sim.world.council
    trends = council.get_performance_trends(TREND_DAYS)
    rows = {
        member.id: Standing(
            member.id,
            member.name,
            trends[member.id]["start"],
            trends[member.id]["end"],
            tuple(member.trend[-TREND_DAYS - 1 :]),
            member.standing.wins,
            member.standing.losses,
            member.chamber if sim.settings.councils else "",
        )
        for member in council.councillors
    }
    safe = len(rows) - sim.settings.council.competitive.num_to_terminate
    leaders = [
        rows[place["id"]]._replace(
            rank=place["rank"],
            team=place["set_id"],
            role=place["role"],
            score=place["competitive_score"],
            streak=place["streak"],
            at_risk=place["rank"] > safe,
        )
        for place in council.get_leaderboard()
    ]
    return tuple(leaders or rows.values())


def _vote(vote: "Vote") -> VoteRow:
    from sim.colony.work_types import WORK_NAMES, WorkType

    ballots = [
        BallotRow(
            b.councillor_id, b.councillor, b.choice, b.weight, b.confidence, b.choice == vote.winner
        )
        for b in vote.ballots
    ]
    return VoteRow(
        vote.id,
        vote.tick,
        vote.kind,
        WorkType(vote.subject).label if vote.subject in WORK_NAMES else vote.kind.capitalize(),
        vote.question,
        vote.winner,
        vote.outcome,
        tuple(ballots),
        vote.councils,
    )
