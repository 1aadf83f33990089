"""Giving a command, and telling the operator what came of it."""

from collections.abc import Callable
from functools import partial

from dosadi_tui.protocol.commands import CrewRow, FieldRow, Give, ListCrews, ListFields
from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.worker.client import Client
from dosadi_tui.worker.frames.crews import crew_rows
from dosadi_tui.worker.frames.lockdown import lockdown
from dosadi_tui.worker.wording import command_text
from sim import commands
from sim.core.errors import InputError
from sim.core.text import plural
from sim.views import AdminLogEntry, CouncillorView, RunView, WorkType, field_label, work_in_field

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


def give(client: Client, request: Give) -> LockdownRow:
    word_outcome = _outcome(request.command, client.sim.view)
    client.apply(request.command, request.made)
    if outcome := word_outcome(client.sim.view):
        client.tell(outcome)
    return lockdown(client.sim.view)


def _outcome(command: commands.Command, before: RunView) -> Callable[[RunView], str]:
    """How to word what came of a command. A view is live, so what will change is noted now."""
    match command:
        case commands.CouncillorCommand():
            if any(grave.councillor_id == command.councillor for grave in before.records.graves):
                raise InputError("This councillor has left the council.")
            member = before.find_councillor(command.councillor)
            return partial(_councillor_outcome, command, member, set(before.councillors))
        case commands.Dismiss(crew=crew):
            return partial(_dismissal, crew, before.find_crew(crew).supervisor_name)
    return partial(_plain_outcome, command)


def _plain_outcome(command: commands.Command, view: RunView) -> str:
    work = WorkType(command.work_type).label if isinstance(command, commands.WorkCommand) else ""
    match command:
        case commands.Lockdown() | commands.Explain():
            return ""  # Its pane says so.
        case commands.Hire():
            *_, newcomer = view.councillors.values()
            return f"{newcomer.name} joins the council for {field_label(newcomer.specialization)}."
        case commands.Pin(target=target):
            later = " They move once the lockdown is lifted." if view.lockdown else ""
            return f"{work} is pinned at {plural(target, 'worker')}.{later}"
        case commands.Release():
            return f"{work} is the council's to staff again."
        case commands.Shock(load=load, days=days):
            return f"{work} has {load:g}× the work for {plural(days, 'day')}."
        case commands.Quarantine(name, True) if not view.work[WorkType(name)].quarantined:
            return f"{work} goes into quarantine, and works on until that is in force."
        case commands.Quarantine(on=True):
            return f"{work} is in quarantine: its crews neither work nor report."
        case commands.Quarantine() if view.lockdown:
            return f"{work} is out of quarantine, and works once the lockdown is lifted."
        case commands.Quarantine():
            return f"{work} works again."
        case commands.Contagion():
            return f"A bad instruction has arisen in one crew of {work}."
        case commands.Inspect(crew=crew):
            left = plural(view.activity.checks_left or 0, "check")
            return f"{view.find_crew(crew).label} is being inspected. {left} left today."
        case commands.Audit(crew=crew):
            label = view.find_crew(crew).label
            return f"{label}'s last report is being audited. The finding will be in Alerts."
    return f"Done: {command_text(view, command)}."


def _councillor_outcome(
    command: commands.CouncillorCommand, member: CouncillorView, before: set[str], view: RunView
) -> str:
    after = view.councillors
    effects = [f"{new.name} joins" for new in after.values() if new.id not in before]
    if now := after.get(member.id):
        figures = (
            ("happiness", f"{member.happiness:.0f}", f"{now.happiness:.0f}"),
            ("weight", f"{member.weight.total:.2f}", f"{now.weight.total:.2f}"),
        )
        effects += [f"{name} {old} → {new}" for name, old, new in figures if old != new]
    done = _DONE.get(command.do, f"gets the command {command.do}")
    return f"{member.name} {done}{': ' if effects else ''}{', '.join(effects)}."


def _dismissal(crew_id: str, leaver: str, view: RunView) -> str:
    crew = view.find_crew(crew_id)
    return f"{leaver} is dismissed. {crew.supervisor_name} now leads {crew.label}."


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


def list_crews(client: Client, request: ListCrews) -> tuple[CrewRow, ...]:
    view, link = client.sim.view, request.about
    record = link and link.kind == "record" and view.records.get(link.id)
    if isinstance(record, AdminLogEntry):
        crews = [view.find_crew(record.crew_id)]
        if crews[0].supervisor_id != record.author_agent_id:
            raise InputError(f"{record.author_name} no longer leads {record.crew_label}.")
    elif link and link.id.startswith("admin_log:"):
        raise InputError("That report is no longer kept. Choose its crew on the map.")
    elif link and link.kind == "crew":
        crews = [view.find_crew(link.id)]
    elif link and link.kind == "work":
        crews = view.crews(WorkType(link.id))
    else:
        crews = view.crews()
    return crew_rows(view, crews)
