"""The operator's hand. It acts on the selected councillor or work, and otherwise asks which."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from dosadi_tui.ui.keymap import Action, key_label
from dosadi_tui.monitor.dialogs.form import Blank, Choices, Form
from dosadi_tui.operator.requests import hand
from dosadi_tui.worker.handlers.commands import FieldRow
from dosadi_tui.monitor.dashboard.staffing import share_cell
from dosadi_tui.ui.dialogs.dialog import Confirm
from dosadi_tui.text.spans import Span, line
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.protocol.frames import CouncillorRow, StaffRow
from sim.core.text import plural, printable

if TYPE_CHECKING:
    from dosadi_tui.monitor.app import Monitor

_LONGEST_NAME = 40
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
_FIELDS: list[Column[FieldRow]] = [
    Column("Field", lambda row: Span(row.key, "strong"), least=8, most=24),
    Column(
        "Sitting",
        lambda row: Span(str(row.sitting), "warn" if row.sitting < row.required else ""),
        right=True,
    ),
    Column("Required", lambda row: str(row.required), right=True),
    Column("Bonus", lambda row: f"{row.bonus:g}×", right=True, drop=1),
    Column("On votes about", lambda row: Span(row.work, "dim"), least=8, fill=True, drop=2),
]


class _Offer(NamedTuple):
    key: str
    action: Action


_OFFERS: list[Column[_Offer]] = [
    Column("Action", lambda row: Span(row.action.label, "strong")),
    Column("Does", lambda row: row.action.help, least=10, most=80, fill=True, drop=1),
    Column(
        "Key", lambda row: Span(" ".join(map(key_label, row.action.keys)), "accent"), right=True
    ),
]


def _selected(app: "Monitor", kind: str) -> str | None:
    return app.link.id if app.link and app.link.kind == kind else None


def _councillor(app: "Monitor") -> CouncillorRow | None:
    return next((c for c in app.frame.councillors if c.key == _selected(app, "councillor")), None)


def _work(app: "Monitor") -> StaffRow | None:
    return next((w for w in app.frame.staffing if w.key == _selected(app, "work")), None)


def _suits(do: str, row: CouncillorRow | StaffRow) -> bool:
    if isinstance(row, StaffRow):
        return do != "release" or row.pinned
    return do != ("suspend" if row.status == "suspended" else "reinstate")


async def offer(app: "Monitor") -> None:
    """The menu is for the row on which it was opened, whatever the selection does meanwhile."""
    row = _councillor(app) or _work(app)
    if row is None:
        app.say("This councillor has left the council.")
        return
    group, name = (
        ("Staffing", row.label) if isinstance(row, StaffRow) else ("Councillors", row.name)
    )
    offers = [
        _Offer(action.name, action)
        for action in app.actions
        if action.group == group and action.name != "act" and _suits(action.name, row)
    ]
    chosen = await app.ask(Choices(name, _OFFERS, offers, accept="Do it", header=False))
    if chosen and isinstance(row, StaffRow):
        await on_work(app, chosen.key, row)
    elif chosen and isinstance(row, CouncillorRow):
        await (hire(app) if chosen.key == "hire" else on_councillor(app, chosen.key, row))


async def on_councillor(app: "Monitor", do: str, row: CouncillorRow | None = None) -> None:
    if (row := row or _councillor(app)) is None:
        rows = [each for each in app.frame.councillors if _suits(do, each)]
        empty = "Nobody is suspended." if do == "reinstate" else "There is nobody to choose."
        label = do.capitalize()
        row = await app.ask(
            Choices(f"{label}: who?", _COUNCILLORS, rows, accept=label, empty=empty)
        )
    if row and (do != "fire" or await app.ask(_firing(row))):
        await app.worker.call(hand.treat, do, row.key)


def _firing(row: CouncillorRow) -> Confirm:
    question = line(
        "Fire ",
        Span(printable(row.name, _LONGEST_NAME), "strong"),
        f", at {row.performance:.0%} performance? They go to the graveyard, "
        "and their colleagues take it badly.",
    )
    return Confirm("Fire", question, accept="Fire")


async def hire(app: "Monitor") -> None:
    fields = partial(app.worker.call, hand.list_fields)
    if row := await app.ask(Choices("Hire: for which field?", _FIELDS, fields, accept="Hire")):
        await app.worker.call(hand.hire, row.key)


async def on_work(app: "Monitor", do: str, row: StaffRow | None = None) -> None:
    label = do.capitalize()
    if (row := row or _work(app)) is None:
        rows = [each for each in app.frame.staffing if _suits(do, each)]
        empty = "No target is pinned."
        row = await app.ask(
            Choices(f"{label}: which work?", _WORK, rows, accept=label, empty=empty)
        )
    if row is None:
        return
    if do == "release":
        await app.worker.call(hand.release, row.key)
    elif do == "pin":
        question = (
            f"It has {plural(row.actual, 'worker')}, and {app.frame.reserve:,} are in reserve. "
            "The council leaves a pinned target alone until you release it."
        )
        pin = partial(app.worker.call, hand.pin, row.key)
        blanks = [Blank("Workers", str(row.target))]
        app.push_screen(Form(f"Pin {row.label}", question, blanks, pin, label))
    else:
        question = "Load is demand in times normal: 2 doubles the work, and 0.5 halves it."
        shock = partial(app.worker.call, hand.shock, row.key)
        blanks = [Blank("Load", "1.8"), Blank("Days", "10")]
        app.push_screen(Form(f"A shock to {row.label}", question, blanks, shock, "Start"))
