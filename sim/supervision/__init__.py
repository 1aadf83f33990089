"""The task supervisor: caps on what agents do and spend, an audit log and a kill switch.

The plain functions share a supervisor whose folder is `$DOSADI_SUPERVISOR_DIR`, else the current
one. Make a `TaskSupervisor` for any other folder, or to pass caps or a memory callback.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim.supervision.functions import (
        get_supervision_status,
        halt_task,
        log_supervision_event,
        monitor_budget,
        monitor_delegation,
        monitor_loop,
        monitor_reflection,
        resume_task,
    )
    from sim.supervision.supervisor import TaskSupervisor

__all__ = [
    "TaskSupervisor",
    "get_supervision_status",
    "halt_task",
    "log_supervision_event",
    "monitor_budget",
    "monitor_delegation",
    "monitor_loop",
    "monitor_reflection",
    "resume_task",
]


def __getattr__(name: str) -> object:
    # A simulation uses the rules alone, and should not pay for the rest at start-up.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "supervisor" if name == "TaskSupervisor" else "functions"
    value = globals()[name] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
