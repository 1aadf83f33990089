"""A vote: each ballot counts its councillor's weight times their confidence."""

import math
from collections.abc import Callable, Mapping, Sequence

import attrs

from sim.core.errors import InputError, quote
from sim.core.records import Link, link_to
from sim.council.councillor import Councillor, Standing
from sim.council.happiness import feel
from sim.council.records import Ballot, HappinessEvent, Vote
from sim.council.roster import Roster

VOTES_KEPT = 60
RESULTS_KEPT = 20

Choice = tuple[str, float]
"""An option, and the confidence in it from 0 to 1."""


@attrs.frozen
class Question:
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


def electorate(roster: Roster, councils: Sequence[str]) -> list[Councillor]:
    """Those who would be in the room."""
    return [c for c in roster.available if not councils or c.chamber in councils]


def hold_vote(
    roster: Roster,
    question: Question,
    choices: Mapping[Councillor, Choice],
    break_tie: Callable[[list[str]], str] | None = None,
) -> Vote:
    """Count the ballots of those in the electorate, and let the voters feel the result."""
    voters = [c for c in electorate(roster, question.councils) if c in choices]
    ballots = tuple(_ballot(voter, question, *choices[voter]) for voter in voters)
    tally = {
        option: math.fsum(b.weight * b.confidence for b in ballots if b.choice == option)
        for option in question.options
    }
    most = max(tally.values(), default=0.0)
    leaders = [option for option, sum_ in tally.items() if math.isclose(sum_, most, abs_tol=1e-12)]
    if not _quorate(roster, question.councils, voters):
        outcome, winner = "no_quorum", question.fallback
    elif len(leaders) == 1:
        outcome, winner = "carried", leaders[0]
    else:
        outcome, winner = "tie", break_tie(leaders) if break_tie else question.fallback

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
    )
    recorder.emit(vote)
    state.votes.append(vote)
    del state.votes[:-VOTES_KEPT]
    state.votes_held += 1
    state.votes_contested += vote.contested
    for voter, ballot in zip(voters, ballots, strict=True):
        voter.votes_cast += 1
        if vote.contested and outcome != "no_quorum":
            _react(roster, voter, vote, ballot)
    return vote


def note_result(standing: Standing, vote: Vote, won: bool) -> None:
    standing.wins += won
    standing.losses += not won
    standing.streak = max(standing.streak, 0) + 1 if won else min(standing.streak, 0) - 1
    standing.recent.append((vote.id, won))
    del standing.recent[:-RESULTS_KEPT]


def _ballot(voter: Councillor, question: Question, choice: str, confidence: float) -> Ballot:
    if choice not in question.options:
        options = ", ".join(question.options)
        raise InputError(f"{voter.name} chose {quote(choice)}, but the options are: {options}.")
    if not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise InputError(f"{voter.name}'s confidence must be from 0 to 1, not {quote(confidence)}.")
    weight = voter.weight_factors(question.field).total
    return Ballot(voter.name, voter.id, choice, confidence, weight)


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
    event = HappinessEvent.VOTE_WON if won else HappinessEvent.VOTE_IGNORED
    reason = f"Voted {ballot.choice}" + (", and won" if won else f", but {vote.winner} won")
    feel(roster, voter, event, reason, link_to(vote))
