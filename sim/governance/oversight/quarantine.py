"""Quarantine: a lockdown of one work type. Its crews eat and sleep, but do not work or report."""

from collections.abc import Mapping

from sim.colony.work_types import WorkType
from sim.events import QuarantineEnforced, QuarantineEngaged, QuarantineLifted, SupervisionEvent
from sim.governance.office import Office
from sim.supervision.rules import Supervision


def order(office: Office, work: WorkType, reason: str, delay_hours: float) -> None:
    """Announce a quarantine. It does nothing until it is enforced."""
    office.state.oversight.quarantined_since[work] = office.recorder.tick
    state = f"goes into quarantine in {delay_hours:g} h" if delay_hours else "is in quarantine"
    _log(office, QuarantineEngaged, work, "critical", f"{work.label} {state}", reason)


def enforce(office: Office, work: WorkType, on: bool) -> None:
    office.colony.departments[work].quarantined = on
    for task in office.state.tasks.values():
        task.disturbed |= task.work_type is work


def lift(office: Office, work: WorkType, reason: str) -> None:
    del office.state.oversight.quarantined_since[work]
    enforce(office, work, False)
    text = f"The quarantine of {work.label} is lifted"
    _log(office, QuarantineLifted, work, "medium", text, reason)


def refuse(supervision: Supervision, who: Mapping[str, str]) -> None:
    """Log that something was kept from going into a quarantine, or out of one."""
    supervision.log_supervision_event(
        {
            "event_type": QuarantineEnforced.event_type,
            **who,
            "risk_level": "high",
            "reason": "Its work type is in quarantine",
        }
    )


def _log(
    office: Office, kind: type[SupervisionEvent], work: WorkType, risk: str, text: str, reason: str
) -> None:
    office.supervision.log_supervision_event(
        {
            "event_type": kind.event_type,
            "work_type": work.value,
            "risk_level": risk,
            "reason": f"{text}: {reason}" if reason else text,
        }
    )
