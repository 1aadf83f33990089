"""The rules of a competitive council: sets, rounds, the leaderboard and the cull."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import attrs

from sim.core.numbers import clamp, mean, share
from sim.core.records import Link, link_to
from sim.council.councillor import Councillor
from sim.council.records import Vote
from sim.council.roster import Roster
from sim.council.tenure import dismiss
from sim.council.voting import BallotChoice, RankedCount, VoteQuestion, hold_vote, note_result

RECENT_ROUNDS = 10
LONGEST_STREAK = 10
NO_WINNER = "none"


@attrs.frozen
class AgentSet:
    """A supervisor and an employee, who answer together in a competitive council."""

    id: str
    supervisor: Councillor
    employee: Councillor

    @property
    def members(self) -> tuple[Councillor, Councillor]:
        """The supervisor, then the employee."""
        return self.supervisor, self.employee

    @property
    def performance(self) -> float:
        """The mean of its members' performance."""
        return mean(member.performance.overall for member in self.members)


class LeaderboardEntry(TypedDict):
    """One councillor's place in a competitive council."""

    rank: int
    id: str
    name: str
    set_id: str
    role: str
    competitive_score: float
    wins: int
    rounds: int
    streak: int
    performance: float


def competitive_score(wins: int, rounds: int, recent_wins: int, streak: int) -> float:
    """A councillor's score out of 100: 60 for wins, 30 for the last ten rounds, 10 for a streak."""
    streak_share = (clamp(streak, -LONGEST_STREAK, LONGEST_STREAK) + LONGEST_STREAK) / 20
    return 60 * share(wins, rounds) + 30 * recent_wins / RECENT_ROUNDS + 10 * streak_share


def score_of(councillor: Councillor) -> float:
    """Their competitive score."""
    record = councillor.standing
    recent = sum(won for _, won in record.recent[-RECENT_ROUNDS:])
    return competitive_score(record.wins, record.wins + record.losses, recent, record.streak)


def set_id_of(councillor: Councillor) -> str:
    """The id of the set in which they sit, such as `set_2`."""
    return f"set_{(councillor.seat or 0) // 2 + 1}"


def sets_of(roster: Roster) -> list[AgentSet]:
    """The sets of a competitive council, in the order of their seats."""
    seated = roster.councillors  # kept in the order of their seats
    pairs = zip(seated[::2], seated[1::2], strict=True)
    return [AgentSet(set_id_of(supervisor), supervisor, employee) for supervisor, employee in pairs]


def ranking(roster: Roster) -> list[Councillor]:
    """The councillors, best first. A tie goes against lower performance, then against the newer."""
    return sorted(
        roster.councillors,
        key=lambda c: (
            -round(score_of(c), 9),
            -c.performance.overall,
            int(c.id.rpartition("_")[2]),
        ),
    )


def leaderboard(roster: Roster) -> list[LeaderboardEntry]:
    """The ranking with its figures. Empty unless the council is competitive."""
    return [
        LeaderboardEntry(
            rank=rank,
            id=c.id,
            name=c.name,
            set_id=set_id_of(c),
            role="employee" if (c.seat or 0) % 2 else "supervisor",
            competitive_score=score_of(c),
            wins=c.standing.wins,
            rounds=c.standing.wins + c.standing.losses,
            streak=c.standing.streak,
            performance=c.performance.overall,
        )
        for rank, c in enumerate(ranking(roster) if roster.competitive else [], 1)
    ]


def settle_round(
    roster: Roster,
    text: str,
    entrants: Sequence[AgentSet],
    choices: Mapping[Councillor, BallotChoice],
    *causes: Link,
    count: RankedCount | None = None,
) -> Vote:
    """Count the ballots for the sets that answered. Every other set loses the round."""
    by_id = {entrant.id: entrant for entrant in entrants}

    def strongest(ids: Sequence[str]) -> str:
        return max(ids, key=lambda each: by_id[each].performance, default=NO_WINNER)

    question = VoteQuestion(
        text, list(by_id), strongest(list(by_id)), kind="plan", caused_by=causes
    )
    for_others = {voter: c for voter, c in choices.items() if c[0] != set_id_of(voter)}
    vote = hold_vote(roster, question, for_others, strongest, count)
    roster.state.rounds += 1
    for councillor in roster.councillors:
        note_result(councillor.standing, vote, set_id_of(councillor) == vote.winner)
    return vote


def cull_if_due(roster: Roster, last_round: Vote) -> list[Councillor]:
    """After every so many rounds, send the lowest to the graveyard and fill their seats."""
    rules, rounds = roster.settings.council.competitive, roster.state.rounds
    if rounds % rules.rounds_before_evaluation or not rules.num_to_terminate:
        return []
    lowest = ranking(roster)[-rules.num_to_terminate :]
    reason = f"among the lowest {len(lowest)} after round {rounds}"
    dismiss(roster, lowest, reason, link_to(last_round))
    return lowest
