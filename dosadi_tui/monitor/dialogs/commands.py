"""The dialogs of the commands that ask something first."""

from functools import partial

from dosadi_tui.monitor.dialogs.choices import Choices
from dosadi_tui.monitor.dialogs.form import Blank, Form
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.commands import CrewRow, FieldRow, Give, ListFields
from dosadi_tui.protocol.frames import CouncillorRow, StaffRow
from dosadi_tui.text.spans import Span, line
from dosadi_tui.ui.dialogs.questions import ConfirmByKey, ConfirmLoss
from dosadi_tui.ui.widgets.columns import Column
from sim.commands import Contagion, Dismiss, Fire, Hire, Quarantine, from_table
from sim.core.text import plural, printable
from sim.core.typed_numbers import read_number

_LONGEST_NAME = 40
_FIELDS: list[Column[FieldRow]] = [
    Column("Field", lambda row: Span(row.work or row.key, "strong"), least=8, fill=True),
    Column(
        "Sitting",
        lambda row: Span(str(row.sitting), "warn" if row.sitting < row.required else ""),
        right=True,
    ),
    Column("Required", lambda row: str(row.required), right=True),
    Column("Bonus", lambda row: f"{row.bonus:g}×", right=True, drop=1),
]


async def hire(monitor: Monitor) -> None:
    fields = partial(monitor.call, ListFields())
    if row := await monitor.ask(Choices("Hire: for which field?", _FIELDS, fields, accept="Hire")):
        await monitor.call(Give(Hire(row.key)))


async def fire(monitor: Monitor, row: CouncillorRow) -> None:
    question = line(
        "Fire ",
        Span(printable(row.name, _LONGEST_NAME), "strong"),
        f", at {row.performance:.0%} performance? They go to the graveyard, "
        "and their colleagues take it badly.",
    )
    if await monitor.ask(ConfirmLoss("Fire", question, accept="Fire")):
        await monitor.call(Give(Fire(row.key)))


async def pin(monitor: Monitor, row: StaffRow) -> None:
    question = (
        f"It has {plural(row.actual, 'worker')}, and {monitor.frame.reserve:,} are in reserve. "
        "The council leaves a pinned target alone until you release it."
    )

    async def submit(workers: str) -> None:
        table = {"do": "pin", "work_type": row.key, "target": read_number(workers, "Workers")}
        await monitor.call(Give(from_table(table)))

    blanks = [Blank("Workers", str(row.target))]
    await monitor.ask(Form(f"Pin {row.label}", question, blanks, submit, "Pin"))


async def shock(monitor: Monitor, row: StaffRow) -> None:
    question = "Load is demand in times normal: 2 doubles the work, and 0.5 halves it."

    async def submit(load: str, days: str) -> None:
        typed = {"load": read_number(load.rstrip("x×"), "Load"), "days": read_number(days, "Days")}
        await monitor.call(Give(from_table({"do": "shock", "work_type": row.key, **typed})))

    blanks = [Blank("Load", "1.8"), Blank("Days", "10")]
    await monitor.ask(Form(f"A shock to {row.label}", question, blanks, submit, "Start"))


async def quarantine(monitor: Monitor, row: StaffRow) -> None:
    on = not row.quarantined
    request = Give(Quarantine(row.key, on))  # Made now, so that a newer quarantine outlasts it.
    question = "Its crews will go back to work at once."
    if on or await monitor.ask(
        ConfirmByKey(f"Lift the quarantine of {row.label}?", question, "Lift")
    ):
        await monitor.call(request)


async def contagion(monitor: Monitor, row: StaffRow) -> None:
    question = (
        f"Start a bad instruction in one crew of {row.label}? It spoils work, "
        "and spreads until a quarantine or a lockdown stops every crew that has it."
    )
    if await monitor.ask(ConfirmLoss("Contagion", question, accept="Start")):
        await monitor.call(Give(Contagion(row.key)))


async def dismiss(monitor: Monitor, row: CrewRow) -> None:
    question = line(
        "Dismiss ",
        Span(row.supervisor, "strong"),
        f", who leads {row.label}? Another of the crew takes over, who may be no more honest.",
    )
    if await monitor.ask(ConfirmLoss("Dismiss", question, accept="Dismiss")):
        await monitor.call(Give(Dismiss(row.key)))
