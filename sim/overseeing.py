"""The overseer's seat: who is in it, what they may command, and what they may not undo."""

import contextlib
from collections.abc import Iterable, Mapping
from itertools import islice, takewhile

import attrs

from sim import commands
from sim.colony.work_types import WORK_TYPES
from sim.commands import Command, Entry
from sim.core.clock import TICKS_PER_HOUR
from sim.core.errors import InputError, quote, suggest
from sim.governance.overrides import halt_context
from sim.governance.oversight import oracle
from sim.governance.oversight.situation import situation_of
from sim.journal import LOCKDOWN, Journal, end_of, is_throw, switch_of
from sim.minds.errors import MindError
from sim.policy import Overseer, Situation
from sim.policy.overseers import OVERSEERS
from sim.world import World

BUILT_IN_OVERSEERS = (*OVERSEERS, "oracle")
POWERS = ("inspect", "audit", "dismiss", "quarantine", "lockdown", "halt", "resume")
MOST_COMMANDS = 1000
OVERRULED_HOURS = 24
"""For so long an overseer cannot put back a stop or a halt that a person has lifted."""


@attrs.frozen
class SeatedOverseer:
    """An overseer, with the name under which its commands are journalled."""

    name: str
    function: Overseer | None
    """None for the oracle, which reads the world itself."""

    @classmethod
    def of(cls, given: Overseer | str) -> "SeatedOverseer":
        """From a function or a built-in name. Raises `InputError`."""
        if callable(given):
            named = given if hasattr(given, "__name__") else type(given)
            return cls(f"{named.__module__}:{named.__name__}", given)
        if (name := str(given).strip().lower().replace("_", "-")) not in BUILT_IN_OVERSEERS:
            hint = suggest(name, BUILT_IN_OVERSEERS)
            raise InputError(f"There is no overseer {quote(given)}. {hint}")
        return cls(name, OVERSEERS.get(name))

    def decide(self, situation: Situation, world: World) -> list[Command]:
        """Its commands, all within its powers. Raises `MindError` for a mistake of its own."""
        try:
            given = self.function(situation) if self.function else oracle.oversee(world.office)
            if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
                given = list(islice(given, MOST_COMMANDS + 1))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Even `sys.exit` must not end the run unsaved.
            raise MindError.raised_by(self.name, error) from error
        try:
            return check_commands(given)
        except InputError as error:
            raise MindError(f"The overseer {self.name} {error}") from None


def check_commands(given: object) -> list[Command]:
    """What an overseer returned, or an `InputError` whose message follows its name."""
    items = [] if given is None else given if isinstance(given, list) else [given]
    if len(items) > MOST_COMMANDS:
        raise InputError(f"returned over {MOST_COMMANDS:,} commands. Return fewer.")
    checked = []
    for item in items:
        table = commands.to_table(item) if isinstance(item, Command) else item
        if not isinstance(table, Mapping):
            example = [{"do": "inspect", "crew": "Water 2"}]
            kind = type(item).__name__
            raise InputError(f"returned a value of type {kind}. Return a list, such as {example}.")
        try:
            checked.append(commands.from_table(table))
        except InputError as error:
            raise InputError(f"returned a command whose {error}") from None
        if (do := checked[-1].do) not in POWERS:
            raise InputError(f"returned {do}, which is outside its powers: {', '.join(POWERS)}.")
    return checked


def situation_in(world: World, journal: Journal, refused: tuple[str, ...] = ()) -> Situation:
    """The world has no record of who threw a stop. The journal has."""
    any_stop = world.lockdown or world.office.state.oversight.quarantined_since
    held = _held_by_person(journal, world.tick) if any_stop else set()
    stops = {work for work in (None, *WORK_TYPES) if (work or LOCKDOWN) in held}
    return situation_of(world.office, stops, refused)


def refuse_undoing(world: World, journal: Journal, command: Command) -> None:
    """Raise `InputError` if, coming from an overseer, it would undo what a person did."""
    if not (subject := _subject(world, command)):
        return
    earlier = (
        each for each in reversed(journal.past()) if _subject(world, each.command) == subject
    )
    if _stops(command):
        since = world.tick - OVERRULED_HOURS * TICKS_PER_HOUR
        recent = takewhile(lambda each: each.tick > since, earlier)
        if any(not each.by_overseer and not _stops(each.command) for each in recent):
            raise InputError(f"A person lifted it within the last {OVERRULED_HOURS} hours.")
    elif any(_holds(each, world.tick) for each in takewhile(lambda e: _stops(e.command), earlier)):
        raise InputError("Only a person lifts what a person has stopped.")


def _held_by_person(journal: Journal, now: int) -> set[str]:
    stops = journal.stops(now).items()
    return {switch for switch, throws in stops if any(_holds(each, now) for each in throws)}


def _holds(entry: Entry, now: int) -> bool:
    """Whether this throw or halt is a person's, and its hours are not up."""
    return not entry.by_overseer and end_of(entry) > now


def _stops(command: Command) -> bool:
    return is_throw(command) or isinstance(command, commands.Halt)


def _subject(world: World, command: Command) -> str:
    """The switch, task or councillor that a command stops or lets go. Empty for any other."""
    if isinstance(command, commands.Halt | commands.Resume):
        with contextlib.suppress(InputError):
            return halt_context(world.office, command.target)[0]
    return switch_of(command)
