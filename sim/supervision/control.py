"""An operator's hand on a folder, whether programs or a simulation run in it.

Unlike a supervisor inside an agent, which must carry on, these raise when a change does not hold.
"""

import getpass
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import attrs

from sim.core.errors import DosadiError, InputError, StorageError
from sim.supervision import layout, switchboard
from sim.supervision.audit import AuditLog
from sim.supervision.folder import FolderStore
from sim.supervision.rules import Supervision
from sim.supervision.settings import SystemCaps
from sim.supervision.state import Lockdown
from sim.supervision.supervisor import stamp
from sim.supervision.switchboard import Request


@attrs.frozen
class FolderState:
    lockdown: Lockdown = attrs.Factory(Lockdown)
    halts: dict[str, str] = attrs.Factory(dict)
    simulation: bool = False
    live: bool = False


def inspect(folder: Path, *, halts: bool = True) -> FolderState:
    """How `folder` stands. It writes nothing. Without `halts` the cost does not grow with them."""
    if switchboard.is_run(folder):
        lockdown, halted = switchboard.published(folder)
        return FolderState(lockdown, halted, simulation=True, live=switchboard.is_live(folder))
    store = _store(folder, _fail)
    return FolderState(store.describe_lockdown(), store.halts() if halts else {})


def carry_out(
    folder: Path,
    request: Request,
    warn: Callable[[str], object],
    timeout: float = switchboard.TIMEOUT_SECONDS,
) -> None:
    """Return once `request` holds. `warn` is told if it holds but could not be audited."""
    if switchboard.is_run(folder):
        switchboard.send(folder, request, timeout)
        return
    store = _store(folder, warn)
    rules = Supervision(store, SystemCaps(), stamp=stamp)
    with store.exclusive():
        if request.kind == "lockdown":
            rules.set_lockdown(request.on, request.reason, request.by)
        elif request.kind == "halt":
            rules.halt_task(request.target, request.reason, context={"by": request.by})
        else:
            rules.resume_task(request.target, context={"by": request.by})


def live_run_in(folder: Path) -> Path:
    """`folder` itself, unless it is where simulations keep their runs: then the live one."""
    if switchboard.is_run(folder) or (folder / layout.LOG).exists():
        return folder
    runs = sorted(
        marker.parent.parent
        for pattern in ("*", "runs/*")
        for marker in folder.glob(f"{pattern}/{layout.RUN_LOCK}")
    )
    live = [run for run in runs if switchboard.is_live(run)]
    if not runs:
        return folder
    if len(live) == 1:
        return live[0]
    if not live:
        raise DosadiError(f"No simulation in {folder} is live. The newest run is {runs[-1]}.")
    names = ", ".join(map(str, live))
    raise InputError(f"{len(live)} simulations in {folder} are live. Name one: {names}")


def operator_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "operator"


def _store(folder: Path, warn: Callable[[str], object]) -> FolderStore:
    # The programs that own the log chose its size, so rotating it is left to them.
    return FolderStore(folder, AuditLog(folder / layout.LOG, sys.maxsize, on_failure=warn), _fail)


def _fail(message: str) -> NoReturn:
    raise StorageError(message)
