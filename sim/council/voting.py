"""A vote: each ballot counts its councillor's weight times their confidence."""

import math
from collections.abc import Callable, Mapping, Sequence

import attrs

from sim.core.errors import InputError, quote
from sim.core.records import Link, link_to
from sim.council.councillor import Councillor, WinRecord
from sim.council.happiness import feel
from sim.council.records import Ballot, HappinessEvent, Vote
from sim.council.roster import Roster

VOTES_KEPT = 60
RESULTS_KEPT = 20
FOREGONE = 0.7
"""An option with over this share of the first choices could hardly have lost."""

BallotChoice = tuple[str, float]
"""An option, and the confidence in it from 0 to 1."""


@attrs.frozen
class VoteQuestion:
    """What is put to a vote, and to whom."""

    text: str
    options: Sequence[str]
    fallback: str
    """What stands after a tie, or with no quorum."""
    field: str | None = None
    """The specialization whose councillors get their bonus."""
    councils: Sequence[str] = ()
    """The councils that vote, each of which needs its quorum. None named means all, as one."""
    kind: str = "motion"
    subject: str = ""
    caused_by: tuple[Link, ...] = ()
    movers: dict[str, tuple[str, ...]] = attrs.Factory(dict)


@attrs.frozen
class RankedCount:
    """Ranked ballots that a voting rule has counted already."""

    rule: str
    rankings: Mapping[str, Sequence[str]]
    """By councillor id."""
    points: Mapping[str, float]
    unweighted_points: Mapping[str, float]


def electorate(roster: Roster, councils: Sequence[str]) -> list[Councillor]:
    """Those who would be in the room."""
    return [c for c in roster.available if not councils or c.chamber in councils]


def hold_vote(
    roster: Roster,
    question: VoteQuestion,
    choices: Mapping[Councillor, BallotChoice],
    break_tie: Callable[[list[str]], str] | None = None,
    count: RankedCount | None = None,
) -> Vote:
    """Count the ballots of those in the electorate, and let the voters feel the result."""
    voters = [c for c in electorate(roster, question.councils) if c in choices]
    ballots = tuple(_ballot(voter, question, *choices[voter], count) for voter in voters)
    quorate = _quorate(roster, question.councils, voters)

    def result_of(points: Mapping[str, float]) -> tuple[str, str]:
        most = max(points.values(), default=0.0)
        leaders = [each for each, sum_ in points.items() if math.isclose(sum_, most, abs_tol=1e-12)]
        if not quorate:
            return "no_quorum", question.fallback
        if len(leaders) == 1:
            return "carried", leaders[0]
        return "tie", break_tie(leaders) if break_tie else question.fallback

    tally = dict(count.points) if count else _first_choices(question, ballots)
    outcome, winner = result_of(tally)

    recorder, state = roster.recorder, roster.state
    vote = Vote(
        recorder.next_id("vote"),
        recorder.tick,
        question.text,
        question.kind,
        question.subject,
        tuple(question.councils),
        ballots,
        tally,
        winner,
        outcome,
        question.caused_by,
        movers=question.movers,
    )
    if count:
        unweighted_winner = result_of(count.unweighted_points)[1]
        vote = attrs.evolve(vote, rule=count.rule, unweighted_winner=unweighted_winner)
    recorder.emit(vote)
    state.votes.append(vote)
    del state.votes[:-VOTES_KEPT]
    state.votes_held += 1
    state.votes_contested += vote.contested
    state.votes_swung += vote.swung
    for voter, ballot in zip(voters, ballots, strict=True):
        voter.votes_cast += 1
        if vote.contested and outcome != "no_quorum":
            _react(roster, voter, vote, ballot)
    return vote


def note_result(standing: WinRecord, vote: Vote, won: bool) -> None:
    """Add a win or a loss to their standing."""
    standing.wins += won
    standing.losses += not won
    standing.streak = max(standing.streak, 0) + 1 if won else min(standing.streak, 0) - 1
    standing.recent.append((vote.id, won))
    del standing.recent[:-RESULTS_KEPT]


def _first_choices(question: VoteQuestion, ballots: Sequence[Ballot]) -> dict[str, float]:
    return {
        option: math.fsum(b.weight * b.confidence for b in ballots if b.choice == option)
        for option in question.options
    }


def _ballot(
    voter: Councillor,
    question: VoteQuestion,
    choice: str,
    confidence: float,
    count: RankedCount | None,
) -> Ballot:
    if choice not in question.options:
        options = ", ".join(question.options)
        raise InputError(f"{voter.name} chose {quote(choice)}, but the options are: {options}.")
    if not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise InputError(f"{voter.name}'s confidence must be from 0 to 1, not {quote(confidence)}.")
    weight = voter.weight_factors(question.field).total
    ranking = tuple(count.rankings[voter.id]) if count else ()
    return Ballot(voter.name, voter.id, choice, confidence, weight, ranking)


def _quorate(roster: Roster, councils: Sequence[str], voters: list[Councillor]) -> bool:
    """The suspended are not eligible. Those on vacation are, but are absent."""
    eligible = [councillor for councillor in roster.councillors if not councillor.suspended]
    for name in councils or [""]:
        members = [c for c in eligible if not name or c.chamber == name]
        present = sum(member in voters for member in members)
        if not present or present / len(members) < roster.settings.quorum_of(name):
            return False
    return True


def _react(roster: Roster, voter: Councillor, vote: Vote, ballot: Ballot) -> None:
    won = ballot.choice == vote.winner
    if not roster.competitive:
        note_result(voter.standing, vote, won)
    if ballot.ranking and _goes_unfelt(ballot, vote):
        return
    event = HappinessEvent.VOTE_WON if won else HappinessEvent.VOTE_IGNORED
    reason = f"Voted {ballot.choice}" + (", and won" if won else f", but {vote.winner} won")
    feel(roster, voter, event, reason, link_to(vote))


def _goes_unfelt(ballot: Ballot, vote: Vote) -> bool:
    """Ranked ballots are contested daily, so feeling each would drive every mood to an extreme.

    So nobody feels a foregone win, or a loss to an option in the top half of their own ranking.
    """
    if ballot.choice == vote.winner:
        backers = sum(each.choice == vote.winner for each in vote.ballots)
        return backers > FOREGONE * len(vote.ballots)
    return vote.winner in ballot.ranking[: (len(ballot.ranking) + 1) // 2]
