"""One guarded command from start to end."""

import asyncio
import os
import signal
from collections.abc import Sequence
from pathlib import Path

import attrs

from dosadi_tui.guard.checkpoint import Checkpoint, GuardSettings
from dosadi_tui.guard.process import run_command
from dosadi_tui.guard.proxy import Proxy
from dosadi_tui.guard.upstreams import find_upstreams, guarded_variables
from sim.core.errors import InputError, StorageError, quote
from sim.core.files import reason
from sim.core.text import printable
from sim.supervision import finding
from sim.supervision.approvals import held_calls
from sim.supervision.events import BUDGETS
from sim.supervision.outlets import logger
from sim.supervision.supervisor import TaskSupervisor

_NOT_FOUND, _NOT_RUNNABLE = 127, 126
"""As a shell exits."""


def guard_command(
    command: Sequence[str], supervisor: TaskSupervisor, settings: GuardSettings
) -> int:
    """Run `command` behind the proxy, and return its exit status, or minus its fatal signal."""
    upstreams = find_upstreams(os.environ)
    outer = next(filter(None, (each.guard_task for each in upstreams.values())), None)
    outer_folder = Path(os.environ.get(finding.FOLDER_VARIABLE, supervisor.folder))
    shares_folder = outer_folder.resolve() == supervisor.folder.resolve()
    if outer == settings.task and shares_folder:
        raise InputError(f"--task {quote(outer)} is the outer guard's, so calls would count twice.")
    checkpoint = Checkpoint(supervisor, attrs.evolve(settings, outer_task=outer))
    proxy = Proxy(checkpoint, upstreams, names_itself=not shares_folder)

    def finish(status: int) -> None:
        held_calls(supervisor.folder)  # It removes those that no guard holds any more.
        how = f"signal {-status}" if status < 0 else f"status {status}"
        checkpoint.log(checkpoint.own, "task_finished", "low", f"Ended with {how}", status=status)

    async def run() -> int:
        async with proxy.listening():
            variables = guarded_variables(os.environ, proxy.port, proxy.secret, settings.task)
            try:
                status = await run_command(
                    command, {**os.environ, **variables}, lambda: finish(-signal.SIGKILL)
                )
            except OSError as error:
                logger.error("Cannot run %s: %s.", printable(command[0]), reason(error))
                return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_RUNNABLE
        if not proxy.requests:
            logger.warning(
                "The command made no call through the guard. If it did call a model, its client "
                "ignores OPENAI_BASE_URL and ANTHROPIC_BASE_URL, and nothing was held or counted."
            )
        return status

    held_calls(supervisor.folder)
    caps = zip(BUDGETS, supervisor.caps.budget, strict=True)
    limits = {budget.cap_key: cap for budget, cap in caps if cap is not None}
    if not supervisor.rules.store.accounts.is_open(settings.task):
        limits |= {budget.spent_key: 0 for budget in BUDGETS}
    program = printable(Path(command[0]).name, 200)  # Its arguments may hold a key or a prompt.
    checkpoint.log(checkpoint.own, "task_started", "low", f"Guarding {program}", **limits)
    if supervisor.rules.store.log.failure:
        raise StorageError("The command was not started, as its calls could not be logged.")
    finding.hand_down(supervisor.folder)
    finish(status := asyncio.run(run()))
    return status
