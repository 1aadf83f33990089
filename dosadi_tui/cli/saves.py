"""`dosadi saves`: what there is to load, keeping it in order, and clearing out old runs."""

import json
import shutil
import sys
import time
from pathlib import Path
from typing import Annotated

import attrs
import typer
from rich.filesize import decimal

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.tables import print_table
from dosadi_tui.cli.values import days_option
from dosadi_tui.protocol.registry import live_runs
from sim.core.errors import InputError
from sim.core.text import plural, printable
from sim.live.housekeeping import OldRun, old_runs, run_folders, size_of

DEFAULT_DAYS_KEPT = 7
_SECONDS_A_DAY = 86_400

Clean = Annotated[
    bool, typer.Option("--clean", help="List old run folders, and ask whether to remove them.")
]
OlderThan = Annotated[
    float | None,
    days_option(
        help=f"With --clean: the days since a folder last changed. Default: {DEFAULT_DAYS_KEPT}."
    ),
]
Yes = Annotated[bool, typer.Option("--yes", help="With --clean or empty-trash: do not ask.")]
Words = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ACTION ...]", show_default=False, help="One of those above."),
]


def command(
    words: Words = None,
    saves: options.Saves = None,
    as_json: options.Json = False,
    clean: Clean = False,
    older_than: OlderThan = None,
    yes: Yes = False,
) -> None:
    """List the saves and autosaves, the newest first.

    \b
    rm NAME...          Move saves to the trash.
    mv OLD NEW          Rename a save.
    note NAME TEXT      Give a save a note.
    trash               List what was removed or replaced.
    restore NAME [NEW]  Bring it back, as it was called or as NEW.
    empty-trash         Remove all that for good.
    """
    from dosadi_tui.cli import save_actions
    from sim.live.recovery import recover_killed
    from sim.storage.folders import newest_first, saves_folder

    folder = saves_folder(saves)
    if words:
        if clean or older_than is not None:
            raise InputError("--clean and --older-than go with no action. Leave them out.")
        save_actions.perform(folder, words, as_json, yes)
        return
    if clean and not as_json:
        _clean(folder, DEFAULT_DAYS_KEPT if older_than is None else older_than, yes)
        return
    if clean or yes or older_than is not None:
        raise InputError("--older-than and --yes go with --clean, and --json does not.")
    warn(recover_killed(folder))
    found = list(newest_first(folder))
    if as_json:
        listed = [
            {"name": info.name, "path": str(info.path), "problem": info.problem, "bytes": info.size}
            | (attrs.asdict(info.heading) | {"health": info.heading.health} if info.heading else {})
            for info in found
        ]
        print(json.dumps(listed, indent=2))
        return
    if not found:
        tell(f"There are no saves in {folder}.")
        save_actions.mention_trash(folder)
        return
    rows = [["Name", "Day", "Seed", "Population", "Age", ""]]
    for info in found:
        if head := info.heading:
            figures = [str(head.day), str(head.seed), str(head.population)]
            remarks = filter(None, ["lockdown" if head.lockdown else "", printable(head.note, 60)])
            rows.append([info.name, *figures, info.age(), "; ".join(remarks)])
        else:
            rows.append([info.name, "-", "-", "-", info.age(), "damaged"])
    print_table(rows, "<>>>><")
    named, runs = [info.size for info in found if not info.automatic], run_folders(folder)
    print(
        f"Room taken: {decimal(sum(named))} in {plural(len(named), 'named save')}, and "
        f"{decimal(sum(map(size_of, runs)))} in {plural(len(runs), 'run folder')}."
    )
    if runs:
        tell("To remove old run folders: dosadi saves --clean")
    save_actions.mention_trash(folder)
    warn(info.problem for info in found if info.problem)


def _clean(folder: Path, days: float, yes: bool) -> None:
    if not days >= 0:
        raise InputError(f"--older-than must be 0 days or more, not {days:g}.")
    before = time.time() - days * _SECONDS_A_DAY

    def removable() -> list[OldRun]:
        return old_runs(folder, before, {path for card in live_runs() for path in card.folders})

    if not (listed := removable()):
        tell(f"No run folder in {folder} can go that is older than {plural(days, 'day')}.")
        return
    rows = [[str(run.path), decimal(run.size)] for run in listed]
    print_table([["Run folder", "Size"], *rows], "<>")
    what = f"{plural(len(listed), 'folder')}, with their autosaves and audit logs"
    if not (yes or (sys.stdin.isatty() and typer.confirm(f"Remove {what}?", err=True))):
        tell("Nothing was removed. To remove them without being asked, add --yes.")
        return
    # Looked at again, since one may have been saved into while the question stood.
    gone = [run for run in removable() if run in listed]
    for run in gone:
        shutil.rmtree(run.path)
    tell(f"Removed {plural(len(gone), 'folder')}: {decimal(sum(run.size for run in gone))}.")
