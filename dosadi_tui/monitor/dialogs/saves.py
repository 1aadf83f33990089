"""Saving a run, and replacing it: with a save, a scenario, or its own beginning."""

import re
from collections.abc import Callable
from functools import partial

from dosadi_tui.monitor.dialogs.choices import Choices
from dosadi_tui.monitor.dialogs.form import Blank, Form, suggested_name, write_or_ask
from dosadi_tui.monitor.host import Monitor, monitor_of
from dosadi_tui.protocol.clock import SetPaused
from dosadi_tui.protocol.saves import (
    ListSaves,
    ListScenarios,
    Load,
    Restart,
    Save,
    SaveRow,
    ScenarioRow,
)
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.ui.dialogs.questions import Confirm
from dosadi_tui.ui.widgets.columns import Column


async def save(monitor: Monitor) -> None:
    """The run waits while it is being named, so that what is saved is what was on the screen."""
    request = partial(Save, playing=not monitor.frame.pace.paused)
    question = "There is a save called {} already. Overwrite it?"
    write = partial(write_or_ask, monitor, request, question)
    blanks = [Blank("", suggested_name(monitor.frame))]
    closed = monitor.ask(
        Form("Save", "Name this session, or give a path such as ~/dry.toml:", blanks, write, "Save")
    )
    was_paused = await monitor.call(SetPaused(True))
    await closed
    if not was_paused:
        await monitor.call(SetPaused(False))


def _name(row: SaveRow) -> Span:
    if row.automatic:
        return Span(row.name.rpartition("/")[2], "dim")
    return Span(row.name, "strong")


def _note(row: SaveRow) -> Span:
    if row.problem:
        return Span("✕ damaged", "bad")
    return Span("■ lockdown", "bad") if row.lockdown else Span("")


def _number(title: str, of: Callable[[SaveRow], int], form: str = ",") -> Column[SaveRow]:
    return Column(
        title, lambda row: "" if row.problem else format(of(row), form), right=True, order=of
    )


_COLUMNS: list[Column[SaveRow]] = [
    Column("Name", _name, least=12, most=60, fill=True),
    Column("Scenario", lambda row: row.scenario, least=8, most=14, drop=3),
    _number("Day", lambda row: row.day),
    _number("Seed", lambda row: row.seed, "d"),
    _number("Population", lambda row: row.population),
    Column("Age", lambda row: Span(row.age, "dim"), right=True, order=lambda row: row.modified),
    Column("", _note),
]


class LoadDialog(Picker[SaveRow]):
    """Typing filters the list. Text that matches nothing is tried as a path or a scenario."""

    PREFIX_FIRST = False  # Only the very name comes before a newer save.

    def __init__(self, monitor: Monitor) -> None:
        saves = partial(monitor.call, ListSaves())
        hint = "Type to search, or a path"
        super().__init__("Load", _COLUMNS, saves, accept="Load", empty="Looking…", placeholder=hint)
        self.table.opened = lambda _: self.do_open()
        self.table.no_match = "No save here has that name. Enter tries it as a path or a scenario."

    def listed(self) -> None:
        self.table.empty = "No saves yet. Save one, or type the path of a file."
        super().listed()

    def searched(self, text: str) -> None:
        super().searched(re.sub(r"(?i)\.toml$", "", text.strip()))

    def names(self, row: SaveRow) -> tuple[str, ...]:
        return row.name, _name(row).text

    async def do_open(self) -> None:
        if self.submitted:  # A second enter must not load it twice.
            return
        row = await self.selection()
        if source := row.key if row else self.field.value.strip():
            with self.submitting():
                await monitor_of(self).call(Load(source))
            if self.app.screen is self:
                self.host.go_home()


def load(monitor: Monitor) -> None:
    monitor.push_screen(LoadDialog(monitor))


_SCENARIOS: list[Column[ScenarioRow]] = [
    Column("Scenario", lambda row: Span(row.name, "strong")),
    Column("Story", lambda row: row.story, least=10, most=100, fill=True),
]


class _Scenarios(Choices[ScenarioRow]):
    DEFAULT_CSS = "_Scenarios > #box { width: 108; }"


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
