"""A meeting under model 1: a vote on each of the rulebook's motions, and then inspections."""

import math

import attrs

from sim import events
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import clamp, share
from sim.core.records import link_to
from sim.council.voting import VoteQuestion, electorate, hold_vote
from sim.governance.evidence import as_read_by, gather
from sim.governance.model1.arena import hold_round
from sim.governance.motions import Motion, decide, draft_motions, options_for
from sim.governance.office import Office
from sim.governance.orders import issue_order, open_task
from sim.governance.patterns import choose_pattern
from sim.governance.state import Choice, Stage, Task


def ratify_rulebook(office: Office) -> None:
    """Vote on each of today's motions or, in a competitive council, hold a round on them all."""
    evidence = gather(office)
    motions = draft_motions(office, evidence)
    if office.council.competitive:
        hold_round(office, evidence, motions)
    else:
        for motion in motions:
            _ratify(office, motion)


def _ratify(office: Office, motion: Motion) -> None:
    work = motion.work_type
    councils, donors = _convene(office, motion)
    motion = attrs.evolve(motion, donors=donors)
    options = options_for(office.colony, motion)
    voters = electorate(office.council, councils)
    question = VoteQuestion(
        ("Joint vote: " if len(councils) > 1 else "") + motion.text,
        [option.value for option in options],
        Choice.HOLD.value,
        work.field,
        councils,
        "staffing",
        work.value,
        motion.evidence.links(),
    )
    decisions = [decide(as_read_by(office, voter, work, motion.case), options) for voter in voters]
    choices = {v: (choice.value, sure) for v, (choice, sure) in zip(voters, decisions, strict=True)}
    vote = hold_vote(office.council, question, choices)
    if (choice := Choice(vote.winner)) is not Choice.HOLD:
        dissent = 1 - share(vote.tally[vote.winner], math.fsum(vote.tally.values()))
        pattern, votes = choose_pattern(office, motion, choice, vote)
        issue_order(office, motion, choice, pattern, dissent, voters, *map(link_to, votes))


def _convene(office: Office, motion: Motion) -> tuple[tuple[str, ...], tuple[WorkType, ...]]:
    """The councils that vote on a motion, and the donors that their order may then draw on."""
    charter = office.council.settings
    if not charter.councils:
        return (), motion.donors
    owner = charter.chamber_of(motion.work_type.field)
    own = tuple(work for work in motion.donors if charter.chamber_of(work.field) == owner)
    joint = charter.coordination.joint_votes
    if not joint.enabled or not motion.donors or motion.size <= len(office.colony.state.reserve):
        return (owner,), own
    owners = {charter.chamber_of(work.field) for work in WorkType}
    first_donor = charter.chamber_of(motion.donors[0].field)
    # A council that owns no work has a say in every move between work types, or it would have none.
    if first_donor == owner and owners.issuperset(joint.requires or charter.councils):
        return (owner,), own
    invited = {owner, first_donor, *(joint.requires or charter.councils.keys() - owners)}
    councils = tuple(name for name in charter.councils if name in invited)
    return councils, tuple(w for w in motion.donors if charter.chamber_of(w.field) in invited)


def issue_inspections(office: Office) -> None:
    """Each idle probationer sizes up a work type, or few would have enough tasks to be judged."""
    evidence = gather(office)
    for seat, holder in enumerate(office.council.available):
        if holder.on_probation and not holder.open_tasks and holder.id not in office.store.halts:
            work = WORK_TYPES[(office.council.state.day + seat) % len(WORK_TYPES)]
            text = f"{holder.name} is to inspect {work.label}"
            record = office.recorder.note(
                events.InspectionIssued, text, work.value, councillor=holder.id
            )
            estimate = clamp(as_read_by(office, holder, work, evidence[work].strain))
            task = Task(record, Choice.HOLD, work, 0, holder.id, "sequential", [], 0.0, estimate)
            task.stage = Stage.SEARCH
            open_task(office, task, holder)
