"""Commands on councillors, work and crews. Each tells the operator what came of it."""

from dosadi_tui.protocol.commands import (
    Audit,
    CommandCouncillor,
    CrewRow,
    Dismiss,
    FieldRow,
    Hire,
    ListCrews,
    ListFields,
    Pin,
    Release,
    SetLockdown,
    SetQuarantine,
    Shock,
    StartContagion,
)
from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.frames.crews import crew_rows
from dosadi_tui.worker.frames.lockdown import lockdown
from sim import commands
from sim.core.errors import InputError, quote
from sim.core.text import plural
from sim.core.typed_numbers import refuse_ambiguous
from sim.views import AdminLogEntry, WorkType, work_in_field

_DONE = {
    "praise": "is praised",
    "criticise": "is criticised",
    "bonus": "gets a bonus",
    "vacation": "goes on vacation",
    "promote": "is promoted",
    "suspend": "is suspended, with no vote and no new tasks",
    "reinstate": "is reinstated",
    "fire": "is fired",
}


def set_lockdown(client: Client, request: SetLockdown) -> LockdownRow:
    client.apply(commands.Lockdown(request.on, request.reason), request.made)
    return lockdown(client.sim.view, client.sim.lockdown_entry())


def command_councillor(client: Client, request: CommandCouncillor) -> None:
    before = client.sim.view.councillors
    member = before.get(request.councillor_id)
    if member is None:
        raise InputError("This councillor has left the council.")
    client.apply(commands.from_table({"do": request.do, "councillor": request.councillor_id}))
    after = client.sim.view.councillors
    effects = [f"{new.name} joins" for new in after.values() if new.id not in before]
    if now := after.get(member.id):
        figures = (
            ("happiness", f"{member.happiness:.0f}", f"{now.happiness:.0f}"),
            ("weight", f"{member.weight.total:.2f}", f"{now.weight.total:.2f}"),
        )
        effects += [f"{name} {old} → {new}" for name, old, new in figures if old != new]
    client.tell(f"{member.name} {_DONE[request.do]}{': ' if effects else ''}{', '.join(effects)}.")


def list_fields(client: Client, _: ListFields) -> tuple[FieldRow, ...]:
    settings, members = client.sim.settings, client.sim.view.councillors.values()
    rows = [
        FieldRow(
            field,
            sum(member.specialization == field for member in members),
            settings.required_in(field),
            settings.voting.weights.specialization.get(field, 1.0),
            work_in_field(field),
        )
        for field in settings.fields
    ]
    return tuple(sorted(rows, key=lambda row: row.sitting - row.required))


def hire(client: Client, request: Hire) -> None:
    client.apply(commands.Hire(request.field))
    *_, newcomer = client.sim.view.councillors.values()
    client.tell(f"{newcomer.name} joins the council for {request.field}.")


def pin(client: Client, request: Pin) -> None:
    target = read_number(request.workers, "Workers")
    client.apply(commands.from_table({"do": "pin", "work_type": request.work, "target": target}))
    later = " They move once the lockdown is lifted." if client.sim.view.lockdown else ""
    client.tell(
        f"{WorkType(request.work).label} is pinned at {plural(int(target), 'worker')}.{later}"
    )


def release(client: Client, request: Release) -> None:
    client.apply(commands.Release(request.work))
    client.tell(f"{WorkType(request.work).label} is the council's to staff again.")


def shock(client: Client, request: Shock) -> None:
    load, days = read_number(request.load.rstrip("x×"), "Load"), read_number(request.days, "Days")
    client.apply(
        commands.from_table({"do": "shock", "work_type": request.work, "load": load, "days": days})
    )
    client.tell(f"{WorkType(request.work).label} has {load:g}× the work for {plural(days, 'day')}.")


def set_quarantine(client: Client, request: SetQuarantine) -> None:
    client.apply(commands.Quarantine(request.work, request.on), request.made)
    state = "is in quarantine: its crews neither work nor report" if request.on else "works again"
    client.tell(f"{WorkType(request.work).label} {state}.")


def start_contagion(client: Client, request: StartContagion) -> None:
    client.apply(commands.Contagion(request.work))
    client.tell(f"A bad instruction has arisen in one crew of {WorkType(request.work).label}.")


def list_crews(client: Client, request: ListCrews) -> tuple[CrewRow, ...]:
    view, link = client.sim.view, request.about
    record = link and link.kind == "record" and view.records.get(link.id)
    if isinstance(record, AdminLogEntry):
        crews = [view.find_crew(record.crew_id)]
        if crews[0].supervisor_id != record.author_agent_id:
            raise InputError(f"{record.author_name} no longer leads {record.crew_label}.")
    elif link and link.kind == "crew":
        crews = [view.find_crew(link.id)]
    elif link and link.kind == "work":
        crews = view.crews(WorkType(link.id))
    else:
        crews = view.crews()
    return crew_rows(view, crews)


def audit(client: Client, request: Audit) -> None:
    client.apply(commands.Audit(request.crew))
    label = client.sim.view.find_crew(request.crew).label
    client.tell(f"{label}'s last report is being audited. The finding will be in Alerts.")


def dismiss(client: Client, request: Dismiss) -> None:
    leaver = client.sim.view.find_crew(request.crew).supervisor_name
    client.apply(commands.Dismiss(request.crew))
    crew = client.sim.view.find_crew(request.crew)
    client.tell(f"{leaver} is dismissed. {crew.supervisor_name} now leads {crew.label}.")


def read_number(text: str, label: str) -> int | float:
    """A number as the screen shows it, so with commas between thousands or without."""
    refuse_ambiguous(text, label)
    whole, *groups = text.split(",")
    try:
        if any(len(group.partition(".")[0]) != 3 for group in groups):
            raise ValueError(text)
        number = float("".join([whole, *groups]))
    except ValueError:
        raise InputError(f"{label} must be a number, not {quote(text)}.") from None
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
