"""`dosadi resume`: the monitor, on the newest save or autosave."""

import attrs

from dosadi_tui.cli import monitor
from dosadi_tui.cli.option_groups import takes
from dosadi_tui.cli.output import warn
from dosadi_tui.protocol.lifecycle import Open
from sim.core.errors import InputError


@takes("opening", monitor.open_options, without=["source", "seed", "population"])
def command(opening: Open, theme: monitor.Theme = None) -> None:
    """Reopen the newest save or autosave."""
    from sim.storage.folders import newest_first, saves_folder

    folder = saves_folder(opening.start.saves)
    for info in newest_first(folder):
        if info.heading is None:
            warn([f"Passing over a damaged save. {info.problem}"])
        elif not info.abandoned:
            start = attrs.evolve(opening.start, source=str(info.path))
            monitor.show(attrs.evolve(opening, start=start), theme)
    raise InputError(f"There is no save in {folder} to resume. Start a run with: dosadi")
