"""Saving, loading, and going on from the last autosave when the worker has died."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

import attrs

from dosadi_tui.ui.dialogs.dialog import Confirm, Prompt
from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.worker import requests
from dosadi_tui.client.connection import Worker
from dosadi_tui.protocol.frames import SaveRow
from sim.core.clock import day_of
from sim.core.errors import DosadiError, InputError, quote
from sim.core.files import read_text
from sim.storage.start import Start

if TYPE_CHECKING:
    from dosadi_tui.monitor.app import Monitor


class SaveDialog(Prompt[str]):
    """It stays open until the worker has taken the save, so a refused name can be mended."""

    async def do_open(self) -> None:  # type: ignore[override]
        worker, name = cast("Monitor", self.app).worker, self.field.value.strip()
        try:
            saved = await worker.call(requests.save, name, False)
            if not saved and self.app.screen is self:
                question = f"There is a save called {quote(name)} already. Overwrite it?"
                if await self.shell.ask(Confirm("Overwrite", question, accept="Overwrite")):
                    saved = await worker.call(requests.save, name, True)
        except InputError as error:
            self.refuse(error)
        else:
            if saved:
                self.close(name)


async def save(app: "Monitor") -> None:
    """The run waits while it is being named, so that what is saved is what was on the screen."""
    frame = app.frame
    stem = "".join(c if c.isalnum() else "-" for c in frame.name[:40]).strip("-") or "run"
    name = f"{stem}-{frame.seed}-day{day_of(frame.tick)}"
    closed = asyncio.Event()
    dialog = SaveDialog("Save", "Name this session:", str, value=name, accept="Save")
    app.push_screen(dialog, lambda _: closed.set())
    worker = app.worker
    was_paused = await worker.call(requests.set_paused, True)
    await closed.wait()
    if not was_paused:
        await worker.call(requests.set_paused, False)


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

    def __init__(self) -> None:
        hint = "Type to search, or a path"
        super().__init__("Load", _COLUMNS, [], accept="Load", empty="Looking…", placeholder=hint)
        self.table.opened = lambda _: self.do_open()
        self.table.no_match = "No save here has that name. Enter tries it as a path or a scenario."
        self._listed = asyncio.Event()

    def on_mount(self) -> None:
        self.shell.carry_out(self._list)

    async def _list(self) -> None:
        try:
            self.rows = await cast("Monitor", self.app).worker.call(requests.list_saves)
        finally:
            self._listed.set()
        self.table.empty = "No saves yet. Save one, or type the path of a file."
        self.searched(self.field.value)

    def searched(self, text: str) -> None:
        name = text.strip().lower().removesuffix(".toml")
        self.table.records = sorted(self.rows, key=lambda row: row.name.lower() != name)
        super().searched(name)

    async def do_open(self) -> None:
        await self._listed.wait()
        row = self.up_to_date().selected
        if source := row.key if row else self.field.value.strip():
            await cast("Monitor", self.app).worker.call(requests.load, source)
            if self.app.screen is self:
                self.shell.go_home()


def load(app: "Monitor") -> None:
    app.push_screen(LoadDialog())


def _about(autosave: Path) -> str:
    """It may be of an earlier run than the one on screen, so say which."""
    from sim.storage.savefile import MAX_SAVE_BYTES, read_heading

    try:
        heading = read_heading(autosave, read_text(autosave, MAX_SAVE_BYTES))
    except InputError:
        return autosave.name
    return f"{heading.scenario}, seed {heading.seed}, day {heading.day}"


async def recover(app: "Monitor", why: str) -> bool:
    """Offer to go on with a new worker. False if the user would rather quit."""
    from sim.live.run_folder import last_autosave  # It would slow the first paint.

    app.go_home()
    frame, old = app.frame, app.worker
    old.close()
    # The worker may have saved once more as it went, so its folder knows best.
    if autosave := last_autosave(Path(frame.folder)) or frame.autosave:
        start = Start(str(autosave), saves=old.start.saves)
        offer = f"Reopen the last autosave ({_about(autosave)})?"
    else:
        start = attrs.evolve(old.start, seed=frame.seed if frame.epoch == 0 else old.start.seed)
        offer = "There is no autosave yet. Start again as this session began?"
    question = Confirm("The simulation has stopped", f"{why} {offer}", "Reopen", "Quit")
    if not await app.ask(question):
        return False
    app.worker = Worker(start, speed=frame.pace.speed, paused=True)
    try:
        first = await asyncio.to_thread(app.worker.first_frame)
    except DosadiError as error:
        return await recover(app, str(error))
    app.dashboard.start_afresh()
    await app.show(attrs.evolve(first, autosave=autosave))
    app.say(f"Reopened at day {day_of(first.tick)}, paused.")
    return True
