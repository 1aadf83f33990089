"""Reading and changing a supervisor's folder, for an operator.

Unlike a supervisor inside an agent, which must carry on, these raise when a change does not hold.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from sim.core.errors import StorageError
from sim.supervision import layout
from sim.supervision.audit import AuditLog
from sim.supervision.folder import FolderStore
from sim.supervision.rules import Supervision
from sim.supervision.settings import SystemCaps
from sim.supervision.state import Intervention, Lockdown
from sim.supervision.supervisor import stamp


def lockdown_in(folder: Path) -> Lockdown:
    return _store(folder, _fail).describe_lockdown()


def halted_in(folder: Path) -> frozenset[str]:
    return _store(folder, _fail).halted()


def carry_out(folder: Path, act: Intervention, by: str, warn: Callable[[str], object]) -> None:
    """Return once `act` holds. `warn` is told if it holds but could not be audited."""
    store = _store(folder, warn)
    rules = Supervision(store, SystemCaps(), stamp=stamp)
    with store.exclusive():
        if act.kind == "lockdown":
            rules.set_lockdown(act.on, act.reason, by)
        elif act.kind == "halt":
            rules.halt_task(act.target, act.reason, context={"by": by})
        else:
            rules.resume_task(act.target, context={"by": by})


def _store(folder: Path, warn: Callable[[str], object]) -> FolderStore:
    # The programs that own the log chose its size, so rotating it is left to them.
    return FolderStore(folder, AuditLog(folder / layout.LOG, sys.maxsize, on_failure=warn), _fail)


def _fail(message: str) -> NoReturn:
    raise StorageError(message)
