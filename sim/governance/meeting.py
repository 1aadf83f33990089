"""The daily meeting: the council's own affairs, and then staffing, by whoever governs."""

from sim.colony.work_types import WorkType
from sim.core.clock import day_of
from sim.governance import baselines, evidence, motions
from sim.governance.condition_names import READINGS
from sim.governance.judgement import steps
from sim.governance.model1 import arena, inspections, ratification
from sim.governance.office import Office
from sim.governance.oversight import suspicion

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
    known = evidence.gather(office)
    if settings.policy == "rulebook":
        baselines.follow_rulebook(office, known)
    elif settings.model == 1:
        _ratify_rulebook(office, known)
    else:
        steps.open_meeting(office, known)

    if settings.model == 1:
        inspections.issue_inspections(office, known)
    elif settings.audits.enabled and settings.staffing.use_reports:
        suspicion.audit_conflicts(office)


def _ratify_rulebook(office: Office, known: dict[WorkType, evidence.Evidence]) -> None:
    agenda = motions.draft_motions(office, known)
    if office.council.competitive:
        arena.hold_round(office, known, agenda)
    else:
        for motion in agenda:
            ratification.ratify(office, motion)
