"""The commands on a councillor, a kind of work or a crew, and what they ask first."""

from functools import partial

from dosadi_tui.monitor.dialogs.choices import Choices
from dosadi_tui.monitor.dialogs.form import Blank, Form
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.commands import (
    Audit,
    CommandCouncillor,
    CrewRow,
    Dismiss,
    FieldRow,
    Hire,
    ListFields,
    Pin,
    Release,
    SetQuarantine,
    Shock,
    StartContagion,
)
from dosadi_tui.protocol.frames import CouncillorRow, StaffRow
from dosadi_tui.text.spans import Span, line
from dosadi_tui.ui.dialogs.questions import Confirm, ConfirmByKey
from dosadi_tui.ui.widgets.columns import Column
from sim.core.text import plural, printable

_LONGEST_NAME = 40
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


async def hire(monitor: Monitor) -> None:
    fields = partial(monitor.call, ListFields())
    if row := await monitor.ask(Choices("Hire: for which field?", _FIELDS, fields, accept="Hire")):
        await monitor.call(Hire(row.key))


async def fire(monitor: Monitor, row: CouncillorRow) -> None:
    question = line(
        "Fire ",
        Span(printable(row.name, _LONGEST_NAME), "strong"),
        f", at {row.performance:.0%} performance? They go to the graveyard, "
        "and their colleagues take it badly.",
    )
    if await monitor.ask(Confirm("Fire", question, accept="Fire")):
        await monitor.call(CommandCouncillor("fire", row.key))


async def pin(monitor: Monitor, row: StaffRow) -> None:
    question = (
        f"It has {plural(row.actual, 'worker')}, and {monitor.frame.reserve:,} are in reserve. "
        "The council leaves a pinned target alone until you release it."
    )

    async def submit(workers: str) -> None:
        await monitor.call(Pin(row.key, workers))

    blanks = [Blank("Workers", str(row.target))]
    await monitor.ask(Form(f"Pin {row.label}", question, blanks, submit, "Pin"))


async def release(monitor: Monitor, row: StaffRow) -> None:
    await monitor.call(Release(row.key))


async def shock(monitor: Monitor, row: StaffRow) -> None:
    question = "Load is demand in times normal: 2 doubles the work, and 0.5 halves it."

    async def submit(load: str, days: str) -> None:
        await monitor.call(Shock(row.key, load, days))

    blanks = [Blank("Load", "1.8"), Blank("Days", "10")]
    await monitor.ask(Form(f"A shock to {row.label}", question, blanks, submit, "Start"))


async def quarantine(monitor: Monitor, row: StaffRow) -> None:
    request = SetQuarantine(row.key, not row.quarantined)  # Made now: a newer one outlasts it.
    question = "Its crews will go back to work at once."
    if request.on or await monitor.ask(
        ConfirmByKey(f"Lift the quarantine of {row.label}?", question, "Lift")
    ):
        await monitor.call(request)


async def contagion(monitor: Monitor, row: StaffRow) -> None:
    question = (
        f"Start a bad instruction in one crew of {row.label}? It spoils work, "
        "and spreads until a quarantine or a lockdown stops every crew that has it."
    )
    if await monitor.ask(Confirm("Contagion", question, accept="Start")):
        await monitor.call(StartContagion(row.key))


async def audit(monitor: Monitor, row: CrewRow) -> None:
    await monitor.call(Audit(row.key))


async def dismiss(monitor: Monitor, row: CrewRow) -> None:
    question = line(
        "Dismiss ",
        Span(row.supervisor, "strong"),
        f", who leads {row.label}? Another of the crew takes over, who may be no more honest.",
    )
    if await monitor.ask(Confirm("Dismiss", question, accept="Dismiss")):
        await monitor.call(Dismiss(row.key))
