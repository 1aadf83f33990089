"""Checking what a mind gives back, before any of it reaches the world."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from numbers import Real
from typing import Protocol, TypeGuard

from sim.colony.work_types import work_name
from sim.core.errors import InputError, quote, suggest
from sim.core.text import printable
from sim.governance.outside import LARGEST_FIGURE, Answer
from sim.policy import Briefing, Election, Explained, Situation

MOST_REASON_CHARACTERS = 500
MOST_COMMANDS = 1000
OVERSEERS_POWERS = ("inspect", "audit", "dismiss", "quarantine", "lockdown", "halt", "resume")


class UnusableError(Exception):
    """Its message follows the name of whoever answered, as in `returned None`."""


class _Figures(Protocol):
    """A dict, or anything like one, such as a pandas Series."""

    def items(self) -> Iterable[tuple[object, object]]: ...


def check_hands(given: object, briefing: Briefing) -> Answer:
    hands, reason = (given.hands, given.reason) if isinstance(given, Explained) else (given, "")
    if not _has_figures(hands):
        example = {name: work.staff for name, work in list(briefing.work.items())[:1]}
        raise UnusableError(f"returned {_shown(hands)}. Return a dict, such as {example}.")
    figures = _figures(hands, briefing.work, "work type", least=0)
    return Answer(figures, printable(str(reason), MOST_REASON_CHARACTERS))


def check_points(given: object, election: Election) -> Answer:
    points = {given: 1} if isinstance(given, str) else given
    if not _has_figures(points):
        raise UnusableError(
            f"returned {_shown(points)}. Return one of election.options, or a dict of their points."
        )
    return Answer(_figures(points, election.options, "option", least=-LARGEST_FIGURE))


def check_commands(given: object, _: Situation) -> Answer:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        given = [] if given is None else [given]
    tables = tuple(map(_command_table, islice(given, MOST_COMMANDS + 1)))
    if len(tables) > MOST_COMMANDS:
        raise UnusableError(f"returned over {MOST_COMMANDS:,} commands. Return fewer.")
    return Answer({}, commands=tables)


def _command_table(item: object) -> Mapping[str, object]:
    from sim import commands  # It adds a third to the start of the user's process.

    table = commands.to_table(item) if isinstance(item, commands.Command) else item
    if not isinstance(table, Mapping):
        example = [{"do": "inspect", "crew": "Water 2"}]
        raise UnusableError(f"returned {_shown(item)}. Return a list, such as {example}.")
    try:
        command = commands.from_table({key: _plain(each) for key, each in table.items()})
    except InputError as error:
        raise UnusableError(f"returned a command whose {error}") from None
    if command.do not in OVERSEERS_POWERS:
        powers = ", ".join(OVERSEERS_POWERS)
        raise UnusableError(f"returned {command.do}, but an overseer may only: {powers}.")
    return commands.to_table(command)


def _figures(given: _Figures, names: Collection[str], kind: str, least: float) -> dict[str, float]:
    figures = {}
    for typed, figure in given.items():
        name = typed if typed in list(names) else work_name(str(typed))
        if not isinstance(name, str) or name not in names:
            hint = suggest(str(typed), names)
            raise UnusableError(f"returned the unknown {kind} {_shown(typed)}. {hint}")
        if name in figures:
            raise UnusableError(f"returned the {kind} {quote(str(name))} twice.")
        figure = _plain(figure)
        # NaN fails every comparison, and so is refused too.
        if not _is_number(figure) or not least <= figure <= LARGEST_FIGURE:
            raise UnusableError(
                f"returned {_shown(figure)} for {quote(str(name))}. "
                f"Give a number from {least:g} to {LARGEST_FIGURE:g}."
            )
        figures[str(name)] = float(figure)
    return figures


def _plain(value: object) -> object:
    """Python's own value for one of NumPy's, or for an array or tensor of no dimensions."""
    is_scalar = getattr(value, "shape", None) == ()
    return value.item() if is_scalar and hasattr(value, "item") else value


def _has_figures(value: object) -> TypeGuard[_Figures]:
    return callable(getattr(value, "items", None))


def _is_number(value: object) -> TypeGuard[float]:
    """Fractions are. `True` is taken for a slip."""
    return isinstance(value, Real) and not isinstance(value, bool)


def _shown(value: object) -> str:
    if value is None or isinstance(value, str) or _is_number(value):
        return quote(str(value) if isinstance(value, str) else value)
    return f"a value of type {type(value).__name__}"
