"""A competitive council's daily round: each set drafts a plan, and the best is carried out."""

import math

import attrs

from sim import events
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import clamp, mean, share
from sim.core.records import Link, link_to
from sim.council.competition import AgentSet, cull_if_due, set_id_of, sets_of, settle_round
from sim.council.councillor import Councillor
from sim.governance.evidence import Evidence, as_read_by
from sim.governance.motions import Motion, decide, options_for, size_of
from sim.governance.office import Office
from sim.governance.orders import issue_order
from sim.governance.patterns import choose_pattern
from sim.governance.state import Choice


@attrs.frozen
class SetPlan:
    team: AgentSet
    outlook: list[float]
    """How pressing the set finds each work type. Judges compare it with their own view."""
    decisions: list[tuple[Motion, Choice]]
    record: Link


def hold_round(office: Office, evidence: dict[WorkType, Evidence], motions: list[Motion]) -> None:
    council = office.council
    cases = dict.fromkeys(evidence, 0.0) | {m.work_type: m.case for m in motions}
    views = {
        councillor: [as_read_by(office, councillor, work, cases[work]) for work in WORK_TYPES]
        for councillor in council.available
    }
    teams = [team for team in sets_of(council) if any(member in views for member in team.members)]
    plans = {team.id: _draft(office, team, views, motions) for team in teams}
    choices = {
        voter: _judge(view, others)
        for voter, view in views.items()
        if (others := [plan for key, plan in plans.items() if key != set_id_of(voter)])
    }
    text = f"Round {council.state.rounds + 1}: whose plan is best?"
    vote = settle_round(council, text, teams, choices, *(plan.record for plan in plans.values()))

    if (plan := plans.get(vote.winner)) and vote.outcome != "no_quorum":
        authors = [member for member in plan.team.members if member.available]
        for motion, choice in plan.decisions:
            pattern, votes = choose_pattern(office, motion, choice, vote)
            issue_order(office, motion, choice, pattern, 0.0, authors, *map(link_to, votes))
    cull_if_due(council, vote)


def _draft(
    office: Office, team: AgentSet, views: dict[Councillor, list[float]], motions: list[Motion]
) -> SetPlan:
    present = [views[member] for member in team.members if member in views]
    outlook = [mean(opinions) for opinions in zip(*present, strict=True)]
    decisions: list[tuple[Motion, Choice]] = []
    for motion in motions:
        choice, _ = decide(
            outlook[WORK_TYPES.index(motion.work_type)], options_for(office.colony, motion)
        )
        if choice is not Choice.HOLD:
            decisions.append((motion, choice))
    steps = ", ".join(
        f"{c} {m.work_type.label} by {size_of(office.colony, m, c):,}" for m, c in decisions
    )
    record = office.recorder.note(
        events.PlanDrafted,
        f"{team.supervisor.name} and {team.employee.name} ({team.id}) would {steps or 'hold all'}",
        team.id,
        outlook={
            work.value: round(view, 2) for work, view in zip(WORK_TYPES, outlook, strict=True)
        },
        caused_by=tuple(link for motion in motions for link in motion.evidence.links()),
    )
    return SetPlan(team, outlook, decisions, record)


def _judge(view: list[float], plans: list[SetPlan]) -> tuple[str, float]:
    """The plan closest to the judge's own view. The clearer its lead, the surer the judge."""
    gaps = sorted(
        (
            math.fsum((a - b) * (a - b) for a, b in zip(view, plan.outlook, strict=True)),
            plan.team.id,
        )
        for plan in plans
    )
    (closest, best), (farthest, _) = gaps[0], gaps[-1]
    return best, round(clamp(1.3 - share(closest, farthest)), 2)
