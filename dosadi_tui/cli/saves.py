"""`dosadi saves`: what there is to load, keeping it in order, and clearing out old runs."""

import json
from typing import Annotated

import attrs
import typer
from rich.filesize import decimal

from dosadi_tui.cli import options
from dosadi_tui.cli.output import tell, warn
from dosadi_tui.cli.tables import print_table
from dosadi_tui.cli.values import days_option
from sim.core.errors import InputError
from sim.core.text import plural, printable
from sim.live.housekeeping import run_folders, size_of

DEFAULT_DAYS_KEPT = 7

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
    typer.Argument(metavar="ACTION", help="One of those above."),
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
        save_actions.clean(folder, DEFAULT_DAYS_KEPT if older_than is None else older_than, yes)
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
