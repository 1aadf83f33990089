"""The save manager's dialogs that rename a save, give it a note and delete it."""

from collections.abc import Awaitable, Callable

from dosadi_tui.monitor.dialogs.form import Blank, Form
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.saves import DeleteSaves, NoteSave, RenameSave, SaveRow
from dosadi_tui.ui.dialogs.questions import ConfirmLoss
from sim.core.errors import quote
from sim.core.text import plural

Change = Callable[[Monitor, list[SaveRow]], Awaitable[str | None]]
"""Takes a save, or all of a run's. It answers None if nothing changed, and else any new key."""


def short_name(row: SaveRow) -> str:
    return row.name.rpartition("/")[2]


async def rename(monitor: Monitor, saves: list[SaveRow]) -> str | None:
    row, key = saves[0], None

    async def submit(name: str) -> None:
        nonlocal key
        key = row.key if name == row.name else await monitor.call(RenameSave(row.key, name))

    old = short_name(row)
    question = "A name keeps this autosave for good:" if row.automatic else "Its new name:"
    blanks = [Blank("", f"{row.scenario}-{row.seed}-day{row.day}" if row.automatic else old)]
    await monitor.ask(Form(f"Rename {old}", question, blanks, submit, "Rename"))
    return key


async def note(monitor: Monitor, saves: list[SaveRow]) -> str | None:
    row = saves[0]

    async def submit(text: str) -> None:
        await monitor.call(NoteSave(row.key, text))

    heading, question = f"Note on {short_name(row)}", "What do you want to remember of it?"
    form = Form(heading, question, [Blank("", row.note)], submit, "Keep")
    return None if await monitor.ask(form) is None else ""


async def delete(monitor: Monitor, saves: list[SaveRow]) -> str | None:
    what = quote(short_name(saves[0]), 200)
    what = what if len(saves) == 1 else f"this run's {plural(len(saves), 'automatic save')}"
    question = f"Move {what} to the trash? You can restore from there."
    if not await monitor.ask(ConfirmLoss("Delete", question, "Delete")):
        return None
    await monitor.call(DeleteSaves(tuple(save.key for save in saves)))
    return ""
