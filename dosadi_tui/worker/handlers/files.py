"""Starting over, and writing the settings and the records of a run to files."""

import atexit
import json
import os
import stat
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import tomli_w

from sim.core.errors import InputError
from sim.core.files import reason, write_atomic
from sim.core.text import plural

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk
    from sim.lab.export import Export

_EXPORT_SLICE_SECONDS = 0.03
_exports: "WeakKeyDictionary[Desk, Export]" = WeakKeyDictionary()


class ScenarioRow(NamedTuple):
    key: str
    """Its path, as a save or a file in the current folder may have the same name."""
    name: str
    story: str


def restart(desk: "Desk") -> None:
    desk.run.restart()
    desk.tell(f"Restarted seed {desk.sim.seed} with the current settings.")


def list_scenarios(desk: "Desk") -> list[ScenarioRow]:
    from sim.settings.catalogue import SCENARIOS, scenarios

    return [
        ScenarioRow(str(SCENARIOS / f"{name}.toml"), name, story)
        for name, story in scenarios().items()
    ]


def write_settings(desk: "Desk", typed: str, overwrite: bool) -> bool:
    """False if it would replace a file unasked. The suffix says which format to write."""
    import yaml

    from sim.settings.changes import changed_table, differences
    from sim.settings.schema import Settings

    table, path = changed_table(desk.sim.settings), _path(typed, "Name a file")
    if not table:
        raise InputError("Every setting is at its default, so there is nothing to write.")
    if _holds_file(path) and not overwrite:
        return False
    if path.suffix.lower() == ".json":
        write_atomic(path, json.dumps(table, indent=2, ensure_ascii=False) + "\n")
    elif path.suffix.lower() in (".yaml", ".yml"):
        write_atomic(path, yaml.safe_dump(table, sort_keys=False, allow_unicode=True))
    else:
        write_atomic(path, tomli_w.dumps(table))
    count = len(differences(Settings(), desk.sim.settings))
    desk.tell(f"Wrote {plural(count, 'setting')} to {path}, which --config reads.")
    return True


def begin_export(desk: "Desk", typed: str, overwrite: bool) -> bool:
    """False if it would replace results unasked. Else `continue_export` does the work."""
    from sim.lab.export import Export
    from sim.lab.places import TakenError

    end_export(desk)
    try:
        export = Export(desk.sim.capture(), _path(typed, "Name a folder"), overwrite)
    except TakenError:
        return False
    _exports[desk] = export
    # Quitting midway must put back the results that were to be replaced.
    atexit.register(export.cancel)
    return True


def continue_export(desk: "Desk") -> float | None:
    """How far it has come, from 0 to 1, or None once it is over."""
    if (export := _exports.get(desk)) is None:
        return None
    if not export.catch_up(_EXPORT_SLICE_SECONDS):
        return export.progress
    try:
        export.finish()
    finally:
        end_export(desk)
    desk.tell(f"Exported the run to {export.folder}. {export.warning}".strip())
    return None


def end_export(desk: "Desk") -> bool:
    """Undo the export that is under way. False if there is none."""
    if export := _exports.pop(desk, None):
        export.cancel()
        atexit.unregister(export.cancel)
    return export is not None


def _path(typed: str, ask: str) -> Path:
    if not typed:
        raise InputError(f"{ask} to write to.")
    # Unlike `Path`, these leave an unknown ~user or a loop of links for the write to report.
    return Path(os.path.realpath(os.path.expanduser(typed)))  # noqa: PTH111


def _holds_file(path: Path) -> bool:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return False
    except OSError as error:
        raise InputError(f"Cannot write {path}: {reason(error)}. Choose another name.") from None
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "not a regular file"
        raise InputError(f"{path} is {kind}. Name a file, such as tuned.toml.")
    return True
