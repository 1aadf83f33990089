"""Counting a ballot by the voting rule, and making orders of what wins."""

from collections.abc import Iterable, Mapping

from sim.core.numbers import share
from sim.core.records import Link, link_to
from sim.council.competition import cull_if_due, sets_of, settle_round
from sim.council.council import Council
from sim.council.councillor import Councillor
from sim.council.records import Vote
from sim.council.voting import RankedCount, VoteQuestion, electorate, hold_vote
from sim.governance.evidence import gather
from sim.governance.judgement.state import HOLD, BallotPaper, Transfer
from sim.governance.judgement.transfers import as_motion
from sim.governance.office import Office
from sim.governance.orders import issue_order
from sim.governance.patterns import choose_pattern
from sim.governance.settings import is_outside
from sim.policy import Election, Preference
from sim.policy.elections import RULES

WEIGHTED, UNWEIGHTED = "rule", "rule, unweighted"


def elections_of(office: Office, paper: BallotPaper) -> dict[str, Election]:
    """As it is held, and as it would be with equal weights, to tell whether they swung it."""
    field = paper.subject.field if paper.subject else None
    ballots = (
        Preference(
            voter.name,
            voter.weight_factors(field).total,
            paper.stances[voter.id].confidence,
            paper.stances[voter.id].ranking,
            paper.stances[voter.id].approved,
        )
        for voter in _voters(office.council, paper)
    )
    election = Election(tuple(option.label for option in paper.options), tuple(ballots))
    return {WEIGHTED: election, UNWEIGHTED: election.with_equal_weights()}


def vote_on_motions(office: Office, paper: BallotPaper) -> tuple[Transfer, ...]:
    """Returns what was carried, which is nothing if holding won."""
    assert paper.subject
    question = VoteQuestion(
        "Joint vote: who is to be moved?" if len(paper.councils) > 1 else "Who is to be moved?",
        [option.label for option in paper.options],
        HOLD,
        paper.subject.field,
        paper.councils,
        "staffing",
        paper.subject.value,
        paper.caused_by,
        {option.label: option.movers for option in paper.options if option.movers},
    )
    vote = hold_vote(office.council, question, _choices(office, paper), count=_count(office, paper))
    carried = next(option.transfers for option in paper.options if option.label == vote.winner)
    against = sum(_is_against(ballot.ranking, vote.winner) for ballot in vote.ballots)
    _order(office, carried, vote, share(against, len(vote.ballots)), _voters(office.council, paper))
    return carried


def vote_on_plans(office: Office, paper: BallotPaper) -> None:
    council, plans = office.council, {option.label: option for option in paper.options}
    teams = {team.id: team for team in sets_of(council) if team.id in plans}
    vote = settle_round(
        council,
        f"Round {council.state.rounds + 1}: whose plan is best?",
        list(teams.values()),
        _choices(office, paper),
        *paper.caused_by,
        count=_count(office, paper),
    )
    if vote.winner in plans and vote.outcome != "no_quorum":
        authors = [member for member in teams[vote.winner].members if member.available]
        _order(office, plans[vote.winner].transfers, vote, 0.0, authors)
    cull_if_due(council, vote)


def order_without_vote(office: Office, transfers: Iterable[Transfer], cause: Link) -> None:
    """For a policy that governs alone. Councillors carry its orders out, like their own."""
    pattern, evidence = office.settings.patterns.selection.fallback_on_tie, gather(office)
    for transfer in transfers:
        motion = as_motion(office, transfer, evidence)
        issue_order(office, motion, motion.proposal, pattern, 0.0, office.council.available, cause)


def _order(
    office: Office,
    transfers: Iterable[Transfer],
    vote: Vote,
    dissent: float,
    candidates: list[Councillor],
) -> None:
    for transfer in transfers:
        motion = as_motion(office, transfer, gather(office))
        pattern, votes = choose_pattern(office, motion, motion.proposal, vote)
        causes = [*map(link_to, votes), *_forecasts_for(office, transfer)]
        issue_order(office, motion, motion.proposal, pattern, dissent, candidates, *causes)


def _forecasts_for(office: Office, transfer: Transfer) -> list[Link]:
    return office.state.judgement.forecasts.links(transfer.goal) if transfer.goal else []


def _is_against(ranking: tuple[str, ...], winner: str) -> bool:
    return ranking.index(HOLD) < ranking.index(winner)


def _voters(council: Council, paper: BallotPaper) -> list[Councillor]:
    return [c for c in electorate(council, paper.councils) if c.id in paper.stances]


def _choices(office: Office, paper: BallotPaper) -> dict[Councillor, tuple[str, float]]:
    stances = {voter: paper.stances[voter.id] for voter in _voters(office.council, paper)}
    return {voter: (stance.ranking[0], stance.confidence) for voter, stance in stances.items()}


def _count(office: Office, paper: BallotPaper) -> RankedCount:
    rule, elections = office.settings.rule, elections_of(office, paper)

    def points(key: str) -> Mapping[str, float]:
        if not is_outside(rule):
            return RULES[rule](elections[key])
        given = office.answers[key].figures if elections[key].ballots else {}
        least = min([0.0, *given.values()])
        return {option: given.get(option, least) for option in elections[key].options}

    rankings = {voter: stance.ranking for voter, stance in paper.stances.items()}
    return RankedCount(rule, rankings, points(WEIGHTED), points(UNWEIGHTED))
