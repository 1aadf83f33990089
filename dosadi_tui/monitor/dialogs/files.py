"""Starting over, and taking a run's settings or records away as files."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from dosadi_tui.monitor.dialogs.form import Blank, Choices, Form, see_through
from dosadi_tui.operator.requests import runs
from dosadi_tui.worker.handlers.files import ScenarioRow
from dosadi_tui.ui.dialogs.dialog import Confirm
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.worker import requests
from sim.core.clock import day_of
from sim.core.errors import quote

if TYPE_CHECKING:
    from dosadi_tui.monitor.app import Monitor
    from dosadi_tui.worker.session import Desk

_SCENARIOS: list[Column[ScenarioRow]] = [
    Column("Scenario", lambda row: Span(row.name, "strong")),
    Column("Story", lambda row: row.story, least=10, most=100, fill=True),
]


class _Scenarios(Choices[ScenarioRow]):
    DEFAULT_CSS = "_Scenarios > #box { width: 108; }"


async def restart(app: "Monitor") -> None:
    question = (
        f"Start seed {app.frame.seed} again from day 0, with the settings now in force? "
        "This run is autosaved first."
    )
    if await app.ask(Confirm("Restart", question, accept="Restart")):
        app.go_home()
        await app.worker.call(runs.restart)


async def scenario(app: "Monitor") -> None:
    listed = partial(app.worker.call, runs.list_scenarios)
    heading = "Start a scenario; this run is autosaved"
    if row := await app.ask(_Scenarios(heading, _SCENARIOS, listed, accept="Start", header=False)):
        app.go_home()
        await app.worker.call(requests.load, row.key)


def write_config(app: "Monitor") -> None:
    question = "Write the settings that differ from the defaults, as .toml, .yaml or .json."
    write = partial(_write, app, runs.write_settings, "{} exists already. Overwrite it?")
    app.push_screen(Form("Write config", question, [Blank("File", "tuned.toml")], write, "Write"))


async def export(app: "Monitor") -> None:
    frame = app.frame
    stem = "".join(c if c.isalnum() else "-" for c in frame.name[:40]).strip("-") or "run"
    blanks = [Blank("Folder", f"{stem}-{frame.seed}-day{day_of(frame.tick)}")]
    question = (
        "Write every daily figure, report, vote, supervision event and grave since day 0, "
        "with a scenario that repeats the run."
    )
    begin = partial(_write, app, runs.begin_export, "{} holds results already. Replace them?")

    async def cancel() -> None:
        if await app.worker.call(runs.end_export):
            app.say("The export is cancelled, and the folder is as it was.")

    if await app.ask(Form("Export", question, blanks, begin, "Export")):
        step = partial(app.worker.call, runs.continue_export)
        await see_through(app, "Export", "Replaying the run for its records.", step, cancel)
    else:
        await cancel()  # The form may have been left while the worker was beginning.


async def _write(
    app: "Monitor", request: Callable[["Desk", str, bool], bool], question: str, path: str
) -> bool:
    form = app.screen
    if await app.worker.call(request, path, False):
        return True
    overwrite = Confirm("Overwrite", question.format(quote(path, 200)), accept="Overwrite")
    if app.screen is form and await app.ask(overwrite):
        return await app.worker.call(request, path, True)
    return False
