"""From the command line to the monitor and back."""

import gc
import os
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from dosadi_tui.client.connection import Connection
from dosadi_tui.client.process import WorkerProcess
from dosadi_tui.client.spawning import IdleWorker
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.protocol.watching import NextFrame
from dosadi_tui.ui.terminal import prepare_terminal
from dosadi_tui.ui.themes import choose_theme
from sim.core.errors import DosadiError

Tell = Callable[[str], object]


def run_monitor(opening: Open, theme: str | None, tell: Tell, idle: IdleWorker | None) -> int:
    """Show a new run until the user leaves, and return the exit code.

    Bad input raises `InputError` before the terminal is touched.
    """
    choose_theme(theme)
    prepare_terminal()
    first = WorkerProcess(opening, idle)
    app = None
    gc.disable()  # Until the app is ready, since looking for garbage delays the first paint.
    try:
        # Imported while the worker founds the colony, so that the two waits overlap.
        from dosadi_tui.monitor.app import MonitorApp

        app = MonitorApp(first.connection, first.first_frame(), theme=theme, process=first)
        code = app.run_to_exit_code()
    finally:
        # After a recovery it is another process, and after detaching there is none.
        owned = app.process if app else first
        failure = owned.close(lambda: tell("Saving…")) if owned else ""
    if code:
        return code
    if failure:
        raise DosadiError(failure)
    if app.farewell:
        tell(app.farewell)
    if not owned:
        tell(_goes_on(app.frame))
    elif os.path.lexists(app.frame.folder):
        tell(f"Autosaved in {app.frame.folder}")
        tell(f"To go on from here: {own_command()} resume")
    else:
        tell("Nothing has changed, so nothing was saved.")
    return 0


def attach_monitor(connection: Connection, theme: str | None, tell: Tell) -> int:
    """Show a live run, which goes on afterwards. Returns the exit code."""
    prepare_terminal()
    # Textual reads its environment as it is imported, so that has to be prepared first.
    from dosadi_tui.monitor.app import MonitorApp

    connection.be_patient()
    app = MonitorApp(connection, connection.ask(NextFrame()), theme=theme)
    if not (code := app.run_to_exit_code()):
        tell(app.farewell or _goes_on(app.frame))
    return code


def _goes_on(frame: Frame) -> str:
    name, own = frame.run_name, own_command()
    return f"The run {name} goes on. To see it: {own} attach {name}. To end it: {own} stop {name}"


def own_command() -> str:
    """What to type to start this program, which after `make run` is not on the PATH."""
    program = Path(sys.argv[0])
    by_path = program.name == "dosadi" and not shutil.which("dosadi")
    return f"{shlex.quote(str(program.parent))}/dosadi" if by_path else "dosadi"
