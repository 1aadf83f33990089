"""Commands on councillors and on work. Each tells the operator what came of it."""

from typing import TYPE_CHECKING, NamedTuple

from sim.core.errors import InputError, quote
from sim.core.text import plural

if TYPE_CHECKING:
    from dosadi_tui.worker.session import Desk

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


class FieldRow(NamedTuple):
    key: str
    sitting: int
    required: int
    bonus: float
    work: str


def treat(desk: "Desk", do: str, councillor_id: str) -> None:
    """`do` names a command on one councillor, such as `praise`."""
    from sim.commands import from_table

    council = desk.sim.world.council
    member = council.by_id(councillor_id)
    if member is None:
        raise InputError("This councillor has left the council.")
    happiness, weight, before = member.happiness, member.vote_weight, list(council.councillors)
    desk.apply(from_table({"do": do, "councillor": councillor_id}))
    effects = [f"{new.name} joins" for new in council.councillors if new not in before]
    if member in council.councillors:
        figures = (
            ("happiness", f"{happiness:.0f}", f"{member.happiness:.0f}"),
            ("weight", f"{weight:.2f}", f"{member.vote_weight:.2f}"),
        )
        effects += [f"{name} {old} → {new}" for name, old, new in figures if old != new]
    desk.tell(f"{member.name} {_DONE[do]}{': ' if effects else ''}{', '.join(effects)}.")


def list_fields(desk: "Desk") -> list[FieldRow]:
    """Those that are shortest of councillors first."""
    from sim.colony.work_types import WORK_TYPES
    from sim.council.settings.voting import Specialization

    settings, members = desk.sim.settings, desk.sim.world.council.councillors
    rows = [
        FieldRow(
            field,
            sum(member.specialization == field for member in members),
            settings.specializations.get(field, Specialization()).required_count,
            settings.voting.weights.specialization.get(field, 1.0),
            ", ".join(work.label for work in WORK_TYPES if work.field == field),
        )
        for field in settings.fields
    ]
    return sorted(rows, key=lambda row: row.sitting - row.required)


def hire(desk: "Desk", field: str) -> None:
    from sim.commands import Hire

    desk.apply(Hire(field))
    desk.tell(f"{desk.sim.world.council.councillors[-1].name} joins the council for {field}.")


def pin(desk: "Desk", work: str, workers: str) -> None:
    from sim.colony.work_types import WorkType
    from sim.commands import from_table

    target = read_number(workers, "Workers")
    desk.apply(from_table({"do": "pin", "work_type": work, "target": target}))
    later = " They move once the lockdown is lifted." if desk.sim.world.lockdown else ""
    desk.tell(f"{WorkType(work).label} is pinned at {plural(int(target), 'worker')}.{later}")


def release(desk: "Desk", work: str) -> None:
    from sim.colony.work_types import WorkType
    from sim.commands import Release

    desk.apply(Release(work))
    desk.tell(f"{WorkType(work).label} is the council's to staff again.")


def shock(desk: "Desk", work: str, load: str, days: str) -> None:
    from sim.colony.work_types import WorkType
    from sim.commands import from_table

    times, length = read_number(load.rstrip("x×"), "Load"), read_number(days, "Days")
    desk.apply(from_table({"do": "shock", "work_type": work, "load": times, "days": length}))
    unit = "day" if length == 1 else "days"
    desk.tell(f"{WorkType(work).label} has {times:g}× the work for {length:g} {unit}.")


def read_number(text: str, label: str) -> int | float:
    """A number as the screen shows it, so with commas between thousands or without."""
    whole, *groups = text.split(",")
    try:
        if any(len(group.partition(".")[0]) != 3 for group in groups):
            raise ValueError(text)
        number = float("".join([whole, *groups]))
    except ValueError:
        raise InputError(f"{label} must be a number, not {quote(text)}.") from None
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
