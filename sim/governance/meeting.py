"""The daily meeting: the council's own affairs, and then staffing, by whoever governs."""

from sim.core.clock import day_of
from sim.governance import baselines, evidence
from sim.governance.condition_names import READINGS
from sim.governance.office import Office

MEETING_HOUR = 6


def meet(office: Office) -> None:
    council, settings = office.council, office.settings
    if not settings.council.enabled:
        return
    if office.store.lockdown:
        if not office.state.meeting_held_up:
            office.state.meeting_held_up = True
            office.supervision.monitor_loop(f"meeting:{day_of(office.recorder.tick)}", 0)
        return

    council.end_day(lambda name: READINGS[name](office))
    evidence.read_gauges(office)
    if settings.policy in ("none", "oracle"):
        return
    if settings.policy == "rulebook":
        baselines.follow_rulebook(office)
    else:
        office.procedure.decide_staffing(office)
    office.procedure.after_meeting(office)
