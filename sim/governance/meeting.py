"""The council's daily meeting."""

from sim.core.clock import day_of
from sim.governance import arena, deliberation, evidence, motions, orders
from sim.governance.condition_names import READINGS
from sim.governance.office import Office

MEETING_HOUR = 6


def meet(office: Office) -> None:
    council = office.council
    if not council.settings.council.enabled:
        return
    if office.store.lockdown:
        if not office.state.meeting_held_up:
            office.state.meeting_held_up = True
            office.supervision.monitor_loop(f"meeting:{day_of(office.recorder.tick)}", 0)
        return

    council.end_day(lambda name: READINGS[name](office))
    evidence.read_gauges(office)
    known = evidence.gather(office)
    agenda = motions.draft_motions(office, known)
    if council.competitive:
        arena.hold_round(office, known, agenda)
    else:
        for motion in agenda:
            deliberation.deliberate(office, motion)
    orders.issue_inspections(office, known)
