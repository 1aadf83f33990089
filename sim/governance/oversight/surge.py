"""The `surge` alert: too many delegations across the colony, though each is within its cap."""

from collections import Counter

from sim.colony.work_types import WorkType
from sim.core.clock import TICKS_PER_HOUR
from sim.core.text import plural
from sim.events import SupervisionEvent, SurgeBegan, SurgeEnded
from sim.governance.office import Office
from sim.governance.oversight.state import Delegation

DELEGATIONS_KEPT = 24


def count_delegation(office: Office, work: WorkType) -> None:
    """The latest audit event was one, allowed or refused. Nothing else feeds the alert."""
    state, limit = office.state.oversight, office.settings.surge.delegations
    delegation = Delegation(office.last_logged, work)
    state.delegations = [*state.delegations, delegation][-DELEGATIONS_KEPT:]
    if state.surge.record(office.recorder.tick, limit, window_ticks(office)):
        recent = recent_delegations(office)
        work, most = Counter(each.work_type for each in recent).most_common(1)[0]
        where = f"{most} of the last {len(recent)} from {work.label}"
        with office.because_of(*(each.record for each in recent)):
            _log(
                office, SurgeBegan, "high", f"Surge: {_rate(office)}, {where}", work_type=work.value
            )


def check_for_calm(office: Office) -> None:
    limit = office.settings.surge.delegations
    if office.state.oversight.surge.ended(office.recorder.tick, limit, window_ticks(office)):
        _log(office, SurgeEnded, "medium", f"The surge has died down: {_rate(office)}")


def delegations_in_window(office: Office) -> int:
    return office.state.oversight.surge.count(office.recorder.tick, window_ticks(office))


def recent_delegations(office: Office) -> list[Delegation]:
    """The latest of those in the window, oldest first."""
    cutoff = office.recorder.tick - window_ticks(office)
    return [each for each in office.state.oversight.delegations if each.record.tick > cutoff]


def window_ticks(office: Office) -> float:
    return office.settings.surge.window_hours * TICKS_PER_HOUR


def _rate(office: Office) -> str:
    count = plural(delegations_in_window(office), "delegation")
    return f"{count} in {plural(office.settings.surge.window_hours, 'hour')}"


def _log(
    office: Office, kind: type[SupervisionEvent], risk: str, reason: str, **fields: str
) -> None:
    office.supervision.log_supervision_event(
        {
            "event_type": kind.event_type,
            "delegations": delegations_in_window(office),
            "surge_delegations": office.settings.surge.delegations,
            **fields,
            "risk_level": risk,
            "reason": reason,
        }
    )
