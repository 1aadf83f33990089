"""`dosadi start`: a run in the background."""

from dosadi_tui.cli import monitor, options
from dosadi_tui.cli.option_groups import takes
from dosadi_tui.cli.output import warn
from dosadi_tui.protocol.lifecycle import Detach, Open


@takes("opening", monitor.open_options)
def command(opening: Open, theme: options.Theme = None) -> None:
    """Start a run in the background, and print its name."""
    from dosadi_tui.client.process import WorkerProcess
    from dosadi_tui.ui.themes import choose_theme

    choose_theme(theme)
    process = WorkerProcess(opening)
    try:
        frame = process.first_frame()
        name = process.connection.ask(Detach(theme))
    except BaseException:
        process.close()
        raise
    warn(notice.text for notice in frame.notices)
    print(name)
