"""The menu of what can be done about an alert, a surge or a stop, and the forms behind it."""

from collections.abc import Sequence

from dosadi_tui.monitor.dialogs import commands as dialogs
from dosadi_tui.monitor.dialogs.choices import Choices
from dosadi_tui.monitor.dialogs.form import Blank, Form
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.commands import Give, ListCrews
from dosadi_tui.protocol.frames import Remedy
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Span
from dosadi_tui.ui.dialogs.questions import ConfirmByKey
from dosadi_tui.ui.widgets.columns import Column
from sim import commands
from sim.core.typed_numbers import read_number
from sim.live.latch import LONGEST_REASON

_COLUMNS: list[Column[Remedy]] = [
    Column("Action", lambda row: Span(row.label, "strong"), least=20, most=50),
    Column("Price", lambda row: Span(row.price, "dim"), least=10, most=80, fill=True),
]


async def answer(monitor: Monitor) -> None:
    """Offer the answers to a surge, and what can be done with stops and looping orders."""
    state = monitor.frame.lockdown
    heading = "Answer the surge" if state.prices else "Stop work"
    await offer_remedies(monitor, heading, state.remedies)


async def offer_remedies(monitor: Monitor, heading: str, remedies: Sequence[Remedy]) -> None:
    """Let the user choose one, and carry it out."""
    # Made now, so that a stop that somebody throws meanwhile outlasts a lift.
    requests = {remedy.key: Give(remedy.command) for remedy in remedies}
    menu = Choices(heading, _COLUMNS, remedies, accept="Do it", header=False)
    if remedy := await monitor.ask(menu):
        await _follow_through(monitor, remedy.label.removesuffix("…"), requests[remedy.key])


async def _follow_through(monitor: Monitor, heading: str, request: Give) -> None:
    """Give the command, after whatever question its own key would ask."""
    match command := request.command:
        case commands.Lockdown(on=False) | commands.Quarantine(on=False) | commands.Resume():
            question = ConfirmByKey(f"{heading}?", "The work goes on at once.", heading.split()[0])
            if await monitor.ask(question):
                await monitor.call(request)
        case commands.Lockdown() | commands.Quarantine() if command.hours:
            await monitor.ask(_timed_stop(monitor, heading, command))
        case commands.Explain(reason):
            await monitor.ask(_reason(monitor, heading, reason))
        case commands.Pin(work):
            await dialogs.pin(monitor, *(row for row in monitor.frame.staffing if row.key == work))
        case commands.Fire(who):
            for member in [row for row in monitor.frame.councillors if row.key == who]:
                await dialogs.fire(monitor, member)
        case commands.Dismiss(crew):
            await dialogs.dismiss(monitor, *await monitor.call(ListCrews(Link("crew", crew))))
        case _:
            await monitor.call(Give(command))


def _timed_stop(
    monitor: Monitor, heading: str, stop: commands.Lockdown | commands.Quarantine
) -> Form:
    async def submit(hours: str, reason: str) -> None:
        lasting = {"hours": read_number(hours.removesuffix("h"), "Hours")} if hours else {}
        table = {key: value for key, value in commands.to_table(stop).items() if key != "hours"}
        command = commands.from_table({**table, **lasting, "reason": reason[:LONGEST_REASON]})
        await monitor.call(Give(command))

    question = (
        "It lifts itself after so many hours, or with none stays on until you lift it. "
        "This cannot shorten a stop that is on."
    )
    blanks = [Blank("Hours", f"{stop.hours:g}"), Blank("Reason")]
    return Form(heading, question, blanks, submit, "Stop work")


def _reason(monitor: Monitor, heading: str, reason: str) -> Form:
    async def submit(typed: str) -> None:
        await monitor.call(Give(commands.Explain(typed[:LONGEST_REASON])))

    question = "Everybody who watches the run sees it, and it is saved with the run."
    return Form(heading, question, [Blank("Reason", reason)], submit, "Keep")
