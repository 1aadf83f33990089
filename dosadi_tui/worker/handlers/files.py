"""Writing the settings and the records of a run to files."""

import json
import stat
from pathlib import Path

import tomli_w

from dosadi_tui.protocol.files import BeginExport, CancelExport, ContinueExport, WriteSettings
from dosadi_tui.worker.client import Client
from sim.core.errors import InputError
from sim.core.files import reason, write_atomic
from sim.core.text import plural
from sim.lab.export import Export
from sim.storage.places import TakenError
from sim.settings.changes import changed_table, differences
from sim.settings.schema import defaults_of

_EXPORT_SLICE_SECONDS = 0.03


def write_settings(client: Client, request: WriteSettings) -> bool:
    table, path = changed_table(client.sim.settings), _path(client, request.path, "Name a file")
    if not table:
        raise InputError("Every setting is at its default, so there is nothing to write.")
    if _holds_file(path) and not request.overwrite:
        return False
    table = {"model": client.sim.model, **table}  # the defaults that it leaves out are this model's
    if path.suffix.lower() == ".json":
        write_atomic(path, json.dumps(table, indent=2, ensure_ascii=False) + "\n")
    elif path.suffix.lower() in (".yaml", ".yml"):
        import yaml  # It is slow to import, and the first paint waits for this module.

        write_atomic(path, yaml.safe_dump(table, sort_keys=False, allow_unicode=True))
    else:
        write_atomic(path, tomli_w.dumps(table))
    count = len(differences(defaults_of(client.sim.model), client.sim.settings))
    client.tell(f"Wrote {plural(count, 'setting')} to {path}, which --config reads.")
    return True


def begin_export(client: Client, request: BeginExport) -> bool:
    _cancel_export(client)
    folder = _path(client, request.path, "Name a folder")
    try:
        client.export = Export(client.sim.capture(), folder, request.overwrite)
    except TakenError:
        return False
    return True


def continue_export(client: Client, _: ContinueExport) -> float | None:
    if (export := client.export) is None:
        return None
    if not export.catch_up(_EXPORT_SLICE_SECONDS):
        return export.progress
    try:
        export.finish()
    finally:
        _cancel_export(client)
    client.tell(f"Exported the run to {export.folder}. {export.warning}".strip())
    return None


def cancel_export(client: Client, _: CancelExport) -> bool:
    return _cancel_export(client)


def _cancel_export(client: Client) -> bool:
    export, client.export = client.export, None
    if export:
        export.cancel()
    return export is not None


def _path(client: Client, typed: str, ask: str) -> Path:
    if not typed:
        raise InputError(f"{ask} to write to.")
    return client.path(typed).absolute()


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
