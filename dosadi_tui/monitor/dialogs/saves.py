"""Saving a run, and replacing it: with a scenario, or with its own beginning."""

from functools import partial

from dosadi_tui.monitor.dialogs.choices import Choices
from dosadi_tui.monitor.dialogs.form import Blank, Form, suggested_name, write_or_ask
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.clock import SetPaused
from dosadi_tui.protocol.saves import ListScenarios, Load, Restart, Save, ScenarioRow
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.dialogs.questions import Confirm
from dosadi_tui.ui.widgets.columns import Column


async def save(monitor: Monitor) -> None:
    """The run waits while it is being named, so that what is saved is what was on the screen."""
    request = partial(Save, playing=not monitor.frame.pace.paused)
    question = "There is a save called {} already. Overwrite it?"
    write = partial(write_or_ask, monitor, request, question)
    blanks = [Blank("", monitor.frame.save_name or suggested_name(monitor.frame))]
    closed = monitor.ask(
        Form("Save", "Name this session, or give a path such as ~/dry.toml:", blanks, write, "Save")
    )
    was_paused = await monitor.call(SetPaused(True))
    await closed
    if not was_paused:
        await monitor.call(SetPaused(False))


_SCENARIOS: list[Column[ScenarioRow]] = [
    Column("Scenario", lambda row: Span(row.name, "strong"), least=12, most=28),
    Column("Story", lambda row: row.story, least=10, most=100, fill=True),
]


class _Scenarios(Choices[ScenarioRow]):
    DEFAULT_CSS = "_Scenarios > #box { width: 108; }"
    LINES_A_ROW = 2


async def restart(monitor: Monitor) -> None:
    question = (
        f"Start seed {monitor.frame.seed} again from day 0, with the settings now in force? "
        "This run is autosaved first."
    )
    if await monitor.ask(Confirm("Restart", question, accept="Restart")):
        monitor.go_home()
        await monitor.call(Restart())


async def start_scenario(monitor: Monitor) -> None:
    listed = partial(monitor.call, ListScenarios())
    heading = "Start a scenario; this run is autosaved"
    if row := await monitor.ask(
        _Scenarios(heading, _SCENARIOS, listed, accept="Start", header=False)
    ):
        monitor.go_home()
        await monitor.call(Load(row.key))
