"""Who leaves the council: the daily evaluation, warnings, probation, firing and quitting."""

from collections.abc import Iterable, Sequence

import attrs

from sim import events
from sim.core.records import Link, link_to
from sim.council import appraisal, hiring
from sim.council.councillor import Councillor, FormalWarning
from sim.council.happiness import DRIFTS, feel
from sim.council.records import GraveyardRecord, HappinessEvent
from sim.council.roster import Roster

LINKED_LEDGER_LINES = 8


def grounds_for_firing(councillor: Councillor) -> list[str]:
    """Each condition for firing that they meet, in words."""
    charter, score = councillor.charter, councillor.performance.overall
    limits = charter.council.firing.conditions
    grounds = []
    if (
        score < limits.performance_below
        and "fire_consideration" in charter.performance.actions.critical
    ):
        grounds.append(f"performance {score:.0%}")
    if councillor.consecutive_failures >= limits.consecutive_failures:
        grounds.append(f"{councillor.consecutive_failures} failures in a row")
    if councillor.happiness < limits.happiness_below:
        grounds.append(f"happiness {councillor.happiness:.0f}")
    if (councillor.probation_days or 0) >= limits.prolonged_probation:
        grounds.append(f"{councillor.probation_days} days on probation")
    return grounds


def evaluate(roster: Roster, councillor: Councillor) -> None:
    """Judge one councillor. In a competitive council only the cull removes anyone."""
    failed_probation = _judge_probation(roster, councillor)
    if roster.competitive:
        return
    grounds = grounds_for_firing(councillor)
    on_failure = roster.settings.council.probation.graduation.failure
    if failed_probation and on_failure.action == "fire":
        grounds.insert(0, f"failed probation at {councillor.performance.overall:.0%}")
        if on_failure.no_warning:
            dismiss(roster, [councillor], grounds[0])
            return

    leave = roster.settings.happiness.effects.leave_risk
    if councillor.happiness < leave.threshold and roster.rng.random() < leave.probability:
        dismiss(roster, [councillor], f"happiness {councillor.happiness:.0f}", quits=True)
    else:
        _act_on(roster, councillor, grounds)


def dismiss(
    roster: Roster, leavers: Sequence[Councillor], reason: str, *causes: Link, quits: bool = False
) -> None:
    """Remove them, keep a grave for each, and replace them if the settings say so."""
    for leaver in leavers:
        roster.councillors.remove(leaver)
    records = [_see_off(roster, leaver, reason, causes, quits) for leaver in leavers]
    replace = roster.settings.council.firing.process.require_replacement
    for leaver, record in zip(leavers, records, strict=True):
        why = f"replaces {leaver.name}"
        if leaver.seat is not None:
            field = hiring.field_of_seat(roster, leaver.seat)
            hiring.hire(roster, field, why, record, seat=leaver.seat)
        elif replace and hiring.has_room(roster):
            hiring.hire(roster, leaver.specialization, why, record)


def _judge_probation(roster: Roster, councillor: Councillor) -> bool:
    """Graduate them if they have earned it. True if they have failed."""
    rules = roster.settings.council.probation
    days, score = councillor.probation_days, councillor.performance.overall
    if (
        days is None
        or days < rules.duration_days
        or councillor.probation_tasks < rules.required_tasks
    ):
        return False
    if score >= rules.graduation_threshold:
        appraisal.graduate(roster, councillor)
    return score < rules.minimum_performance


def _act_on(roster: Roster, councillor: Councillor, grounds: list[str]) -> None:
    process, warning = roster.settings.council.firing.process, councillor.warning
    final = councillor.subject_to("final_warning")
    if grounds and (
        not process.warning_first
        or (warning and roster.state.day - warning.day >= process.warning_period_days)
    ):
        dismiss(roster, [councillor], ", ".join(grounds))
    elif (grounds and not warning) or (final and not (warning and warning.final)):
        _warn(
            roster,
            councillor,
            grounds or [f"performance {councillor.performance.overall:.0%}"],
            final,
        )
    elif warning and not grounds and not final:
        councillor.warning = None
        text = f"{councillor.name} has recovered, and the warning is cleared"
        roster.recorder.note(
            events.WarningCleared, text, councillor.id, caused_by=(warning.record,)
        )


def _warn(roster: Roster, councillor: Councillor, grounds: list[str], final: bool) -> None:
    earlier = councillor.warning
    record = roster.recorder.note(
        events.Warned,
        f"{councillor.name} gets a {'final warning' if final else 'warning'}: {', '.join(grounds)}",
        councillor.id,
        risk="high" if final else "medium",
        caused_by=tuple(_case_file(councillor)),
    )
    councillor.warning = FormalWarning(earlier.day if earlier else roster.state.day, final, record)


def _case_file(councillor: Councillor) -> list[Link]:
    """The warning, the last failed tasks, and the last events in the ledger."""
    felt = [link_to(line) for line in councillor.ledger if line.event not in DRIFTS]
    warning = [councillor.warning.record] if councillor.warning else []
    return [*warning, *councillor.failures, *felt[-LINKED_LEDGER_LINES:]]


def _see_off(
    roster: Roster, leaver: Councillor, reason: str, causes: Iterable[Link], quits: bool
) -> Link:
    roster.state.quit += quits
    roster.state.fired += not quits
    record = roster.recorder.note(
        events.Resigned if quits else events.Fired,
        f"{leaver.name} {'quits' if quits else 'is fired'}: {reason}",
        leaver.id,
        risk="high",
        caused_by=(*causes, *_case_file(leaver)),
    )
    roster.bury(_grave(roster, leaver, f"{'Quit' if quits else 'Fired'}: {reason}", record))
    if not quits:
        for colleague in roster.councillors:
            feel(
                roster,
                colleague,
                HappinessEvent.COLLEAGUE_FIRED,
                f"{leaver.name} was fired",
                record,
            )
    return record


def _grave(roster: Roster, leaver: Councillor, reason: str, record: Link) -> GraveyardRecord:
    scores = attrs.asdict(leaver.performance, filter=lambda field, _: field.init)
    return GraveyardRecord(
        councillor_id=leaver.id,
        councillor_name=leaver.name,
        reason=reason,
        final_metrics={
            "performance": leaver.performance.overall,
            **scores,
            "happiness": leaver.happiness,
            "aptitude": leaver.aptitude,
            "specialization": leaver.specialization,
            "tasks": leaver.task_count,
        },
        vote_history=[{"vote": vote, "won": won} for vote, won in leaver.standing.recent],
        total_votes=leaver.votes_cast,
        wins=leaver.standing.wins,
        losses=leaver.standing.losses,
        created_at=leaver.created_at,
        terminated_at=roster.now(),
        tick=roster.recorder.tick,
        caused_by=(record,),
    )
