"""From the command line to the monitor and back, leaving no process behind."""

import io
import sys

from dosadi_tui.client.process import WorkerProcess
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.ui.themes import choose_theme
from sim.core.errors import DosadiError
from sim.core.text import printable


def run_monitor(opening: Open, theme: str | None) -> int:
    """Show a new run until the user quits, and return the exit code.

    Bad input raises `InputError` before the terminal is touched.
    """
    choose_theme(theme)
    process = WorkerProcess(opening)
    app = None
    try:
        # Imported while the worker founds the colony, so that the two waits overlap.
        from dosadi_tui.monitor.app import MonitorApp

        if isinstance(sys.__stderr__, io.TextIOWrapper):
            sys.__stderr__.reconfigure(errors="replace")  # For a terminal that is not UTF-8.
        app = MonitorApp(process.connection, process.first_frame(), theme=theme, process=process)
        code = app.run() or app.return_code or 0
    finally:
        process = (app and app.process) or process  # After a recovery it is another one.
        failure = process.close(lambda: print("Saving…", file=sys.stderr))
    if failure and not code:
        raise DosadiError(failure)
    if not code:
        folder = printable(app.frame.folder)
        print(f"Autosaved in {folder}\nTo go on from here: dosadi resume", file=sys.stderr)
    return code
