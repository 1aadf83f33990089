"""The Councillors pane: a row for each member, the latest vote, and who governs."""

from itertools import takewhile
from pathlib import PurePath

from dosadi_tui.protocol.frames import CouncillorRow, LatestVote, OptionRow
from sim.core.clock import day_of
from sim.events import PlanDrafted
from sim.views import HOLD, Choice, CouncillorView, Link, RunView, Vote, WorkType, work_in_field

_DAYS_SHOWN = 7
_GOVERNORS = {
    "council": "",
    "none": "nobody",
    "formula": "the formula",
    "rulebook": "the rulebook",
    "oracle": "an oracle",
}


def councillors(view: RunView) -> tuple[CouncillorRow, ...]:
    return tuple(
        CouncillorRow(
            member.id,
            member.name,
            member.specialization,
            member.status.value,
            member.performance,
            member.happiness,
            member.weight.total,
            member.trend[-_DAYS_SHOWN:],
            "halted" if member.id in view.halted else _note(member),
            member.chamber,
            knows=work_in_field(member.specialization),
            seat=_short(member.source),
        )
        for member in view.councillors.values()
    )


def _note(member: CouncillorView) -> str:
    notes = {
        "suspended": member.suspended,
        "warned": member.warning,
        "burnout": member.burnt_out,
        "away": member.away_days,
        "trial": member.on_probation,
    }
    return next((word for word, applies in notes.items() if applies), "")


def governor(view: RunView) -> str:
    """Who decides on staffing. Empty if that is the council."""
    settings = view.settings
    if not settings.council.enabled and settings.policy != "oracle":
        return _GOVERNORS["none"]
    return _GOVERNORS.get(settings.policy, _short(settings.policy))


def _short(source: str) -> str:
    """Without the folders of a file. A model's name is kept whole, slashes and all."""
    place, colon, name = source.partition(":")
    return f"{PurePath(place).name}{colon}{name}"


def latest_vote(view: RunView) -> LatestVote | None:
    """A meeting ends when it holds, so of one day's ballots this prefers the last that did not."""
    votes = (vote for vote in reversed(view.records.votes) if vote.kind != "pattern")
    if (last := next(votes, None)) is None:
        return None
    same_day = [last, *takewhile(lambda vote: day_of(vote.tick) == day_of(last.tick), votes)]
    vote = next((vote for vote in same_day if vote.winner != HOLD), last)
    labels = _labels(view, vote)
    options = [
        OptionRow(
            labels[option],
            points,
            tuple((b.councillor, b.weight) for b in vote.ballots if b.choice == option),
            tuple(vote.movers.get(option, ())),
        )
        for option, points in sorted(
            vote.tally.items(), key=lambda each: (each[0] != vote.winner, -each[1])
        )
    ]
    outcome = "" if vote.outcome == "carried" else vote.outcome.replace("_", " ")
    return LatestVote(vote.id, vote.tick, tuple(options), vote.swung, outcome)


def _labels(view: RunView, vote: Vote) -> dict[str, str]:
    """Each option in words that say what it would do."""
    if vote.kind == "plan":
        plans = _plans(view, vote.caused_by)
        return {team: plans.get(team) or team.replace("_", " ") for team in vote.tally}
    moves = (Choice.RAISE, Choice.LOWER)
    return {
        option: f"{option} {WorkType(vote.subject).label}" if option in moves else option
        for option in vote.tally
    }


def _plans(view: RunView, causes: tuple[Link, ...]) -> dict[str, str]:
    drafted = min((cause.tick for cause in causes), default=view.tick)
    return {
        plan.subject: f"{plan.subject.replace('_', ' ')}: {plan.text.partition(' would ')[2]}"
        for plan in reversed(view.records.since(drafted - 1, PlanDrafted))
    }
