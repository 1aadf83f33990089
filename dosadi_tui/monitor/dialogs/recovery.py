"""Going on from the last autosave when the worker has died."""

import asyncio
from pathlib import Path

import attrs

from dosadi_tui.client.connection import Connection
from dosadi_tui.client.process import WorkerProcess
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.ui.dialogs.questions import Confirm
from sim.commands import Lockdown, Quarantine
from sim.core.errors import DosadiError, InputError


async def offer_reopening(monitor: Monitor, dead: WorkerProcess, why: str) -> Open | None:
    """What a new worker is to open, or None if the user would rather quit."""
    # This imports the engine, which the screen needs for nothing else.
    from sim.live.recovery import recover_run

    monitor.go_home()
    dead.close()
    frame, start = monitor.frame, dead.opening.start
    try:  # Its folder knows best: it has every command, and perhaps one more autosave.
        recovered = await asyncio.to_thread(recover_run, Path(frame.folder))
    except DosadiError as error:
        recovered, why = None, f"{why} Its last commands cannot be recovered. {error}"
    if autosave := recovered or frame.autosave:
        start = start.going_on_from(autosave)
        offer = f"Reopen the last autosave ({_about(autosave)})?"
    else:
        start = attrs.evolve(start, seed=frame.seed if frame.generation == 0 else start.seed)
        offer = "There is no autosave yet. Start again as this session began?"
    question = Confirm("The simulation has stopped", f"{why} {offer}", "Reopen", "Quit")
    return Open(start, frame.pace.speed, paused=True) if await monitor.ask(question) else None


async def stop_again(worker: Connection, last: Frame, first: Frame, *, locked: bool) -> None:
    """Stop what was stopped when the old worker died, if the new one's autosave is older."""
    stopped = {row.key for row in last.staffing if row.quarantined}
    if locked and not first.lockdown.active:
        await worker.call(Give(Lockdown()))
    for row in first.staffing:
        if row.key in stopped and not row.quarantined:
            await worker.call(Give(Quarantine(row.key)))


def _about(autosave: Path) -> str:
    """It may be of an earlier run than the one on screen, so say which."""
    # This imports the engine too.
    from sim.storage.limits import read_run_file
    from sim.storage.savefile import read_heading

    try:
        heading = read_heading(autosave, read_run_file(autosave))
    except InputError:
        return autosave.name
    return f"{heading.scenario}, seed {heading.seed}, day {heading.day}"
