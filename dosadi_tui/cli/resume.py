"""`dosadi resume`: the monitor, on the newest save or autosave."""

from dosadi_tui.cli import monitor, options
from sim.core.errors import InputError


def command(
    presets: options.Presets = None,
    configs: options.Configs = None,
    assignments: options.Assignments = None,
    saves: options.Saves = None,
    speed: monitor.Speed = None,
    paused: monitor.Paused = False,
    theme: monitor.Theme = None,
    breakpoints: monitor.Breakpoints = None,
) -> None:
    """Reopen the newest save or autosave."""
    from sim.storage.folders import newest_first, saves_folder

    folder = saves_folder(saves)
    for info in newest_first(folder):
        if info.heading is None:
            options.warn([f"Passing over a damaged save. {info.problem}"])
        elif not info.abandoned:
            start = options.start_of(
                str(info.path), None, None, presets, configs, assignments, saves, breakpoints
            )
            monitor.show(start, speed, paused, theme)
    raise InputError(f"There is no save in {folder} to resume. Start a run with: dosadi")
