"""How the switch that belongs to a log stands. Each look finds it afresh, as runs come and go."""

from pathlib import Path
from typing import Literal

import attrs

from dosadi_tui.client.switch import FolderSwitch, JointSwitch, find_switch
from dosadi_tui.protocol.wire import RunEndedError
from sim.core.errors import DosadiError
from sim.live.housekeeping import is_run_folder
from sim.supervision.control import caps_problem_in
from sim.supervision.state import LockdownState


@attrs.frozen
class SwitchState:
    """The lockdown over a log's writers, and how its run and its caps stand."""

    lockdown: LockdownState = LockdownState()
    """Off wherever nobody is known to obey it."""
    run: Literal["", "live run", "run not answering", "run ended"] = ""
    run_folder: str = ""
    """Where a live run logs now. A branch or a load moves that."""
    caps_problem: str = ""


def look_at(log: Path) -> SwitchState:
    """How the log's switch stands now. It costs the same however many halts there are."""
    try:
        switch = find_switch(str(log))
    except DosadiError:
        return SwitchState(run="run ended" if is_run_folder(log.absolute().parent) else "")
    if isinstance(switch, FolderSwitch):
        return SwitchState(switch.lockdown(), caps_problem=caps_problem_in(switch.folder))
    try:
        if isinstance(switch, JointSwitch):
            problem = caps_problem_in(switch.agents.folder)
            return SwitchState(switch.lockdown(), "live run", caps_problem=problem)
        status = switch.status()
    except RunEndedError:
        return SwitchState(run="run ended")
    except DosadiError:
        return SwitchState(run="run not answering")
    return SwitchState(status.lockdown, "live run", status.folder)


def halted_for(log: Path) -> frozenset[str]:
    """The ids that are halted among the log's writers."""
    try:
        return find_switch(str(log)).halted()
    except DosadiError:
        return frozenset()
