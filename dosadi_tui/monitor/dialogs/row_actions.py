"""Actions on the selected councillor, work or crew. With none selected, they ask which."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import attrs

from dosadi_tui.monitor.charts.strain import share_cell
from dosadi_tui.monitor.dialogs.choices import Choices
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.commands import CommandCouncillor, CrewRow, ListCrews
from dosadi_tui.protocol.frames import CouncillorRow, StaffRow
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.actions import AppAction
from dosadi_tui.ui.dialogs.menu import ACTION_COLUMNS, ActionRow
from dosadi_tui.ui.widgets.columns import Column

Subject = CouncillorRow | StaffRow | CrewRow

_COUNCILLORS: list[Column[CouncillorRow]] = [
    Column("Name", lambda row: Span(row.name, "strong"), least=8, most=24),
    Column("Knows", lambda row: Span(row.knows or row.field, "dim"), least=6, most=16, drop=2),
    Column("Perf", lambda row: f"{row.performance:.0%}", right=True),
    Column("Happy", lambda row: f"{row.happiness:.0f}", right=True),
    Column("Weight", lambda row: f"{row.weight:.2f}", right=True, drop=1),
    Column("Note", lambda row: Span(row.note, "warn"), least=4, fill=True),
]


def _note(row: StaffRow) -> str:
    return "in quarantine" if row.quarantined else "pinned" if row.pinned else ""


_WORK: list[Column[StaffRow]] = [
    Column("Work", lambda row: Span(row.label, "strong")),
    Column("Staff", lambda row: f"{row.actual:,}/{row.target:,}", right=True),
    Column("Strain", lambda row: share_cell(row.strain), right=True),
    Column("Load", lambda row: f"{row.load:.1f}×", right=True),
    Column("Note", lambda row: Span(_note(row), "accent"), least=6, fill=True),
]
_CREWS: list[Column[CrewRow]] = [
    Column("Crew", lambda row: Span(row.label, "strong")),
    Column("Supervisor", lambda row: row.supervisor, least=8, most=24),
    Column("Last report", lambda row: row.claim),
    Column("Audit", lambda row: row.credibility, least=7, fill=True),
]


@attrs.frozen(eq=False)
class RowAction(AppAction[Monitor]):
    """A command on one councillor, kind of work or crew."""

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


def on_crew(
    do: str, key: str, does: str, give: Callable[[Monitor, CrewRow], Awaitable[None]]
) -> RowAction:
    """A report stands for its crew."""

    async def run(monitor: Monitor) -> None:
        crews = partial(monitor.call, ListCrews(monitor.link))
        label = do.capitalize()
        if _is_about_a_crew(monitor.link):
            await give(monitor, *await crews())
        elif row := await monitor.ask(
            Choices(f"{label}: which crew?", _CREWS, crews, accept=label)
        ):
            await give(monitor, row)

    return RowAction(do, (key,), do.capitalize(), does, "Crews", run=run, give=give)


def has_subject(monitor: Monitor) -> bool:
    link = monitor.link
    return _is_about_a_crew(link) or (link is not None and link.kind in ("councillor", "work"))


async def offer_commands(monitor: Monitor) -> None:
    """The menu is for the row on which it was opened, whatever the selection does meanwhile."""
    link, row = monitor.link, _councillor(monitor) or _work(monitor)
    if isinstance(row, StaffRow):
        await _offer(monitor, "Staffing", row.label, row)
    elif row:
        await _offer(monitor, "Councillors", row.name, row)
    elif _is_about_a_crew(link):
        (crew,) = await monitor.call(ListCrews(link))
        await _offer(monitor, "Crews", f"{crew.label}, led by {crew.supervisor}", crew)
    else:
        monitor.say("This councillor has left the council.")


async def _offer(monitor: Monitor, group: str, name: str, row: Subject) -> None:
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


def _is_about_a_crew(link: Link | None) -> bool:
    return link is not None and (link.kind == "crew" or link.id.startswith("admin_log:"))


def _selected(monitor: Monitor, kind: str) -> str | None:
    return monitor.link.id if monitor.link and monitor.link.kind == kind else None


def _councillor(monitor: Monitor) -> CouncillorRow | None:
    return next(
        (c for c in monitor.frame.councillors if c.key == _selected(monitor, "councillor")), None
    )


def _work(monitor: Monitor) -> StaffRow | None:
    return next((w for w in monitor.frame.staffing if w.key == _selected(monitor, "work")), None)


def _suits(do: str, row: Subject) -> bool:
    if isinstance(row, CrewRow):
        return True
    if isinstance(row, StaffRow):
        return do != "release" or row.pinned
    return do != ("suspend" if row.status == "suspended" else "reinstate")


async def _command(do: str, monitor: Monitor, row: CouncillorRow) -> None:
    await monitor.call(CommandCouncillor(do, row.key))
