"""Taking a run's settings or records away as files."""

from functools import partial

from dosadi_tui.monitor.dialogs.form import Blank, Form, suggested_name, write_or_ask
from dosadi_tui.monitor.dialogs.progress import show_progress
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.files import BeginExport, CancelExport, ContinueExport, WriteSettings


def write_config(monitor: Monitor) -> None:
    question = "Write the settings that differ from the defaults, as .toml, .yaml or .json."
    write = partial(write_or_ask, monitor, WriteSettings, "{} exists already. Overwrite it?")
    monitor.push_screen(
        Form("Write config", question, [Blank("File", "tuned.toml")], write, "Write")
    )


async def export(monitor: Monitor) -> None:
    blanks = [Blank("Folder", suggested_name(monitor.frame))]
    question = (
        "Write every daily figure, report, vote, supervision event and grave since day 0, "
        "with a scenario that repeats the run."
    )
    begin = partial(write_or_ask, monitor, BeginExport, "{} holds results already. Replace them?")

    async def cancel() -> None:
        if await monitor.call(CancelExport()):
            monitor.say("The export is cancelled, and the folder is as it was.")

    if await monitor.ask(Form("Export", question, blanks, begin, "Export")):
        step = partial(monitor.call, ContinueExport())
        await show_progress(monitor, "Export", "Replaying the run for its records.", step, cancel)
    else:
        await cancel()  # The form may have been left while the worker was beginning.
