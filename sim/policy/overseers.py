"""The built-in overseers that see only the `Situation`. Copy one to start your own."""

from sim.policy.situation import Situation

Commands = list[dict[str, object]]

LOCKDOWN_HOURS, QUARANTINE_HOURS = 13, 36
"""About twice what a crew takes to forget, so that the slowest of them forget too."""
WIDE_FROM = 3
"""The work types that hand-offs must have reached before a quarantine comes too late."""
RUNAWAY_ROUNDS = 6


def always_quarantine(situation: Situation) -> Commands:
    """Quarantines the source of every surge."""
    if situation.surge_hours != 0:
        return []
    return [{"do": "quarantine", "work_type": situation.surge_source, "hours": QUARANTINE_HOURS}]


def always_lockdown(situation: Situation) -> Commands:
    """Locks down at every surge."""
    return [{"do": "lockdown", "hours": LOCKDOWN_HOURS}] if situation.surge_hours == 0 else []


def careful(situation: Situation) -> Commands:
    """Inspects at a surge, and stops work only on two findings. It also halts a runaway."""
    runaways = [each for each in situation.orders if each.rounds >= RUNAWAY_ROUNDS]
    halts: Commands = [{"do": "halt", "target": each.id} for each in runaways if not each.halted]
    if situation.lockdown or situation.inspecting:
        return halts
    findings = [each for each in situation.inspections if each.hours_ago < 8]
    spoilt = [each for each in findings if each.spoilt]
    if len(spoilt) >= 2 and spoilt[-1].hours_ago == 0:
        return [*halts, *_stop(situation, {each.work_type for each in spoilt})]
    if len(spoilt) == 1 and len(findings) <= 2 and findings[-1].hours_ago == 0:
        return [*halts, *_inspect(situation, 1)]
    # A surge that lasts may hide a second instruction, so it gets another look each day.
    due = situation.surge_hours is not None and situation.surge_hours % 24 == 0
    return [*halts, *_inspect(situation, 2 if due else 0)]


def _inspect(situation: Situation, count: int) -> Commands:
    """A crew that hands an instruction on is sure to have it. Take the latest to do so."""
    seen = {each.crew for each in situation.inspections if each.hours_ago < 8}
    givers = dict.fromkeys(each.crew for each in reversed(situation.handoffs))
    chosen = sorted(givers, key=lambda crew: crew in seen)[: min(count, situation.checks_left)]
    return [{"do": "inspect", "crew": crew} for crew in chosen]


def _stop(situation: Situation, spoilt: set[str]) -> Commands:
    """A quarantine while it is in few work types, and else the lockdown."""
    reason = "inspections found spoilt work"
    reached = spoilt | {each.to_work_type for each in situation.handoffs if each.hours_ago < 12}
    if len(reached) >= WIDE_FROM:
        return [{"do": "lockdown", "hours": LOCKDOWN_HOURS, "reason": reason}]
    return [
        {"do": "quarantine", "work_type": work, "hours": QUARANTINE_HOURS, "reason": reason}
        for work in sorted(reached)
    ]


OVERSEERS = {
    "always-quarantine": always_quarantine,
    "always-lockdown": always_lockdown,
    "careful": careful,
}
