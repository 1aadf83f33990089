"""Reading and changing a supervisor's folder, for an operator.

Unlike a supervisor inside an agent, which must carry on, these raise when a change does not hold.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from sim.core.errors import DosadiError, StorageError
from sim.supervision import approvals, layout
from sim.supervision.audit import AuditLog
from sim.supervision.caps import CapsFile, FleetCaps
from sim.supervision.fleet import FleetSupervision
from sim.supervision.folder import FolderStore
from sim.supervision.state import Intervention, LockdownState
from sim.supervision.supervisor import stamp


def lockdown_in(folder: Path) -> LockdownState:
    """The lockdown that holds in a folder, whether it was thrown there or above."""
    return _store(folder, _fail).describe_lockdown()


def halted_in(folder: Path) -> frozenset[str]:
    """The ids that are halted in a folder."""
    return _store(folder, _fail).halted()


def caps_problem_in(folder: Path) -> str:
    """What is wrong with the folder's caps file, if anything."""
    # The agents may pass the surge limit that the file's other surge keys need.
    return CapsFile(folder, {"surge_delegations": 0}, inherits=False).problem


def intervene(
    folder: Path,
    act: Intervention,
    by: str,
    warn: Callable[[str], object],
    asked: float | None = None,
) -> None:
    """Do `act`, and return once it holds. `warn` is told if it could not be audited.

    It lifts nothing that was thrown after the user was `asked`, by `time.monotonic`.
    """
    store = _store(folder, warn)
    rules = FleetSupervision(store, FleetCaps(), stamp=stamp)
    with store.exclusive():
        if asked is not None and act.kind != "halt" and not act.on:
            thrown = store.thrown_at(act.target if act.kind == "resume" else None)
            if 0 <= time.time() - thrown < time.monotonic() - asked:
                what = "lockdown" if act.kind == "lockdown" else "halt"
                raise DosadiError(f"The {what} was thrown again meanwhile, so it stays.")
        if act.kind == "lockdown":
            rules.set_lockdown(act.on, act.reason, by)
        elif act.kind == "halt":
            rules.halt_task(act.target, act.reason, context={"by": by})
        else:
            rules.resume_task(act.target, context={"by": by})


def answer_call(
    folder: Path, call: approvals.HeldCall, approved: bool, by: str, warn: Callable[[str], object]
) -> None:
    """Let a held tool call through, or refuse it, and log who did."""
    approvals.give_answer(folder, call, approved)
    word = "approved" if approved else "denied"
    about = {"task_id": call.task, "approval_id": call.id, "tool": call.tool, "by": by}
    event = {"event_type": f"call_{word}", **about, "risk_level": "medium"}
    _store(folder, warn).record({**stamp(), **event, "reason": f"{call.tool} was {word}"})


def _store(folder: Path, warn: Callable[[str], object]) -> FolderStore:
    # The programs that own the log chose its size, so rotating it is left to them.
    return FolderStore(folder, AuditLog(folder / layout.LOG, sys.maxsize, on_failure=warn), _fail)


def _fail(message: str) -> NoReturn:
    raise StorageError(message)
