"""The policies that a council is measured against. `none`, which moves nobody, needs no code."""

import math

from sim import events
from sim.colony.colony import Colony
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.governance.evidence import gather
from sim.governance.motions import draft_motions
from sim.governance.office import Office
from sim.governance.orders import issue_order


def follow_rulebook(office: Office) -> None:
    """Each of the rulebook's motions becomes an order, with no vote."""
    pattern = office.settings.patterns.selection.fallback_on_tie
    for motion in draft_motions(office, gather(office)):
        record = office.recorder.note(
            events.RulebookFollowed,
            f"The rulebook says: {motion.text}",
            motion.work_type.value,
            caused_by=motion.evidence.links(),
        )
        issue_order(office, motion, motion.proposal, pattern, 0.0, office.council.available, record)


def true_demand(colony: Colony, work: WorkType) -> float:
    """In founding workers. Of all who govern, only the oracle knows it."""
    department = colony.departments[work]
    return department.founding * department.load


def follow_oracle(office: Office) -> None:
    """Share out everyone in proportion to true demand, at once: no order, refusal or handover."""
    colony = office.colony
    free = [work for work in WORK_TYPES if not office.is_fixed(work)]
    people = len(colony.state.reserve) + sum(colony.departments[work].staff for work in free)
    demand = math.fsum(true_demand(office.colony, work) for work in free)
    if not demand:
        return
    gaps, due, given = {}, 0.0, 0
    for work in free:  # rounding the running total leaves nobody over
        due += people * true_demand(office.colony, work) / demand
        staff = round(due) - given
        given += staff
        gaps[work] = max(1, staff) - colony.departments[work].staff
    shocks = [shock.record for shock in colony.shocks.active]
    for goal in free:
        for source in (None, *free):
            spare = len(colony.state.reserve) if source is None else -gaps[source]
            if (count := min(gaps[goal], spare)) > 0:
                moved, _ = colony.move(source, goal, count, *shocks)
                gaps[goal] -= moved
                if source:
                    gaps[source] += moved
