"""What `dosadi saves` can do besides listing: remove, rename, annotate, restore and clean."""

import json
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import typer
from rich.filesize import decimal

from dosadi_tui.cli.output import tell
from dosadi_tui.cli.tables import print_table
from dosadi_tui.protocol.registry import live_runs
from sim.core.clock import timestamp
from sim.core.errors import InputError, quote, suggest
from sim.core.files import user_path
from sim.core.text import plural
from sim.live.housekeeping import OldRun, old_runs, size_of
from sim.live.naming import remove_saves, rename_save, save_path
from sim.storage import places, trash
from sim.storage.folders import find_save
from sim.storage.savefile import write_note

_SECONDS_A_DAY = 86_400
_USAGE = {
    "rm": "rm NAME...",
    "mv": "mv OLD NEW",
    "note": 'note NAME "TEXT"',
    "trash": "trash",
    "restore": "restore NAME [NEW]",
    "empty-trash": "empty-trash",
}


def perform(folder: Path, words: Sequence[str], as_json: bool, yes: bool) -> None:
    """Do the action that `words` spell out, in the saves folder `folder`."""
    if as_json and words[0] != "trash":
        raise InputError("--json goes with a listing: dosadi saves, or dosadi saves trash.")
    match words:
        case ["rm", *names] if names:
            for item in remove_saves(folder, names):
                tell(f"{item.name} is in the trash. {item.way_back}")
        case ["mv", old, new]:
            tell(f"{old} is now {rename_save(folder, old, new)}")
        case ["note", name, text]:
            write_note(find_save(folder, name), text)
            tell(f"{name} has {'that' if text else 'no'} note now.")
        case ["trash"]:
            _list_trash(folder, as_json)
        case ["restore", name]:
            _restore(folder, name, None)
        case ["restore", name, new]:
            _restore(folder, name, new)
        case ["empty-trash"]:
            _empty_trash(folder, yes)
        case [action, *_] if action in _USAGE:
            raise InputError(f"Write: dosadi saves {_USAGE[action]}")
        case _:
            raise InputError(f"saves has no action {quote(words[0])}. {suggest(words[0], _USAGE)}")


def mention_trash(folder: Path) -> None:
    """Say how much the trash holds, unless it is empty."""
    if held := trash.items(folder):
        tell(f"The trash holds {_amount(held)}. To list them: dosadi saves trash")


def clean(folder: Path, days: float, yes: bool) -> None:
    """List the run folders that are unchanged for `days`, and remove them if the user agrees."""
    if not days >= 0:
        raise InputError(f"--older-than must be 0 days or more, not {days:g}.")
    before = time.time() - days * _SECONDS_A_DAY

    def removable() -> list[OldRun]:
        return old_runs(folder, before, {path for entry in live_runs() for path in entry.folders})

    if not (listed := removable()):
        tell(f"No run folder in {folder} can go that is older than {plural(days, 'day')}.")
        return
    rows = [[str(run.path), decimal(run.size)] for run in listed]
    print_table([["Run folder", "Size"], *rows], "<>")
    what = f"{plural(len(listed), 'folder')}, with their autosaves and audit logs"
    if not _may_remove(what, yes, "remove them"):
        return
    # Looked at again, since one may have been saved into while the question stood.
    gone = [run for run in removable() if run in listed]
    for run in gone:
        shutil.rmtree(run.path)
    tell(f"Removed {plural(len(gone), 'folder')}: {decimal(sum(run.size for run in gone))}.")


def _may_remove(what: str, yes: bool, action: str) -> bool:
    """Whether the user agrees, by `--yes` or when asked. If not, they are told how to `action`."""
    if yes or (sys.stdin.isatty() and typer.confirm(f"Remove {what}?", err=True)):
        return True
    tell(f"Nothing was removed. To {action} without being asked, add --yes.")
    return False


def _restore(folder: Path, name: str, new: str | None) -> None:
    item = trash.find(folder, name)
    target = item.origin
    if new is not None:
        is_save = item.origin.suffix.lower() == ".toml"
        target = save_path(new, folder, Path()) if is_save else user_path(new)
    tell(f"Restored {target}. {places.restore(item, target)}".strip())


def _list_trash(folder: Path, as_json: bool) -> None:
    held = trash.items(folder)
    if as_json:
        listed = [
            {"number": item.number, "name": item.name, "from": str(item.origin)}
            | {"trashed_at": timestamp(item.trashed_at), "bytes": _size(item)}
            for item in held
        ]
        print(json.dumps(listed, indent=2))
    elif held:
        rows = [
            [str(i.number), i.name, f"{i.trashed_at.astimezone():%F %R}", decimal(_size(i))]
            for i in held
        ]
        print_table([["Number", "Name", "Since", "Size"], *rows], "><<>")
    else:
        tell(f"The trash of {folder} is empty.")


def _empty_trash(folder: Path, yes: bool) -> None:
    amount = _amount(held := trash.items(folder))
    if held and not _may_remove(f"{amount} for good", yes, "empty the trash"):
        return
    for item in held:
        item.erase()
    tell(f"Removed {amount}.")


def _amount(held: Sequence[trash.Trashed]) -> str:
    return f"{plural(len(held), 'item')} ({decimal(sum(map(_size, held)))})"


def _size(item: trash.Trashed) -> int:
    return size_of(item.content.parent)
