"""Errors whose message is written for the user, and is shown without a traceback."""

import difflib
from collections.abc import Iterable
from typing import Self

_QUOTED_CHARACTERS = 60


class DosadiError(Exception):
    """A failure that is not the input's fault. The command line exits 1."""

    def followed_by(self, sentence: str) -> Self:
        """The same error, with more to say."""
        self.args = (f"{self} {sentence}",)
        return self


class InputError(DosadiError, ValueError):
    """Bad input. The message names where it is and how to mend it. The command line exits 2."""


class UnknownSourceError(InputError):
    """No scenario or save has this name, which may then be a mistyped command."""

    def __init__(self, message: str, source: str = "") -> None:
        super().__init__(message)
        self.source = source


class WouldLiftError(DosadiError):
    """A rewind, load or restart would end a lockdown or a quarantine. Ask the user first."""


class StorageError(DosadiError):
    """A file could not be written. Whatever was there before is still whole."""


def quote(value: object, limit: int = _QUOTED_CHARACTERS) -> str:
    """Show a user's value in a message: escaped, and short however long it was."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    if isinstance(value, str) and len(value) > limit:
        value = value[:limit] + "…"
    return repr(value)


def suggest(word: str, choices: Iterable[str]) -> str:
    """One sentence that offers the nearest of `choices`, or else lists them."""
    known = list(choices)
    word = word[:_QUOTED_CHARACTERS].lower()
    near = [choice for choice in known if word and choice.lower().startswith(word)]
    lowered = {choice.lower(): choice for choice in known}
    near = near or [lowered[match] for match in difflib.get_close_matches(word, lowered, n=1)]
    if near:
        return f"Did you mean {' or '.join(map(repr, near[:4]))}?"
    return f"Choose from: {', '.join(known[:40])}." if known else "There are none to choose from."
