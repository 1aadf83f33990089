"""Actions on the selected councillor or work. With neither selected, they ask which."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import attrs

from dosadi_tui.monitor.charts.strain import share_cell
from dosadi_tui.monitor.dialogs.choices import Choices
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.commands import CommandCouncillor
from dosadi_tui.protocol.frames import CouncillorRow, StaffRow
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.actions import AppAction
from dosadi_tui.ui.dialogs.menu import ACTION_COLUMNS, ActionRow
from dosadi_tui.ui.widgets.columns import Column

_COUNCILLORS: list[Column[CouncillorRow]] = [
    Column("Name", lambda row: Span(row.name, "strong"), least=8, most=24),
    Column("Field", lambda row: Span(row.field, "dim"), least=6, most=16, drop=2),
    Column("Perf", lambda row: f"{row.performance:.0%}", right=True),
    Column("Happy", lambda row: f"{row.happiness:.0f}", right=True),
    Column("Weight", lambda row: f"{row.weight:.2f}", right=True, drop=1),
    Column("Note", lambda row: Span(row.note, "warn"), least=4, fill=True),
]


_WORK: list[Column[StaffRow]] = [
    Column("Work", lambda row: Span(row.label, "strong")),
    Column("Staff", lambda row: f"{row.actual:,}/{row.target:,}", right=True),
    Column("Strain", lambda row: share_cell(row.strain), right=True),
    Column("Load", lambda row: f"{row.load:.1f}×", right=True),
    Column("Note", lambda row: Span("pinned" * row.pinned, "accent"), least=6, fill=True),
]


@attrs.frozen(eq=False)
class RowAction(AppAction[Monitor]):
    """A command on one councillor or on one kind of work."""

    give: Callable[[Monitor, Any], Awaitable[None]] = attrs.field(kw_only=True)


def on_councillor(
    do: str,
    key: str,
    does: str,
    give: Callable[[Monitor, CouncillorRow], Awaitable[None]] | None = None,
) -> RowAction:
    """The action for the command `do` of `sim.commands`. `give` is for one that asks first."""
    give = give or partial(_command, do)

    async def run(monitor: Monitor) -> None:
        rows = [each for each in monitor.frame.councillors if _suits(do, each)]
        empty = "Nobody is suspended." if do == "reinstate" else "There is nobody to choose."
        label = do.capitalize()
        if row := _councillor(monitor) or await monitor.ask(
            Choices(f"{label}: who?", _COUNCILLORS, rows, accept=label, empty=empty)
        ):
            await give(monitor, row)

    return RowAction(do, (key,), do.capitalize(), does, "Councillors", run=run, give=give)


def on_work(
    do: str, key: str, does: str, give: Callable[[Monitor, StaffRow], Awaitable[None]]
) -> RowAction:
    async def run(monitor: Monitor) -> None:
        rows = [each for each in monitor.frame.staffing if _suits(do, each)]
        label, empty = do.capitalize(), "No target is pinned."
        if row := _work(monitor) or await monitor.ask(
            Choices(f"{label}: which work?", _WORK, rows, accept=label, empty=empty)
        ):
            await give(monitor, row)

    return RowAction(do, (key,), do.capitalize(), does, "Staffing", run=run, give=give)


def has_subject(monitor: Monitor) -> bool:
    return monitor.link is not None and monitor.link.kind in ("councillor", "work")


async def offer_commands(monitor: Monitor) -> None:
    """The menu is for the row on which it was opened, whatever the selection does meanwhile."""
    row = _councillor(monitor) or _work(monitor)
    if row is None:
        monitor.say("This councillor has left the council.")
        return
    group, name = (
        ("Staffing", row.label) if isinstance(row, StaffRow) else ("Councillors", row.name)
    )
    offers = [
        ActionRow(action.name, action, keys)
        for action, keys in monitor.keymap.items()
        if action.group == group and action.name != "act" and _suits(action.name, row)
    ]
    chosen = await monitor.ask(Choices(name, ACTION_COLUMNS, offers, accept="Do it", header=False))
    if chosen is None:
        return
    if isinstance(chosen.action, RowAction):
        await chosen.action.give(monitor, row)
    else:
        monitor.perform(chosen.key)


def _selected(monitor: Monitor, kind: str) -> str | None:
    return monitor.link.id if monitor.link and monitor.link.kind == kind else None


def _councillor(monitor: Monitor) -> CouncillorRow | None:
    return next(
        (c for c in monitor.frame.councillors if c.key == _selected(monitor, "councillor")), None
    )


def _work(monitor: Monitor) -> StaffRow | None:
    return next((w for w in monitor.frame.staffing if w.key == _selected(monitor, "work")), None)


def _suits(do: str, row: CouncillorRow | StaffRow) -> bool:
    if isinstance(row, StaffRow):
        return do != "release" or row.pinned
    return do != ("suspend" if row.status == "suspended" else "reinstate")


async def _command(do: str, monitor: Monitor, row: CouncillorRow) -> None:
    await monitor.call(CommandCouncillor(do, row.key))
