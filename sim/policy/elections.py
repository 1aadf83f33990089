"""Voting rules: from the voters' weighted preferences to points for each option."""

import math
from collections.abc import Callable, Mapping

import attrs


@attrs.frozen
class Preference:
    """One voter's ballot."""

    voter: str
    weight: float
    confidence: float
    """From 0 to 1."""
    ranking: tuple[str, ...]
    """Best first. An option that is left out comes after all that are ranked."""
    approved: tuple[str, ...]
    """The options that they would be glad of."""

    @property
    def strength(self) -> float:
        """What the ballot counts for under the built-in rules."""
        return self.weight * self.confidence

    def place_of(self, option: str) -> int:
        """0 for their first choice."""
        return self.ranking.index(option) if option in self.ranking else len(self.ranking)


@attrs.frozen
class Election:
    """Your own rule is given only those that have a ballot and an option."""

    options: tuple[str, ...]
    ballots: tuple[Preference, ...]

    def with_equal_weights(self) -> "Election":
        ballots = [
            Preference(b.voter, 1.0, b.confidence, b.ranking, b.approved) for b in self.ballots
        ]
        return Election(self.options, tuple(ballots))


Rule = Callable[[Election], Mapping[str, float] | str]
"""Gives the winning option, or points by option. The most points win, and a tie changes nothing."""


def plurality(election: Election) -> dict[str, float]:
    """Each ballot counts for its first choice."""
    return _points(election, lambda ballot, option: ballot.place_of(option) == 0)


def approval(election: Election) -> dict[str, float]:
    """Each ballot counts for every option that it approves."""
    return _points(election, lambda ballot, option: option in ballot.approved)


def borda(election: Election) -> dict[str, float]:
    """Each ballot counts for an option once for every option that it ranks lower."""

    def beaten(ballot: Preference, option: str) -> int:
        return sum(ballot.place_of(option) < ballot.place_of(other) for other in election.options)

    return _points(election, beaten)


def condorcet(election: Election) -> dict[str, float]:
    """Minimax: an option's points are its margin in its worst duel with another.

    An option that wins every duel is the only one above 0. In a cycle, the narrowest loser wins.
    """

    def margin(option: str, rival: str) -> float:
        places = ((b.strength, b.place_of(option), b.place_of(rival)) for b in election.ballots)
        return math.fsum(
            strength * ((ours < theirs) - (theirs < ours)) for strength, ours, theirs in places
        )

    options = election.options
    return {
        option: min((margin(option, rival) for rival in options if rival != option), default=0.0)
        for option in options
    }


RULES = {rule.__name__: rule for rule in (plurality, approval, borda, condorcet)}


def _points(election: Election, times: Callable[[Preference, str], int]) -> dict[str, float]:
    return {
        option: math.fsum(ballot.strength * times(ballot, option) for ballot in election.ballots)
        for option in election.options
    }
