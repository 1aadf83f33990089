"""Drawing up a ballot: the motions that councillors move, or the plans that their sets draft."""

import statistics
from collections.abc import Collection, Mapping, Sequence

import attrs

from sim import events
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import mean, share
from sim.core.records import link_to
from sim.council.competition import set_id_of, sets_of
from sim.council.councillor import Councillor
from sim.council.settings.charter import Charter
from sim.council.voting import electorate
from sim.governance.judgement.estimates import estimates_in_hand
from sim.governance.judgement.state import HOLD, BallotPaper, Option, Stance, Transfer
from sim.governance.judgement.transfers import Place, Staffing, StaffingView
from sim.governance.office import Office

RULEBOOK = "the rulebook"
LEAST_CONFIDENCE = 0.7

_Motions = dict[tuple[Transfer, ...], list[str]]
"""The transfers of each motion, and the names of its movers."""


def ballot_on_motions(
    office: Office, council: str, rulebook: Sequence[Transfer]
) -> BallotPaper | None:
    """On the work types that `council` owns. None if nobody, nor the rulebook, moves anything."""
    settings, estimates = office.settings, estimates_in_hand(office)
    own = [work for work in WORK_TYPES if settings.chamber_of(work.field) == council]
    donors = WORK_TYPES if settings.coordination.joint_votes.enabled else own
    staffing = Staffing(office)
    views = {c: StaffingView(staffing, estimate.hands) for c, estimate in estimates.items()}
    moved = {c: view.best(own, donors) for c, view in views.items() if c.chamber == council}
    if not moved:
        return None
    movers = {councillor: each for councillor, each in moved.items() if each}
    if office.procedure.whole_motions:
        motions = _seconded_by_goal(movers, views, donors)
    else:
        motions = _seconded_by_route(movers)
    for transfer in rulebook:
        if transfer.subject in own and transfer.source in (None, *donors):
            floor = staffing.floor(transfer.source, transfer.goal)
            count = min(transfer.count, staffing.expected[transfer.source] - floor)
            if count > 0:
                motions.setdefault((attrs.evolve(transfer, count=count),), []).append(RULEBOOK)
    if not motions:
        return None

    options = [Option(_label_of(each), each, tuple(names)) for each, names in motions.items()]
    options.insert(0, Option(HOLD))
    councils = _councils_concerned(office.settings, council, [t for each in motions for t in each])
    voters = [voter for voter in electorate(office.council, councils) if voter in views]
    return BallotPaper(
        tuple(options),
        {voter.id: _stance(views[voter], options) for voter in voters},
        councils,
        max(motions, key=lambda motion: len(motions[motion]))[0].subject,
        tuple(link_to(estimates[voter]) for voter in voters),
    )


def ballot_on_plans(office: Office) -> BallotPaper:
    """Each set plans by the mean of its members' estimates. Nobody may vote for their own."""
    estimates, staffing = estimates_in_hand(office), Staffing(office)
    most = office.staffing.ballots * (len(WORK_TYPES) if office.procedure.whole_motions else 1)
    options, records = [], []
    for team in sets_of(office.council):
        if own := [estimates[member] for member in team.members if member in estimates]:
            hands = {work.value: mean(each.hands[work] for each in own) for work in WORK_TYPES}
            plan = StaffingView(staffing, hands).plan(most)
            names = tuple(each.name for each in own)
            options.append(Option(team.id, plan, names))
            steps = "move " + ", ".join(each.label for each in plan) if plan else "hold all"
            text = f"{' and '.join(names)} ({team.id}) would {steps}"
            outlook = {work: round(count, 1) for work, count in hands.items()}
            records.append(
                office.recorder.note(
                    events.PlanDrafted,
                    text,
                    team.id,
                    outlook=outlook,
                    caused_by=tuple(map(link_to, own)),
                )
            )
    stances = {
        judge.id: _stance(StaffingView(staffing, estimate.hands), rivals)
        for judge, estimate in estimates.items()
        if (rivals := [option for option in options if option.label != set_id_of(judge)])
    }
    return BallotPaper(
        tuple(options), stances, caused_by=(*records, *map(link_to, estimates.values()))
    )


def _seconded_by_route(moved: Mapping[Councillor, Transfer]) -> _Motions:
    """Motions from and to the same places become one, of their middle size."""
    by_route: dict[tuple[Place, Place], list[Councillor]] = {}
    for councillor, transfer in moved.items():
        by_route.setdefault((transfer.source, transfer.goal), []).append(councillor)
    return {
        (Transfer(*route, statistics.median_low(moved[mover].count for mover in movers)),): [
            mover.name for mover in movers
        ]
        for route, movers in by_route.items()
    }


def _seconded_by_goal(
    moved: Mapping[Councillor, Transfer],
    views: Mapping[Councillor, StaffingView],
    donors: Collection[WorkType],
) -> _Motions:
    """Motions for the same work become one, which takes from as many sources as it needs.

    It is the plan of the middle mover, so that no one estimate sets its size. One source a ballot
    would be too slow for a sharp shock, and would split the votes of those who agree on the need.
    """
    by_goal: dict[tuple[WorkType, Place], list[Councillor]] = {}
    for councillor, transfer in moved.items():
        by_goal.setdefault((transfer.subject, transfer.goal), []).append(councillor)
    motions = {}
    for (work, goal), movers in by_goal.items():
        middle = sorted(movers, key=lambda c: views[c].hands[work])[(len(movers) - 1) // 2]
        plan = views[middle].plan_for(goal, donors) if goal else (moved[middle],)
        motions[plan] = [mover.name for mover in movers]
    return motions


def _label_of(motion: Sequence[Transfer]) -> str:
    """Such as `8 Suits → Food`, or `31 from 4 sources → Food`."""
    if len(motion) == 1:
        return motion[0].label
    count = sum(transfer.count for transfer in motion)
    return f"{count:,} from {len(motion)} sources → {motion[0].subject.label}"


def _stance(view: StaffingView, options: Sequence[Option]) -> Stance:
    """They are the surer, the further their first choice leads their second."""
    gains = {option.label: view.gain_of_plan(option.transfers) for option in options}
    ranking = sorted(gains, key=lambda label: -gains[label])
    best, worst = gains[ranking[0]], gains[ranking[-1]]
    lead = share(best - gains[ranking[:2][-1]], best - worst)
    approved = [label for label in ranking if gains[label] > 0] or ranking[:1]
    return Stance(
        tuple(ranking), tuple(approved), round(LEAST_CONFIDENCE + (1 - LEAST_CONFIDENCE) * lead, 2)
    )


def _councils_concerned(
    charter: Charter, council: str, transfers: Sequence[Transfer]
) -> tuple[str, ...]:
    """The one that owns the work; in a joint vote, also those that would give up workers."""
    if not charter.councils:
        return ()
    joint = charter.coordination.joint_votes
    lenders = {charter.chamber_of(t.source.field) for t in transfers if t.source and t.goal}
    owners = {charter.chamber_of(work.field) for work in WorkType}
    # A council that owns no work has a say in every move between work types, or it would have none.
    onlookers = set(joint.requires or charter.councils) - owners
    if not joint.enabled or not lenders or not (lenders - {council} or onlookers):
        return (council,)
    invited = {council, *lenders, *joint.requires, *onlookers}
    return tuple(name for name in charter.councils if name in invited)
