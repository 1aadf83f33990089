"""Actions on the selected councillor, work or crew. With none selected, they ask which."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

import attrs

from dosadi_tui.monitor.dialogs.choices import Choices
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.commands import CrewRow, Give, ListCrews
from dosadi_tui.protocol.frames import CouncillorRow, StaffRow
from dosadi_tui.text.grades import share_cell
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.actions import AppAction
from dosadi_tui.ui.dialogs.menu import ACTION_COLUMNS, ActionRow
from dosadi_tui.ui.dialogs.questions import Confirm
from dosadi_tui.ui.widgets.columns import Column
from sim.commands import from_table

Subject = CouncillorRow | StaffRow | CrewRow
S = TypeVar("S", CouncillorRow, StaffRow, CrewRow)

_SUBJECT_KEYS = {CouncillorRow: "councillor", StaffRow: "work_type", CrewRow: "crew"}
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


def _row_action(
    do: str,
    keys: str,
    does: str,
    group: str,
    give: Callable[[Monitor, S], Awaitable[None]] | None,
    selected: Callable[[Monitor], Awaitable[S | None]],
    choices: Callable[[Monitor], Choices[S]],
) -> RowAction:
    """The action for the command `do` of `sim.commands`, unless `give` does something else.

    Such a `give` asks before it changes anything, except to start a quarantine.
    """
    label, asks_itself = do.capitalize(), give is not None
    give = give or partial(_give_at_once, do)

    async def run(monitor: Monitor, ask: bool = False) -> None:
        row = await selected(monitor)
        stops_work = do == "quarantine" and isinstance(row, StaffRow) and not row.quarantined
        if row is None:
            row = await monitor.ask(choices(monitor))
        elif ask and (stops_work or not asks_itself):
            question = Confirm(f"{label}: {_name(row)}?", f"{does.partition(',')[0]}.", label)
            row = row if await monitor.ask(question) else None
        if row:
            await give(monitor, row)

    asking = partial(run, ask=True)
    own_keys = tuple(keys.split())
    return RowAction(do, own_keys, label, does, group, run=run, run_asking=asking, give=give)


def on_councillor(
    do: str,
    keys: str,
    does: str,
    give: Callable[[Monitor, CouncillorRow], Awaitable[None]] | None = None,
) -> RowAction:
    async def selected(monitor: Monitor) -> CouncillorRow | None:
        return _councillor(monitor)

    def choices(monitor: Monitor) -> Choices[CouncillorRow]:
        rows = [each for each in monitor.frame.councillors if _suits(do, each)]
        empty = "Nobody is suspended." if do == "reinstate" else "There is nobody to choose."
        label = do.capitalize()
        return Choices(f"{label}: who?", _COUNCILLORS, rows, accept=label, empty=empty)

    return _row_action(do, keys, does, "Councillors", give, selected, choices)


def on_work(
    do: str,
    keys: str,
    does: str,
    give: Callable[[Monitor, StaffRow], Awaitable[None]] | None = None,
) -> RowAction:
    async def selected(monitor: Monitor) -> StaffRow | None:
        crew = _selected(monitor, "crew") or ""  # A crew stands for its work.
        own = (row for row in monitor.frame.staffing if crew.startswith(f"crew:{row.key}:"))
        return _work(monitor) or next(own, None)

    def choices(monitor: Monitor) -> Choices[StaffRow]:
        rows = [each for each in monitor.frame.staffing if _suits(do, each)]
        label, empty = do.capitalize(), "No target is pinned."
        return Choices(f"{label}: which work?", _WORK, rows, accept=label, empty=empty)

    return _row_action(do, keys, does, "Staffing", give, selected, choices)


def on_crew(
    do: str,
    keys: str,
    does: str,
    give: Callable[[Monitor, CrewRow], Awaitable[None]] | None = None,
) -> RowAction:
    """A report stands for its crew."""

    async def selected(monitor: Monitor) -> CrewRow | None:
        link = monitor.link
        return (await monitor.call(ListCrews(link)))[0] if _is_about_a_crew(link) else None

    def choices(monitor: Monitor) -> Choices[CrewRow]:
        return crew_choices(monitor, do.capitalize(), monitor.link)

    return _row_action(do, keys, does, "Crews", give, selected, choices)


def crew_choices(monitor: Monitor, purpose: str, about: Link | None) -> Choices[CrewRow]:
    crews = partial(monitor.call, ListCrews(about))
    return Choices(f"{purpose}: which crew?", _CREWS, crews, accept=purpose)


def _name(row: Subject) -> str:
    return row.name if isinstance(row, CouncillorRow) else row.label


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


ACT: AppAction[Monitor] = AppAction(
    "act",
    ("a",),
    "Act",
    "All that can be done about the selected councillor, work, crew or alert",
    "Councillors",
    81,
    run=offer_commands,
    when=has_subject,
)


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


async def _give_at_once(do: str, monitor: Monitor, row: Subject) -> None:
    await monitor.call(Give(from_table({"do": do, _SUBJECT_KEYS[type(row)]: row.key})))


INSPECT = attrs.evolve(
    on_crew("inspect", "@", "Inspect a crew's work, with one of the day's checks"), footer=88
)


def inspect_label(monitor: Monitor) -> str:
    """Empty, and so not in the footer, unless a crew is selected that can be inspected."""
    left = monitor.frame.checks_left
    return f"Inspect ({left} left)" if left is not None and _is_about_a_crew(monitor.link) else ""
