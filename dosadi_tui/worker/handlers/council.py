"""The council's state, its standings and its votes."""

from itertools import takewhile

from dosadi_tui.protocol.council import (
    TREND_DAYS,
    AlertRule,
    BallotRow,
    Chamber,
    CouncilOverview,
    GetCouncil,
    Judging,
    Standing,
    Status,
    VoteRow,
)
from dosadi_tui.text.page import Link
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.handlers.series import curves_of
from sim.colony.work_types import WORK_NAMES, WORK_TYPES, WorkType
from sim.council.records import Vote
from sim.events import AlertRaised
from sim.simulation import Simulation


def get_council(client: Client, request: GetCouncil) -> CouncilOverview:
    sim = client.sim
    known = request.newest_vote if request.generation == client.run.generation else ""
    votes = takewhile(lambda vote: vote.id != known, reversed(sim.history.votes))
    days = [row for row in sim.history.days if not row.values["lockdown"]]
    (mean,) = curves_of(days[-TREND_DAYS - 1 :], ["avg_performance"])
    return CouncilOverview(
        client.run.generation,
        mean,
        _status(sim),
        _standings(sim),
        tuple(map(_vote, votes)),
        len(sim.history.votes),
    )


def _status(sim: Simulation) -> Status:
    council, settings = sim.world.council, sim.settings
    status, rules = council.get_status(), settings.council.competitive
    raisings = {
        event.alert: Link("record", event.id, event.tick)
        for event in (sim.history.alerts if status["alerts"] else ())
        if isinstance(event, AlertRaised)
    }
    alert_rules = [
        AlertRule(rule.name, rule.condition, rule.action, True, raisings.get(rule.name))
        if rule.name in status["alerts"]
        else AlertRule(rule.name, rule.condition, rule.action)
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
        tuple(alert_rules),
        tuple(chambers),
        status["evaluations_paused"],
        settings.council.enabled,
        rounds if council.competitive else None,
        period - rounds % period if rules.num_to_terminate else 0,
        settings.policy,
        _judging(sim) if sim.world.model.estimates else None,
    )


def _judging(sim: Simulation) -> Judging:
    swung, oversight = sim.world.council.state.votes_swung, sim.world.office.state.oversight
    return Judging(sim.settings.rule, swung, oversight.audits, oversight.dismissed)


def _standings(sim: Simulation) -> tuple[Standing, ...]:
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
            right=tuple(sim.world.office.state.judgement.right_lately(member.id)),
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


def _vote(vote: Vote) -> VoteRow:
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
        tuple(sorted(vote.tally.items(), key=lambda pair: -pair[1])),
        vote.councils,
        vote.unweighted_winner if vote.swung else "",
    )
