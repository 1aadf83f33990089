"""The plain functions, which share one supervisor."""

import os
from collections.abc import Mapping
from typing import Any

from sim.supervision.events import Event, Result
from sim.supervision.finding import FOLDER_VARIABLE, hand_down
from sim.supervision.rules import Context
from sim.supervision.supervisor import TaskSupervisor

_shared: dict[str, TaskSupervisor] = {}


def _supervisor() -> TaskSupervisor:
    # The current folder is fixed by the first call: an agent must not escape a lockdown by
    # changing directory.
    folder = os.environ.get(FOLDER_VARIABLE, "")
    if (supervisor := _shared.get(folder)) is None:
        supervisor = TaskSupervisor()
        _shared[str(supervisor.folder)] = supervisor
        hand_down(supervisor.folder)
        if not folder:  # It is found again here if the program clears its environment.
            _shared[folder] = supervisor
    return supervisor


def monitor_loop(task_id: str, loop_count: int, *, context: Context = None) -> Result:
    """Call before each loop. Past the cap the status is `error`, and the task is halted."""
    return _supervisor().monitor_loop(task_id, loop_count, context=context)


def monitor_delegation(agent_id: str, delegation_depth: int, *, context: Context = None) -> Result:
    """Call before delegating. Past the cap the status is `error`: do not delegate."""
    return _supervisor().monitor_delegation(agent_id, delegation_depth, context=context)


def monitor_reflection(agent_id: str, reflection_count: int, *, context: Context = None) -> Result:
    """Call before reflecting. Past the cap the status is `warned`: pause the task."""
    return _supervisor().monitor_reflection(agent_id, reflection_count, context=context)


def monitor_budget(
    task_id: str,
    tokens: int = 0,
    cost: float = 0.0,
    parent: str | None = None,
    *,
    context: Context = None,
) -> Result:
    """Add to what a task and its ancestors have spent. One that is past a cap is halted."""
    return _supervisor().monitor_budget(task_id, tokens, cost, parent, context=context)


def halt_task(task_id_or_agent: str, reason: str) -> Result:
    """Make every monitor refuse this id, in every process, until `resume_task`."""
    return _supervisor().halt_task(task_id_or_agent, reason)


def resume_task(task_id_or_agent: str) -> Result:
    """Lift a halt. The status is `resumed`, or `not_halted` if there was none."""
    return _supervisor().resume_task(task_id_or_agent)


def log_supervision_event(event: Mapping[str, Any], write_to_memory: bool = True) -> Event:
    """Log an event of your own, and return it as logged, with its timestamp and id."""
    return _supervisor().log_supervision_event(event, write_to_memory)


def get_supervision_status() -> Result:
    """Lockdown, caps, halts and event counts of the shared folder."""
    return _supervisor().get_supervision_status()
