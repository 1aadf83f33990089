"""Quarantine: a lockdown of one work type. Its crews eat and sleep, but do not work or report."""

from collections.abc import Mapping

from sim.colony.work_types import WorkType
from sim.events import QuarantineEnforced, QuarantineEngaged, QuarantineLifted
from sim.governance.office import Office


def set_quarantine(office: Office, work: WorkType, on: bool, reason: str) -> None:
    office.colony.departments[work].quarantined = on
    since = office.state.oversight.quarantined_since
    if on:
        since[work] = office.recorder.tick
    else:
        del since[work]
    for task in office.state.tasks.values():
        task.disturbed |= task.work_type is work
    text = f"{work.label} is in quarantine" if on else f"The quarantine of {work.label} is lifted"
    office.supervision.log_supervision_event(
        {
            "event_type": (QuarantineEngaged if on else QuarantineLifted).event_type,
            "work_type": work.value,
            "risk_level": "critical" if on else "medium",
            "reason": f"{text}: {reason}" if reason else text,
        }
    )


def refuse(office: Office, who: Mapping[str, str]) -> None:
    """Log that something was kept from going into a quarantine, or out of one."""
    office.supervision.log_supervision_event(
        {
            "event_type": QuarantineEnforced.event_type,
            **who,
            "risk_level": "high",
            "reason": "Its work type is in quarantine",
        }
    )
