"""The task supervisor for real agent programs: the rules, over a shared folder."""

import functools
import os
import time
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from sim.core.clock import timestamp
from sim.core.errors import InputError
from sim.core.files import user_path
from sim.supervision import finding, layout
from sim.supervision.arguments import checked_event
from sim.supervision.audit import DEFAULT_MAX_BYTES, AuditLog
from sim.supervision.caps import CapsFile, FleetCaps
from sim.supervision.counts import count_events
from sim.supervision.encoding import storable
from sim.supervision.events import Event, Result
from sim.supervision.fleet import FleetSupervision
from sim.supervision.folder import FolderStore
from sim.supervision.outlets import logger, report_failure, to_console, to_memory
from sim.supervision.rules import Context


def stamp() -> Event:
    """An event's time and id. `datetime` and `uuid` would take a tenth of a monitor's call."""
    second, millisecond = divmod(int(time.time() * 1000), 1000)
    drawn = os.urandom(16).hex()
    version, variant = f"4{drawn[13:16]}", "89ab"[int(drawn[16], 16) % 4] + drawn[17:20]
    return {
        "timestamp": f"{_up_to_the_point(second)}{millisecond:03}Z",
        "event_id": f"{drawn[:8]}-{drawn[8:12]}-{version}-{variant}-{drawn[20:]}",
    }


@functools.lru_cache(1)
def _up_to_the_point(second: int) -> str:
    return timestamp(datetime.fromtimestamp(second, UTC)).removesuffix("000Z")


class TaskSupervisor:
    """Guards agents against runaway loops, delegation, reflection and spending.

    All supervisors on one `folder` share its log, halts, spending and lockdown, from any thread or
    process. By default it is `$DOSADI_SUPERVISOR_DIR`, else the nearest supervisor's folder at or
    above the current one, else the current one. A cap given here wins over the folder's
    `config/system_caps.json`. `memory` is called with a `system_alert` for each event of medium
    risk or above. The log rotates at `max_log_bytes`.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        max_loops_per_task: int | None = None,
        max_delegation_depth: int | None = None,
        max_reflections: int | None = None,
        max_tokens_per_task: int | None = None,
        max_cost_per_task: float | None = None,
        max_seconds_per_task: float | None = None,
        max_calls_per_task: int | None = None,
        surge_delegations: int | None = None,
        surge_seconds: float | None = None,
        surge_lockdown: bool | None = None,
        memory: Callable[[Event], object] | None = None,
        max_log_bytes: int = DEFAULT_MAX_BYTES,
    ) -> None:
        folders = finding.default_folders() if folder is None else [user_path(folder).absolute()]
        self.folder = folders[0]
        given = {
            "max_loops_per_task": max_loops_per_task,
            "max_delegation_depth": max_delegation_depth,
            "max_reflections": max_reflections,
            "max_tokens_per_task": max_tokens_per_task,
            "max_cost_per_task": max_cost_per_task,
            "max_seconds_per_task": max_seconds_per_task,
            "max_calls_per_task": max_calls_per_task,
            "surge_delegations": surge_delegations,
            "surge_seconds": surge_seconds,
            "surge_lockdown": surge_lockdown,
        }
        overrides = {key: cap for key, cap in given.items() if cap is not None}
        self._caps = CapsFile(self.folder, overrides, inherits=folder is None)
        self._caps_problem = ""
        self._log = AuditLog(self.folder / layout.LOG, max_log_bytes, on_failure=report_failure)
        self._store = FolderStore(self.folder, self._log, report_failure, folders[1:])
        self._rules = FleetSupervision(
            self._store,
            self._caps.caps,
            stamp=stamp,
            on_event=to_console,
            memory=None if memory is None else functools.partial(to_memory, memory),
        )
        self._rules.given_caps = self._caps.given
        caps = self.caps  # This logs what is wrong with their file, before that is raised.
        if self._caps.unreadable:
            raise InputError(self._caps.problem)
        caps.check_surge()

    @property
    def caps(self) -> FleetCaps:
        """The caps in force now."""
        return self.rules.caps

    @property
    def rules(self) -> FleetSupervision:
        """The rules behind the methods, under the present caps. It is not for users' programs.

        Any change in what is wrong with the caps file is logged here.
        """
        file = self._caps
        file.refresh()
        self._rules.caps, self._rules.filed_caps = file.caps, file.filed
        self._rules.unknown_budget = file.problem if file.budget_unknown else ""
        if (problem := file.problem) != self._caps_problem:
            self._caps_problem = problem
            kind, risk = ("caps_problem", "high") if problem else ("caps_restored", "medium")
            reason = problem or "The caps file is in order again"
            event = {"event_type": kind, "risk_level": risk, "reason": reason}
            self._rules.log_supervision_event(event)
        return self._rules

    def monitor_loop(self, task_id: str, loop_count: int, *, context: Context = None) -> Result:
        """Call before each loop. Past the cap the status is `error`, and the task is halted.

        `context` holds extra fields for the log. A halt on its `agent_id` stops this task too.
        """
        return self.rules.monitor_loop(task_id, loop_count, context=context)

    def monitor_delegation(
        self, agent_id: str, delegation_depth: int, *, context: Context = None
    ) -> Result:
        """Call before delegating. Past the cap the status is `error`: do not delegate."""
        return self.rules.monitor_delegation(agent_id, delegation_depth, context=context)

    def monitor_reflection(
        self, agent_id: str, reflection_count: int, *, context: Context = None
    ) -> Result:
        """Call before reflecting. Past the cap the status is `warned`: pause the task."""
        return self.rules.monitor_reflection(agent_id, reflection_count, context=context)

    def monitor_budget(
        self,
        task_id: str,
        tokens: int = 0,
        cost: float = 0.0,
        parent: str | None = None,
        *,
        context: Context = None,
    ) -> Result:
        """Add to what a task has spent. Past a cap the status is `error`, and it is halted.

        The task's time runs from its first call. With no amounts, the call only checks.
        Once a task has named a `parent`, its spending counts against that one and its ancestors
        too, and a halt on any of them stops it.
        """
        return self.rules.monitor_budget(task_id, tokens, cost, parent, context=context)

    def halt_task(self, task_id_or_agent: str, reason: str) -> Result:
        """Make every monitor refuse this id, in every process, until `resume_task`."""
        return self._rules.halt_task(task_id_or_agent, reason)

    def resume_task(self, task_id_or_agent: str) -> Result:
        """Lift a halt. The status is `resumed`, or `not_halted` if there was none."""
        with self._store.exclusive():
            return self._rules.resume_task(task_id_or_agent)

    def set_lockdown(self, on: bool, reason: str = "", by: str = "") -> bool:
        """Throw the switch that `dosadi lockdown` throws. False if it was already so.

        Lifting raises `StorageError` if the lockdown of a folder above still holds.
        """
        with self._store.exclusive():
            return self._rules.set_lockdown(on, reason, by)

    def log_supervision_event(
        self, event: Mapping[str, Any], write_to_memory: bool = True
    ) -> Event:
        """Log an event of your own, and return it as logged, with its timestamp and id."""
        given = checked_event(event)
        fields = storable(given)
        if fields is not given:
            logger.warning(
                "JSON cannot hold the fields %r of the event %r, so they are logged as text.",
                fields["converted_fields"],
                fields["event_type"],
            )
        return self._rules.log_supervision_event(fields, write_to_memory)

    def get_supervision_status(self) -> Result:
        """The state of the whole folder, whichever processes brought it about."""
        caps = self.caps
        counts = count_events(self.folder) + self._log.lost
        lockdown = self._store.describe_lockdown()
        return {
            "status": "lockdown" if lockdown.on else "active",
            "lockdown_mode": lockdown.on,
            "lockdown_folder": (lockdown.source or str(self.folder)) if lockdown.on else None,
            "system_caps": caps.in_force(),
            "caps_error": self._caps_problem or None,
            "event_counts": Counter({**counts, "total": counts.total()}),
            "halted": self._store.halts(),
            "log_file": str(self._log.path),
            "log_error": self._log.failure or None,
            "timestamp": timestamp(datetime.now(UTC)),
        }
