"""Options that several commands share, declared once as the parameters of a function."""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import TypeVar

T = TypeVar("T")


def takes(
    name: str, group: Callable[..., object], without: Collection[str] = ()
) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Give a command the options of `group` in place of its parameter `name`.

    That parameter is passed what `group` returns. Options named in `without` keep their defaults.
    """
    defaults = {key: _parameters(group)[key].default for key in without}
    shared = {key: each for key, each in _parameters(group).items() if key not in without}

    def decorate(command: Callable[..., T]) -> Callable[..., T]:
        @functools.wraps(command)
        def with_group(**given: object) -> T:
            value = group(**defaults | {key: given.pop(key) for key in shared})
            return command(**given, **{name: value})

        parameters = [
            parameter
            for key, own in _parameters(command).items()
            for parameter in (shared.values() if key == name else [own])
        ]
        # Typer reads a command's options from these two.
        with_group.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_group.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_group

    return decorate


def _parameters(function: Callable[..., object]) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(function).parameters
    return {key: each.replace(kind=each.KEYWORD_ONLY) for key, each in parameters.items()}
