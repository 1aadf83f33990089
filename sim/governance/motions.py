"""The rulebook: which motions the evidence calls for, and where their workers could come from."""

import math

import attrs

from sim import events
from sim.colony.colony import Colony
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import clamp
from sim.governance.evidence import Evidence
from sim.governance.office import Office
from sim.governance.state import Choice

# The case for a motion runs from -1 (surely lower) to 1 (surely raise).
CONVINCING = 0.25
LEAST_CASE = 0.35
CASE_PER_STRAIN = 0.5
CASE_PER_CALM_DAY = 0.03
ROUTINE_CASE = 0.6
MOST_ORDERS = 2
"""Under way at once for one work type."""


@attrs.frozen
class Motion:
    """A proposal to raise or lower the staff of one work type."""

    evidence: Evidence
    proposal: Choice
    size: int
    case: float
    reason: str
    donors: tuple[WorkType, ...] = ()
    reserve_first: bool = True

    @property
    def work_type(self) -> WorkType:
        return self.evidence.work_type

    @property
    def text(self) -> str:
        verb = self.proposal.capitalize()
        return f"{verb} {self.work_type.label} by {self.size:,}? {self.reason}"


def draft_motions(office: Office, evidence: dict[WorkType, Evidence]) -> list[Motion]:
    """The rulebook's motions: at most one for each work type, the most pressing first."""
    donors = calmest_first(office, evidence)
    promised = 0
    motions = []
    for each in sorted(evidence.values(), key=lambda e: (not e.needs_hands, -e.strain)):
        state = office.state.work[each.work_type]
        state.calm_days = state.calm_days + 1 if each.calm else 0
        # A need is met anew each day, even while yesterday's order is still being rethought.
        under_way = sum(task.under_way for task in office.orders(each.work_type))
        if office.is_fixed(each.work_type) or under_way >= (MOST_ORDERS if each.needs_hands else 1):
            continue
        reserve = max(0, len(office.colony.state.reserve) - promised)
        if motion := _raise(office, each, donors, reserve) or _settle(office, each, reserve):
            motions.append(motion)
            promised += motion.size * (motion.proposal is Choice.RAISE)
    return motions


def spare(office: Office, work: WorkType, judged: bool = False) -> int:
    """How many workers `work` could give up."""
    if office.is_fixed(work):
        return 0
    return max(0, office.colony.departments[work].staff - floor_of(office, work, judged))


def floor_of(office: Office, work: WorkType, judged: bool) -> int:
    """The staff that it keeps. That may be fewer where someone has `judged` what it can bear."""
    rules = office.staffing
    kept = rules.donor_floor if judged else max(rules.donor_floor, rules.rulebook_floor)
    floor = office.colony.departments[work].founding * kept
    return max(1, math.ceil(floor) if judged else round(floor))


def calmest_first(office: Office, evidence: dict[WorkType, Evidence]) -> list[WorkType]:
    """Possible donors. Among those that look equally calm, the best staffed comes first."""

    def pressure(work: WorkType) -> float:
        department = office.colony.departments[work]
        return evidence[work].strain - department.staff / department.founding

    able = (work for work in WORK_TYPES if spare(office, work) and not evidence[work].needs_hands)
    return sorted(able, key=pressure)


def options_for(colony: Colony, motion: Motion) -> list[Choice]:
    """Raise, hold and lower, less whatever could not be carried out."""
    possible = (
        choice for choice in Choice if choice is Choice.HOLD or size_of(colony, motion, choice)
    )
    return list(possible)


def size_of(colony: Colony, motion: Motion, choice: Choice) -> int:
    """The workers that would move if `choice` won."""
    department = colony.departments[motion.work_type]
    if choice is motion.proposal:
        return motion.size
    if choice is Choice.RAISE:
        return min(motion.size, len(colony.state.reserve))
    above_floor = max(0, department.staff - department.founding)
    return min(motion.size, above_floor) if choice is Choice.LOWER else 0


def decide(case: float, options: list[Choice]) -> tuple[Choice, float]:
    """The choice that a case amounts to, and the confidence in it."""
    choice = (
        Choice.RAISE if case > CONVINCING else Choice.LOWER if case < -CONVINCING else Choice.HOLD
    )
    confidence = clamp(0.5 + abs(abs(case) - CONVINCING))
    return choice if choice in options else Choice.HOLD, round(confidence, 2)


def _bump(office: Office, work: WorkType) -> int:
    return len(office.colony.departments[work].crews) * office.staffing.workers_per_crew


def _raise(
    office: Office, evidence: Evidence, donors: list[WorkType], reserve: int
) -> Motion | None:
    work, reading = evidence.work_type, evidence.reading
    state = office.state.work[work]
    was_stranded, state.stranded = state.stranded, evidence.needs_hands and not (reserve or donors)
    if state.stranded and not was_stranded:
        text = f"{work.label} needs workers, but nobody can be spared"
        office.recorder.note(
            events.WorkStranded, text, work.value, risk="high", caused_by=evidence.links()
        )
    if state.stranded or not evidence.needs_hands:
        return None
    if reading and evidence.reported_need:
        reason = (
            f"{reading.strain_flags:.0%} of reports flag strain, {reading.queue_flags:.0%} queues"
        )
    else:
        reason = f"The {work.gauge} gauge is {evidence.shortfall:.1f} days behind"
    case = LEAST_CASE + CASE_PER_STRAIN * evidence.strain
    return Motion(evidence, Choice.RAISE, _bump(office, work), case, reason, tuple(donors))


def _settle(office: Office, evidence: Evidence, reserve: int) -> Motion | None:
    """Back towards founding staffing: up from the reserve, or down after a calm spell."""
    work = evidence.work_type
    department, calm_days = office.colony.departments[work], office.state.work[work].calm_days
    surplus = department.staff - department.founding
    if surplus < 0 and reserve:
        reason = "It is below founding strength"
        return Motion(evidence, Choice.RAISE, min(-surplus, reserve), ROUTINE_CASE, reason)
    # One cut at a time: the next waits for the review of the last.
    if surplus > 0 and calm_days >= office.staffing.calm_days and not office.orders(work):
        size = min(surplus, _bump(office, work))
        # A first cut is a close call, where weights decide. It gets clearer as the calm lasts.
        case = min(
            ROUTINE_CASE, LEAST_CASE + CASE_PER_CALM_DAY * (calm_days - office.staffing.calm_days)
        )
        return Motion(evidence, Choice.LOWER, size, -case, f"Calm for {calm_days} days")
    return None
