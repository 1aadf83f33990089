"""What excellent and poor performance lead to, short of firing; and how aptitude changes."""

from sim import events
from sim.core.errors import InputError
from sim.core.numbers import clamp
from sim.core.records import Link
from sim.council.councillor import Councillor
from sim.council.happiness import feel, shift
from sim.council.records import HappinessEvent
from sim.council.roster import Roster

MONTH_DAYS = 30
MENTORING_RATE = 0.005
"""The share of the gap to the mentor's aptitude that is closed each day."""


def appraise(roster: Roster, councillor: Councillor) -> None:
    """Apply one day's `performance.actions`."""
    if councillor.success_rate >= roster.settings.performance.metrics.success_rate.threshold:
        _reward(roster, councillor)

    struggling = councillor.band in ("warning", "critical")
    if struggling and not councillor.struggling and councillor.subject_to("performance_review"):
        review(roster, councillor)
    councillor.struggling = struggling
    if councillor.subject_to("mentorship_assigned"):
        assign_mentor(roster, councillor)
    _learn_from_mentor(roster, councillor)

    if councillor.subject_to("probation_period") and not councillor.on_probation:
        councillor.probation_days, councillor.probation_tasks = 0, 0
        text = f"{councillor.name} is put on probation at {councillor.performance.overall:.0%}"
        roster.recorder.note(
            events.PutOnProbation,
            text,
            councillor.id,
            risk="medium",
            caused_by=tuple(councillor.failures),
        )


def review(roster: Roster, councillor: Councillor, *causes: Link) -> None:
    """Hold a performance review, which the councillor feels as criticism."""
    text = f"{councillor.name}'s performance of {councillor.performance.overall:.0%} is reviewed"
    record = roster.recorder.note(
        events.PerformanceReviewed, text, councillor.id, caused_by=(*causes, *councillor.failures)
    )
    feel(roster, councillor, HappinessEvent.CRITICISM, "A performance review", record)


def assign_mentor(roster: Roster, councillor: Councillor, *causes: Link) -> None:
    """Give them the best available colleague as a mentor, unless they have one."""
    if roster.by_id(councillor.mentor):
        return
    able = [c for c in roster.available if c is not councillor and c.band in ("good", "excellent")]
    if mentor := max(able, key=lambda c: c.performance.overall, default=None):
        councillor.mentor = mentor.id
        text = f"{mentor.name} now mentors {councillor.name}"
        roster.recorder.note(events.MentorAssigned, text, councillor.id, caused_by=causes)


def promote(roster: Roster, councillor: Councillor, *causes: Link) -> None:
    """A probationer becomes a full councillor. A full councillor becomes senior."""
    if councillor.on_probation:
        councillor.probation_days, rank = None, "full councillor"
    elif councillor.senior:
        raise InputError(f"{councillor.name} is senior already, and there is no higher rank.")
    else:
        councillor.senior, councillor.light_vote, rank = True, False, "senior councillor"
    text = f"{councillor.name} is promoted to {rank}"
    record = roster.recorder.note(events.Promoted, text, councillor.id, caused_by=causes)
    feel(roster, councillor, HappinessEvent.PROMOTION, f"Promoted to {rank}", record)


def graduate(roster: Roster, councillor: Councillor) -> None:
    """End a probation that was passed."""
    rules = roster.settings.council.probation.graduation.success
    councillor.probation_days = None
    councillor.light_vote = not rules.full_vote_weight
    text = f"{councillor.name} passes probation at {councillor.performance.overall:.0%}"
    record = roster.recorder.note(events.PassedProbation, text, councillor.id)
    shift(roster, councillor, rules.happiness_bonus, "graduation", "Passed probation", record)


def drift_aptitude(roster: Roster, councillor: Councillor) -> None:
    """Move their aptitude by a month's drift: a little towards the typical, and by chance."""
    rules = roster.settings.council.aptitude
    pull = rules.pull * (rules.typical - councillor.aptitude)
    change = pull + rules.drift * roster.rng.normalvariate(0, 1)
    councillor.aptitude = clamp(councillor.aptitude + change, rules.lowest, rules.highest)


def _reward(roster: Roster, councillor: Councillor) -> None:
    day, last = roster.state.day, councillor.last_bonus_day
    if councillor.subject_to("bonus_eligible") and (last is None or day - last >= MONTH_DAYS):
        councillor.last_bonus_day = day
        feel(roster, councillor, HappinessEvent.BONUS_RECEIVED, "Excellent performance")
    if councillor.subject_to("promotion_eligible") and not (
        councillor.senior or councillor.on_probation
    ):
        promote(roster, councillor)


def _learn_from_mentor(roster: Roster, councillor: Councillor) -> None:
    mentor = roster.by_id(councillor.mentor)
    if mentor is None or councillor.band in ("good", "excellent"):
        councillor.mentor = None
    else:
        councillor.aptitude += MENTORING_RATE * max(0.0, mentor.aptitude - councillor.aptitude)
