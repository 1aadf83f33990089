"""Writing the settings and the records of a run to files."""

from pathlib import Path

from dosadi_tui.protocol.debrief import GetPlayedRun, RunText
from dosadi_tui.protocol.files import BeginExport, CancelExport, ContinueExport, WriteSettings
from dosadi_tui.worker.client import Client
from sim.core.errors import InputError
from sim.core.text import plural
from sim.debrief.sources import PlayedRun
from sim.lab.export import Export, scenario_text
from sim.settings.changes import changed_table, differences
from sim.settings.schema import defaults_of
from sim.settings.settings_files import settings_text
from sim.storage.places import TakenError, check_file, replace_file

_EXPORT_SLICE_SECONDS = 0.03


def write_settings(client: Client, request: WriteSettings) -> bool:
    table, path = changed_table(client.sim.settings), _path(client, request.path, "Name a file")
    if not table:
        raise InputError("Every setting is at its default, so there is nothing to write.")
    if check_file(path) and not request.overwrite:
        return False
    table = {"model": client.sim.model, **table}  # the defaults that it leaves out are this model's
    replaced = replace_file(path, settings_text(table, path), client.run.saves)
    count = len(differences(defaults_of(client.sim.model), client.sim.settings))
    client.tell(
        f"Wrote {plural(count, 'setting')} to {path}, which --config reads. {replaced}".strip()
    )
    return True


def begin_export(client: Client, request: BeginExport) -> bool:
    _cancel_export(client)
    folder = _path(client, request.path, "Name a folder")
    try:
        client.export = Export(client.sim.capture(), folder, request.overwrite, client.run.saves)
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
    told = f"Exported the run to {export.folder}.", export.warning, export.replaced
    client.tell(" ".join(filter(None, told)))
    return None


def cancel_export(client: Client, _: CancelExport) -> bool:
    return _cancel_export(client)


def get_played_run(client: Client, _: GetPlayedRun) -> RunText:
    sim = client.sim
    ended = sim.ends_at is not None and sim.tick >= sim.ends_at
    going = not (client.cursor.reveals or ended)
    text = scenario_text(PlayedRun.of(sim).scenario)
    return RunText(text, sim.tick, going, sim.truth_revealed, sim.rewound)


def _cancel_export(client: Client) -> bool:
    export, client.export = client.export, None
    if export:
        export.cancel()
    return export is not None


def _path(client: Client, typed: str, ask: str) -> Path:
    if not typed:
        raise InputError(f"{ask} to write to.")
    return client.path(typed).absolute()
