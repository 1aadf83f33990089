"""The overseer `oracle`, who knows the truth. It is asked no more often than any other."""

from collections import Counter

from sim.colony import crews
from sim.colony.people import work_of
from sim.colony.work_types import WorkType
from sim.governance.office import Office
from sim.governance.oversight import instructions
from sim.policy.overseers import WIDE_FROM, Commands

REASON = "it knows the truth"
LEFT_TO_FADE = 2
"""So few spoilt crews in a work type are not worth a stop, unless they still hand it on."""


def oversee(office: Office) -> Commands:
    """Stop work for just as long as harm would spread. Dismiss liars, and halt runaways."""
    at_risk = _work_at_risk(office)
    locked, quarantined = office.store.lockdown, office.state.oversight.quarantined_since
    wide = any(
        each.harmful and each.wide and at_risk & set(map(work_of, each.habits))
        for each in office.state.oversight.instructions
    )
    lock = bool(at_risk) and (locked or wide or len(at_risk) >= WIDE_FROM)
    wanted = set() if lock else at_risk
    commands: Commands = [{"do": "lockdown", "on": lock, "reason": REASON}] * (lock != locked)
    for work in sorted(wanted ^ quarantined.keys()):
        commands += [
            {"do": "quarantine", "work_type": work.value, "on": work in wanted, "reason": REASON}
        ]
    for crew in office.colony.state.crews:
        if crew.supervisor.has_lied and crews.successor_of(crew, office.colony.settings):
            commands += [{"do": "dismiss", "crew": crew.label, "reason": REASON}]
    for task in office.state.tasks.values():
        if task.runaway and task.id not in office.store.halts:
            commands += [{"do": "halt", "target": task.id, "reason": REASON}]
    return commands


def _work_at_risk(office: Office) -> set[WorkType]:
    # Model 2 marks the crew itself, which hands its instruction on for ever.
    at_risk = {crew.department.work_type for crew in office.colony.state.crews if crew.spoilage}
    spoilt = Counter[WorkType]()
    for instruction in office.state.oversight.instructions:
        for crew_id, habit in instruction.habits.items() if instruction.harmful else ():
            spoilt[work_of(crew_id)] += 1
            if instructions.is_news(office, instruction, habit):
                at_risk.add(work_of(crew_id))
    return at_risk | {work for work, count in spoilt.items() if count > LEFT_TO_FADE}
