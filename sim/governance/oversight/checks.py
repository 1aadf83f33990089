"""The day's allowance of checks, on which audits draw; and the other check, an inspection."""

from sim import events
from sim.colony.people import Crew, crew_label, work_of
from sim.colony.unmet import UnmetCause
from sim.core.clock import TICKS_PER_HOUR, day_of, ticks
from sim.core.errors import InputError
from sim.core.records import Link
from sim.core.text import plural
from sim.governance.office import Office
from sim.governance.oversight import instructions
from sim.governance.oversight.state import CrewInspection

FINDINGS_KEPT_DAYS = 4


def spent_today(office: Office) -> int:
    state = office.state.oversight
    return state.checks_spent if state.checks_day == day_of(office.recorder.tick) else 0


def left_today(office: Office) -> int:
    """0 in a model that has no allowance, and no inspections."""
    allowance = office.settings.audits.checks_per_day if office.procedure.rations_checks else 0
    return max(0, allowance - spent_today(office))


def spend(office: Office, crew: Crew) -> None:
    """Take one check from the allowance, and the crew's time for it, or raise `InputError`."""
    state, rules = office.state.oversight, office.settings.audits
    if office.procedure.rations_checks:
        if not left_today(office):
            allowance = plural(rules.checks_per_day, "check")
            raise InputError(f"Today's allowance of {allowance} is spent. It renews at midnight.")
        state.checks_spent = spent_today(office) + 1
        state.checks_day = day_of(office.recorder.tick)
    lost = len(crew.members) * rules.crew_hours / 24
    office.colony.add_backlog(crew.department.work_type, lost, UnmetCause.CHECKS)


def inspect(office: Office, crew: Crew, cause: Link) -> None:
    """Begin to look at the crew's present work, or raise `InputError`."""
    state, rules, now = office.state.oversight, office.settings.inspections, office.recorder.tick
    if any(each.crew_id == crew.id and not each.done for each in state.inspections):
        raise InputError(f"{crew.label} is being inspected already. Wait for the finding.")
    spend(office, crew)
    record = office.recorder.note(
        events.CrewInspectionBegan,
        f"{crew.label} is being inspected, which takes {plural(rules.hours, 'hour')}",
        crew.department.work_type.value,
        caused_by=(cause,),
        crew_id=crew.id,
    )
    odds = rules.finds if instructions.spoilage_of(office, crew) else rules.accuses
    spoilt = office.streams.chance("inspection", crew.id, now // TICKS_PER_HOUR) < odds
    due = now + rules.hours * TICKS_PER_HOUR
    habits = [each.number for each in state.instructions if crew.id in each.habits]
    state.inspections.append(CrewInspection(record, crew.id, due, spoilt, habits))
    state.inspections_made += 1


def conclude_inspections(office: Office) -> None:
    """Findings come on the hour, in a stop too."""
    state, now = office.state.oversight, office.recorder.tick
    if not state.inspections:
        return
    for inspection in state.inspections:
        if not inspection.done and inspection.due <= now:
            _conclude(office, inspection)
    oldest = now - ticks(FINDINGS_KEPT_DAYS)
    state.inspections = [each for each in state.inspections if each.due > oldest]


def _conclude(office: Office, inspection: CrewInspection) -> None:
    crew_id, spoilt = inspection.crew_id, inspection.spoilt
    inspection.done = True
    inspection.record = office.recorder.note(
        events.CrewInspected,
        f"The inspection of {crew_label(crew_id)} finds its work {'spoilt' if spoilt else 'sound'}",
        work_of(crew_id).value,
        risk="high" if spoilt else "medium",
        caused_by=(inspection.record,),
        crew_id=crew_id,
        spoilt=spoilt,
    )
    for instruction in office.state.oversight.instructions:
        if instruction.number in inspection.instructions:
            instruction.link(inspection.record)
