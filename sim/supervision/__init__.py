"""The task supervisor: caps on what agents do and spend, an audit log and a kill switch.

The plain functions share a supervisor whose folder is `$DOSADI_SUPERVISOR_DIR`, else the nearest
supervisor's folder at or above the current one, else the current one. Make a `TaskSupervisor` for
any other folder, or to pass caps or a memory callback.
"""

from typing import TYPE_CHECKING

from sim.core.lazy import exports

if TYPE_CHECKING:
    from sim.supervision.functions import get_supervision_status as get_supervision_status
    from sim.supervision.functions import halt_task as halt_task
    from sim.supervision.functions import log_supervision_event as log_supervision_event
    from sim.supervision.functions import monitor_budget as monitor_budget
    from sim.supervision.functions import monitor_delegation as monitor_delegation
    from sim.supervision.functions import monitor_loop as monitor_loop
    from sim.supervision.functions import monitor_reflection as monitor_reflection
    from sim.supervision.functions import resume_task as resume_task
    from sim.supervision.supervisor import TaskSupervisor as TaskSupervisor

# A simulation uses the rules alone, and should not pay for the rest at start-up.
_HOMES = {
    "TaskSupervisor": "supervisor",
    "get_supervision_status": "functions",
    "halt_task": "functions",
    "log_supervision_event": "functions",
    "monitor_budget": "functions",
    "monitor_delegation": "functions",
    "monitor_loop": "functions",
    "monitor_reflection": "functions",
    "resume_task": "functions",
}
__all__ = list(_HOMES)
__getattr__ = exports(__name__, _HOMES)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
