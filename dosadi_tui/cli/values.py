"""Options that take a path or a number, and what is said when one is mistyped."""

from collections.abc import Callable, Sequence
from typing import Any

import typer

from sim.core.errors import InputError, quote
from sim.core.files import user_path
from sim.core.typed_numbers import refuse_ambiguous

_ASSIGNING_FLAGS = ("--set", "--vary")


def path_option(*names: str, metavar: str, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, parser=user_path)


def whole_option(*names: str, example: int, help: str, metavar: str = "N") -> Any:
    parser = _number_parser(int, f"a whole number, such as {example}")
    return typer.Option(*names, metavar=metavar, help=help, parser=parser)


def days_option(help: str) -> Any:
    parser = _number_parser(float, "a number of days with no unit, such as 365 or 0.5")
    return typer.Option(metavar="N", help=help, parser=parser)


def seats_in(given: Sequence[str]) -> dict[str, str]:
    """Who plays each councillor's seat, from each `--seat NAME=P`."""
    seats: dict[str, str] = {}
    for text in given:
        name, _, policy = map(str.strip, text.partition("="))
        if not name or not policy:
            raise InputError(f"--seat {quote(text)}: write NAME=P, such as Ada=seat.py:estimate.")
        if name.lower() in map(str.lower, seats):
            raise InputError(f"--seat has {quote(name)} twice. Remove one.")
        seats[name] = policy
    return seats


def refuse_spaced_assignment(args: Sequence[str]) -> None:
    """A shell makes three words of `a.b = 12`, and the parser would blame the last of them."""
    for flag, key, following, rest in zip(args, args[1:], args[2:], [*args[3:], ""], strict=False):
        if flag in _ASSIGNING_FLAGS and (
            following.startswith("=") or (key.endswith(("=", ",")) and following[:1].isdigit())
        ):
            joined = key + following + (rest if following == "=" else "")
            raise InputError(f"{flag} takes one word. Leave out the spaces: {flag} {joined}")


def _number_parser(convert: Callable[[str], float], wanted: str) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            refuse_ambiguous(str(text), "it", whole=convert is int)
            return convert(text)
        except InputError as error:
            raise typer.BadParameter(str(error)) from None
        except ValueError:
            raise typer.BadParameter(f"{quote(text)}. Write {wanted}.") from None

    return parse
