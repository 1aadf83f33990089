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
from dosadi_tui.worker.conditions import condition_in_words
from dosadi_tui.worker.frames.truth import seen
from dosadi_tui.worker.handlers.series import curves_of
from dosadi_tui.worker.wording import in_screen_words
from sim.events import AlertRaised
from sim.views import WORK_NAMES, WORK_TYPES, RunView, Vote, WorkType

_ACTIONS = {
    "notify_admin": "you are told",
    "pause_evaluations": "evaluations are paused",
    "rebalance_consideration": "the heaviest votes are capped",
    "investigate": "the steepest decline is looked into",
}


def get_council(client: Client, request: GetCouncil) -> CouncilOverview:
    view = seen(client.sim.view, client.cursor.reveals)
    known = request.newest_vote if request.generation == client.run.generation else ""
    votes = takewhile(lambda vote: vote.id != known, reversed(view.records.votes))
    mean, locked = curves_of(view.records, ["avg_performance", "lockdown"])
    shown = [at for at, stopped in enumerate(locked.values) if not stopped][-TREND_DAYS - 1 :]
    days, values = tuple(mean.days[at] for at in shown), tuple(mean.values[at] for at in shown)
    return CouncilOverview(
        client.run.generation,
        mean._replace(days=days, values=values),
        _status(view),
        _standings(view),
        tuple(_vote(view, vote) for vote in votes),
        len(view.records.votes),
    )


def _status(view: RunView) -> Status:
    council, settings = view.council, view.settings
    status, rules = council.status, settings.council.competitive
    raisings = {
        event.alert: Link("record", event.id, event.tick)
        for event in (view.records.alerts if status["alerts"] else ())
        if isinstance(event, AlertRaised)
    }
    alert_rules = [
        AlertRule(
            rule.name,
            condition_in_words(rule.condition),
            _ACTIONS[rule.action],
            raised := rule.name in status["alerts"],
            raisings.get(rule.name) if raised else None,
        )
        for rule in settings.monitoring.alerts
    ]
    chambers = [
        Chamber(
            name,
            settings.quorum_of(name),
            tuple(work.label for work in WORK_TYPES if settings.chamber_of(work.field) == name),
            tuple(member.name for member in view.councillors.values() if member.chamber == name),
        )
        for name in settings.councils
    ]
    rounds, period = council.rounds, rules.rounds_before_evaluation
    return Status(
        status["active_count"],
        status["probation_count"],
        status["suspended_count"],
        status["avg_performance"],
        status["avg_happiness"],
        status["total_tasks"],
        council.votes_held,
        tuple(alert_rules),
        tuple(chambers),
        status["evaluations_paused"],
        settings.council.enabled,
        rounds if council.competitive else None,
        period - rounds % period if rules.num_to_terminate else 0,
        settings.policy,
        _judging(view) if view.has_estimates else None,
    )


def _judging(view: RunView) -> Judging:
    council = view.council
    judging = Judging(view.settings.rule, council.votes_swung, council.audits, council.dismissed)
    if not view.has_forecasts:
        return judging
    members = view.councillors.values()
    outcomes = [hit for member in members for hit in member.forecasts]
    watched = {work for member in members if member.available for work in member.beat}
    return judging._replace(
        forecasts=(sum(outcomes), len(outcomes)),
        unwatched=tuple(work.label for work in WORK_TYPES if work not in watched),
    )


def _standings(view: RunView) -> tuple[Standing, ...]:
    council = view.council
    rows = {
        member.id: Standing(
            member.id,
            member.name,
            member.trend[-TREND_DAYS - 1 :][0],
            member.performance,
            member.trend[-TREND_DAYS - 1 :],
            member.wins,
            member.losses,
            member.chamber if view.settings.councils else "",
            right=member.right_lately,
            beat="+".join(work.label for work in member.beat),
            forecasts=member.forecasts,
        )
        for member in view.councillors.values()
    }
    safe = len(rows) - view.settings.council.competitive.num_to_terminate
    leaders = [
        rows[place["id"]]._replace(
            rank=place["rank"],
            team=place["set_id"],
            role=place["role"],
            score=place["competitive_score"],
            streak=place["streak"],
            at_risk=place["rank"] > safe,
        )
        for place in council.leaderboard
    ]
    return tuple(leaders or rows.values())


def _vote(view: RunView, vote: Vote) -> VoteRow:
    words = {option: in_screen_words(view, option) for option in (*vote.tally, vote.winner)}
    ballots = [
        BallotRow(
            b.councillor_id,
            b.councillor,
            in_screen_words(view, b.choice),
            b.weight,
            b.confidence,
            b.choice == vote.winner,
        )
        for b in vote.ballots
    ]
    return VoteRow(
        vote.id,
        vote.tick,
        vote.kind,
        WorkType(vote.subject).label if vote.subject in WORK_NAMES else vote.kind.capitalize(),
        vote.question,
        words[vote.winner],
        vote.outcome,
        tuple(ballots),
        tuple(sorted(((words[k], v) for k, v in vote.tally.items()), key=lambda pair: -pair[1])),
        vote.councils,
        in_screen_words(view, vote.unweighted_winner) if vote.swung else "",
    )
