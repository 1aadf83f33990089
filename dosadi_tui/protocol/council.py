"""The council's status, its standings and its votes."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.request import Query
from dosadi_tui.text.curves import Curve
from dosadi_tui.text.page import Link

TREND_DAYS = 30


class AlertRule(NamedTuple):
    """One of `monitoring.alerts`."""

    name: str
    condition: str
    """In words, as is the action."""
    action: str
    raised: bool = False
    link: Link | None = None


class Chamber(NamedTuple):
    name: str
    quorum: float
    work: tuple[str, ...]
    members: tuple[str, ...]


class Judging(NamedTuple):
    rule: str
    votes_swung: int
    audits: int
    dismissed: int
    forecasts: tuple[int, int] | None = None
    """Of the sitting councillors' last warnings: how many came true, and how many were settled."""
    unwatched: tuple[str, ...] = ()
    """The work that is on the beat of nobody who is there."""


class Status(NamedTuple):
    active: int
    on_probation: int
    suspended: int
    performance: float
    happiness: float
    tasks: int
    votes: int
    alert_rules: tuple[AlertRule, ...] = ()
    chambers: tuple[Chamber, ...] = ()
    """Empty while there is one council."""
    evaluations_paused: bool = False
    meets: bool = True
    rounds: int | None = None
    """None unless it is competitive."""
    rounds_to_cull: int = 0
    policy: str = "council"
    """Who governs. Any other leaves the council nothing to vote on."""
    judging: Judging | None = None
    """None under model 1, whose council only ratifies."""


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
    right: tuple[bool, ...] = ()
    """Whether each of their last estimates was right."""
    beat: str = ""
    """The work in which they look for the signs of a shock."""
    forecasts: tuple[bool, ...] = ()
    """Whether each of their last warnings came true."""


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
    tally: tuple[tuple[str, float], ...]
    """Each option's points by the voting rule, the most first."""
    councils: tuple[str, ...] = ()
    swung_from: str = ""
    """What equal weights would have chosen, if that is another option."""

    @property
    def contested(self) -> bool:
        return len({ballot.choice for ballot in self.ballots}) > 1


class CouncilOverview(NamedTuple):
    generation: int
    mean: Curve
    """The council's performance on the last days on which it sat. It does not in a lockdown."""
    status: Status
    standings: tuple[Standing, ...]
    votes: tuple[VoteRow, ...]
    """Those that the screen does not have, newest first."""
    votes_kept: int


@attrs.frozen
class GetCouncil(Query[CouncilOverview]):
    """The fields say which votes the screen has already."""

    generation: int = 0
    newest_vote: str = ""
