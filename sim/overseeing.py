"""The overseer's seat: who is in it, what they are shown, and what they may not undo."""

import contextlib
from itertools import takewhile

import attrs

from sim import commands
from sim.colony.work_types import WORK_TYPES
from sim.commands import Command, Entry
from sim.core.clock import TICKS_PER_HOUR
from sim.core.errors import InputError, quote, suggest
from sim.governance.outside import Answer, Question
from sim.governance.overrides import halt_context
from sim.governance.oversight import oracle
from sim.governance.oversight.situation import situation_of
from sim.governance.settings import is_outside
from sim.journal import LOCKDOWN, Journal, end_of, is_throw, switch_of
from sim.minds.answers import Answers
from sim.minds.roles import OVERSEER
from sim.models import Model
from sim.policy import Situation
from sim.policy.overseers import OVERSEERS
from sim.world import World

NOBODY = "none"
BUILT_IN_OVERSEERS = (NOBODY, "oracle", *OVERSEERS)
OVERRULED_HOURS = 24
"""For so long an overseer cannot put back a stop or a halt that a person has lifted."""


@attrs.define
class Turns:
    """How the overseer's turns have gone since the run was opened. No save holds it."""

    taken: int = 0
    abstained: int = 0
    refused: int = 0
    """Its commands that were passed over."""


def overseer_named(given: str, model: Model) -> str:
    """The name under which its commands are journalled, or `InputError`."""
    name = given if is_outside(given) else given.strip().lower().replace("_", "-")
    if not is_outside(name) and name not in BUILT_IN_OVERSEERS:
        raise InputError(
            f"There is no overseer {quote(given)}. {suggest(name, BUILT_IN_OVERSEERS)} "
            "Name your own as FILE.py:FUNCTION or llm:MODEL."
        )
    if name != NOBODY and not model.audits:
        raise InputError(f"Model {model.number} has no overseer. Start a run under a later one.")
    return name


def answer_of(
    name: str, situation: Situation, world: World, answers: Answers, patience: float | None
) -> Answer | None:
    """What that overseer says, or None if it needs over `patience` seconds to say it."""
    if not is_outside(name):
        given = OVERSEERS[name](situation) if name in OVERSEERS else oracle.oversee(world.office)
        return Answer({}, commands=tuple(given))
    question = Question(OVERSEER.key, OVERSEER.title, name, situation)
    return answers.of_overseer(question, world, patience)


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
