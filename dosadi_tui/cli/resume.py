"""`dosadi resume`: the monitor, on the newest save or autosave."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import attrs
import typer

from dosadi_tui.cli import monitor, options
from dosadi_tui.cli.attach import attach
from dosadi_tui.cli.option_groups import takes
from dosadi_tui.cli.output import tell, warn
from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.protocol.registry import RegistryEntry, live_runs
from dosadi_tui.ui.terminal import has_terminal
from sim.core.errors import InputError, StorageError

if TYPE_CHECKING:
    from sim.storage.folders import SaveInfo


@takes("opening", monitor.open_options, without=["source", "seed", "population"])
def command(opening: Open, theme: options.Theme = None) -> None:
    """Reopen the newest save or autosave."""
    from sim.storage.folders import known_folders

    folders = known_folders(opening.start.saves)
    folder, newest = newest_save(folders)
    if entry := _still_live(folders, newest):
        if not has_terminal():
            raise InputError(f"{entry.name} is still live. To see it: dosadi attach {entry.name}")
        instead = " No opens the newest save as a second run." if newest else ""
        if typer.confirm(f"{entry.name} is still live. Attach to it?{instead}", True, err=True):
            attach(entry, theme)
    if newest is None:
        raise InputError(f"There is no save in {folder} to resume. Start a run with: dosadi")
    if folder != folders[0]:
        tell(f"The newest save is in {folder}, where this run will be saved too.")
    start = attrs.evolve(opening.start, source=str(newest.path), saves=folder)
    monitor.show(attrs.evolve(opening, start=start), theme)


def newest_save(folders: Sequence[Path]) -> "tuple[Path, SaveInfo | None]":
    """The newest sound save, and its folder. A killed run's is first made from its journal."""
    from sim.live.recovery import recover_killed, recover_run
    from sim.storage.folders import dated_saves, describe

    warn(problem for folder in folders for problem in recover_killed(folder))
    dated = [(folder, save) for folder in folders for save in dated_saves(folder)]
    for folder, save in sorted(dated, key=lambda pair: pair[1].saved_at, reverse=True):
        if (info := describe(save)) and info.heading is None:
            warn([f"Passing over a damaged save. {info.problem}"])
            with contextlib.suppress(InputError):  # Its run's journal may make up for it.
                again = recover_run(info.path.parent) if info.automatic else None
                if again and str(again) not in (each.path for _, each in dated):
                    return newest_save(folders)
        elif info and not info.abandoned:
            return folder, info
    return folders[0], None


def _still_live(folders: Sequence[Path], newest: "SaveInfo | None") -> RegistryEntry | None:
    """A live run that `newest` is a save of, or that is too young to have saved yet."""
    entries = []
    with contextlib.suppress(StorageError):  # Where no run can be listed, none can be attached.
        entries = [entry for entry in live_runs() if Path(entry.saves) in folders]
    for entry in reversed(entries):
        if (
            newest is None
            or newest.heading is None
            or entry.started > newest.saved_at.timestamp()
            or os.path.realpath(newest.path.parent) in entry.folders
            or (
                not newest.automatic
                and (newest.heading.scenario, newest.heading.seed) == (entry.scenario, entry.seed)
            )
        ):
            return entry
    return None
