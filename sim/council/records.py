"""The council's own records: votes, changes of happiness, and graves."""

from collections.abc import Generator, Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

import attrs

from sim.core.records import Link


class Ready:
    """A result that may be awaited or not, so that the same call suits sync and async code."""

    __slots__ = ()

    def __await__(self) -> Generator[None, None, Self]:
        yield from ()
        return self


class HappinessEvent(StrEnum):
    """Something that moves happiness, by the points under `happiness.events`."""

    TASK_SUCCESS = "task_success"
    BONUS_RECEIVED = "bonus_received"
    PRAISE = "praise"
    VOTE_WON = "vote_won"
    NEW_COLLEAGUE = "new_colleague"
    VACATION = "vacation"
    PROMOTION = "promotion"
    STREAK_BONUS = "streak_bonus"
    TASK_FAILURE = "task_failure"
    CRITICISM = "criticism"
    OVERWORKED = "overworked"
    VOTE_IGNORED = "vote_ignored"
    COLLEAGUE_FIRED = "colleague_fired"
    DEADLINE_MISSED = "deadline_missed"
    BUG_IN_PRODUCTION = "bug_in_production"


@attrs.frozen
class HappinessChange(Ready):
    """One line of a councillor's ledger."""

    id: str
    tick: int
    councillor_id: str
    event: str
    """A `HappinessEvent`, or `graduation`, `decay` or `recovery`."""
    change: float
    """What it came to, within the limits of happiness."""
    happiness: float
    reason: str
    caused_by: tuple[Link, ...] = ()


@attrs.frozen
class Ballot:
    """One councillor's vote, with the weight that it had."""

    councillor: str
    """Their name."""
    councillor_id: str
    choice: str
    confidence: float
    weight: float
    ranking: tuple[str, ...] = ()
    """Their order of all the options, where they gave one."""


@attrs.frozen
class Vote:
    """A vote that was held: its question, its ballots and its result."""

    id: str
    tick: int
    question: str
    kind: str
    """In a colony: `staffing`, `pattern`, or `plan` for a competitive round."""
    subject: str
    councils: tuple[str, ...]
    ballots: tuple[Ballot, ...]
    tally: Mapping[str, float]
    """Points for each option: under plurality, its voters' weight × confidence, summed."""
    winner: str
    outcome: str
    """`carried`; or `tie` or `no_quorum`, when the winner is the fallback."""
    caused_by: tuple[Link, ...] = ()
    rule: str = "plurality"
    """The voting rule that gave the tally."""
    movers: dict[str, tuple[str, ...]] = attrs.Factory(dict)
    """For each option that somebody put forward, their names."""
    unweighted_winner: str = ""
    """What would have won, had every vote weighed the same. Empty if it was not worked out."""

    @property
    def swung(self) -> bool:
        """Whether the weights decided it."""
        return self.unweighted_winner not in ("", self.winner)

    @property
    def contested(self) -> bool:
        """Whether the ballots differ in their first choice."""
        return len({ballot.choice for ballot in self.ballots}) > 1


@attrs.frozen
class GraveyardRecord:
    """All that stays of a councillor."""

    councillor_id: str
    councillor_name: str
    reason: str
    final_metrics: dict[str, Any]
    vote_history: list[dict[str, Any]]
    """Their last 20 votes, or rounds in a competitive council."""
    total_votes: int
    wins: int
    losses: int
    created_at: datetime
    terminated_at: datetime
    tick: int = 0
    caused_by: tuple[Link, ...] = ()

    @property
    def id(self) -> str:
        """Its id among the records of a run."""
        return f"grave:{self.councillor_id}"
