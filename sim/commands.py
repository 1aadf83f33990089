"""Commands: the only way in which anything outside changes a run.

Each is plain data. In a timeline or a journal it is a table whose `do` is the class's name in
lower case, and whose other keys are its fields.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import attrs

from sim.colony.settings import MAX_POPULATION
from sim.colony.work_types import WORK_NAMES, work_name
from sim.core.errors import quote, suggest
from sim.core.schema import Rule, SettingError, required, setting
from sim.core.structure import AUTO, join, structure, unstructure
from sim.core.text import first_few, printable

MAX_SEED = 2**63 - 1
MAX_SHOCK_NAME = 60
LEAST_HOURS, MOST_HOURS = 0.01, 100_000


@attrs.frozen
class Command:
    since: ClassVar[int] = 1
    """The first model that has it."""

    @property
    def do(self) -> str:
        return type(self).__name__.lower()


def _hours() -> Any:
    """The field of a stop that lifts itself. Without it, the stop stays until it is lifted."""

    def only_when_on(stop: "Lockdown | Quarantine", _field: object, hours: float | None) -> None:
        if hours is not None and not stop.on:
            raise SettingError("hours", "cannot go with on = false. Remove one of the two.")

    rule = Rule("After this many hours it lifts itself.", LEAST_HOURS, MOST_HOURS)
    return attrs.field(default=None, validator=[rule, only_when_on])


@attrs.frozen
class Lockdown(Command):
    """Stops all work, or lets it go on. With `hours` it lifts itself."""

    on: bool = True
    reason: str = ""
    hours: float | None = _hours()


@attrs.frozen
class Explain(Command):
    """A reason for the lockdown that is on. It changes nothing else."""

    reason: str = ""


@attrs.frozen
class Set(Command):
    """Changes one setting."""

    key: str
    """Dotted, such as `happiness.events.praise`."""
    value: Any


@attrs.frozen
class Configure(Command):
    """Several settings at once, for those that only make sense together."""

    settings: dict[str, Any]


@attrs.frozen
class Preset(Command):
    """Applies a preset."""

    name: str = required("a preset's name, such as 'stable'.")


@attrs.frozen
class Reseed(Command):
    """From here on, chance follows another seed."""

    seed: int = required("a whole number.", 0, MAX_SEED)


@attrs.frozen
class WorkCommand(Command):
    work_type: str = attrs.field(
        converter=work_name,
        validator=Rule("a work type, such as 'water_handling'.", choices=WORK_NAMES),
    )


@attrs.frozen
class Shock(WorkCommand):
    """Multiplies a work type's demand for some days."""

    load: float = setting(1.8, "Times normal demand.", 0, 10)
    days: float = setting(10.0, "How long it lasts.", 0.1, 3650)
    within_days: float = setting(
        0.0, "From model 3: it casts signs, and the seed picks its length and start.", 0, 3650
    )
    again_days: float = setting(0.0, "With those, it comes back after about so long.", 0, 3650)
    name: str = setting("", "What the screen calls it.")

    def __attrs_post_init__(self) -> None:
        if printable(self.name, MAX_SHOCK_NAME) != self.name:
            raise SettingError("name", f"must be one line of {MAX_SHOCK_NAME} characters at most.")
        if self.again_days and not self.within_days:
            raise SettingError("again_days", "needs within_days. Add that, such as 4.")


@attrs.frozen
class Pin(WorkCommand):
    """Holds a work type at a number of workers, whatever the council wants."""

    target: int = required("the number of workers to hold it at.", 1, MAX_POPULATION)


@attrs.frozen
class Release(WorkCommand):
    """Ends a pin."""


@attrs.frozen
class Quarantine(WorkCommand):
    """A lockdown of one work type."""

    since = 2
    on: bool = True
    reason: str = ""
    hours: float | None = _hours()


@attrs.frozen
class Contagion(WorkCommand):
    """An instruction arises in one of its crews. Before model 3 it is always harmful and local."""

    since = 2
    harmful: bool = True
    wide: bool = False


@attrs.frozen
class CrewCommand(Command):
    since = 2
    crew: str = required("a crew's name or id, such as 'Water 2'.")


@attrs.frozen
class Audit(CrewCommand):
    """Has a councillor check the crew's last report."""


@attrs.frozen
class Inspect(CrewCommand):
    """A look at whether its work is spoilt."""

    since = 3


@attrs.frozen
class Dismiss(CrewCommand):
    """Its supervisor loses the post."""

    reason: str = ""


@attrs.frozen
class CouncillorCommand(Command):
    councillor: str = required("a councillor's id or name, such as 'Ada'.")
    reason: str = ""


@attrs.frozen
class Praise(CouncillorCommand):
    """Makes them happier, and so raises their vote's weight."""


@attrs.frozen
class Criticise(CouncillorCommand):
    """Makes them less happy, and so lowers their vote's weight."""


@attrs.frozen
class Bonus(CouncillorCommand):
    """Makes them happier than praise does."""


@attrs.frozen
class Vacation(CouncillorCommand):
    """Restores their happiness. They miss a few meetings."""


@attrs.frozen
class Promote(CouncillorCommand):
    """Ends their probation, or makes a full councillor senior."""


@attrs.frozen
class Suspend(CouncillorCommand):
    """Takes away their vote and their tasks."""


@attrs.frozen
class Reinstate(CouncillorCommand):
    """Ends their suspension."""


@attrs.frozen
class Fire(CouncillorCommand):
    """Sends them to the graveyard."""


@attrs.frozen
class Hire(Command):
    """Adds a councillor. A competitive council has no free seat."""

    specialization: str = ""
    """Empty: the field that is shortest."""


@attrs.frozen
class Halt(Command):
    """Stops a task, or all of a councillor's, until it is resumed."""

    target: str = required("the id of an open task or of a councillor.")
    reason: str = ""


@attrs.frozen
class Resume(Command):
    """Lifts a halt."""

    target: str = required("the id that was halted.")


COMMANDS: dict[str, type[Command]] = {
    kind.__name__.lower(): kind
    for kind in (
        *(Lockdown, Set, Configure, Preset, Reseed, Shock, Pin, Release, Praise, Criticise),
        *(Bonus, Vacation, Promote, Suspend, Reinstate, Fire, Hire, Halt, Resume),
        *(Quarantine, Contagion, Audit, Dismiss, Inspect, Explain),
    )
}
_UNSAID = (
    *(("reason", ""), ("name", ""), ("hours", AUTO), ("harmful", True), ("wide", False)),
    *(("within_days", 0), ("again_days", 0)),
)
"""Fields that a table leaves out while they have these values."""
_OTHER_SPELLINGS = {"criticize": "criticise"}


def from_table(table: Mapping[str, Any], path: str = "") -> Command:
    """The command that `{"do": "praise", "councillor": "Ada"}` stands for."""
    fields = dict(table)
    if "do" not in fields:
        raise SettingError(join(path, "do"), f"is missing. Add one of: {', '.join(COMMANDS)}.")
    name = str(fields.pop("do")).strip().lower()
    name = _OTHER_SPELLINGS.get(name, name)
    if name not in COMMANDS:
        raise SettingError(join(path, "do"), f"cannot be {quote(name)}. {suggest(name, COMMANDS)}")
    return structure(fields, COMMANDS[name], path)


def to_table(command: Command) -> dict[str, Any]:
    return {
        "do": command.do,
        **{k: v for k, v in unstructure(command).items() if (k, v) not in _UNSAID},
    }


def describe(command: Command) -> str:
    """A short phrase, such as `shock water_handling, load 1.8, days 30`."""
    if isinstance(command, Lockdown | Quarantine):
        where = f" {command.work_type}" if isinstance(command, Quarantine) else ""
        lasting = f" for {command.hours:g} h" if command.hours else ""
        return f"{command.do}{where} {'on' if command.on else 'off'}{lasting}"
    if isinstance(command, Explain):
        return f"explain the lockdown: {command.reason}"
    if isinstance(command, Contagion):
        kind = f"{'' if command.harmful else ', harmless'}{', wide' if command.wide else ''}"
        return f"contagion {command.work_type}{kind}"
    if isinstance(command, Set):
        return f"set {command.key} = {quote(unstructure(command.value))}"
    if isinstance(command, Configure):
        return f"configure {first_few(list(command.settings))}"
    if isinstance(command, Preset):
        return f"preset {command.name}".strip()
    _, (_, first), *rest = to_table(command).items()
    more = "".join(f", {k} {v:g}" for k, v in rest if isinstance(v, int | float))
    return f"{command.do} {first}{more}".strip()


@attrs.frozen
class Entry:
    """A command at its tick: a line of a timeline, or of a journal."""

    tick: int
    command: Command
    by: str = "timeline"
    at: str = ""
    """The wall time at which it was given. Like `by`, it never affects the run."""
    until_lifted: bool = False
    """Whether this lockdown or quarantine of a journal overrules the timeline's lifts."""
    by_overseer: bool = False
    """Whether `by` names an overseer, which may not undo what a person did."""
