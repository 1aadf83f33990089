"""The run's breakpoints. A change is answered with all of them, as they then are."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.request import Query, Request


class BreakpointRow(NamedTuple):
    key: str
    """Its condition."""
    lockdown: bool = False
    holding: bool = False


BreakpointRows = tuple[BreakpointRow, ...]
Vocabulary = tuple[tuple[str, tuple[str, ...]], ...]
"""The names that a condition may use, in groups with a heading each."""


@attrs.frozen
class GetVocabulary(Query[Vocabulary]):
    pass


@attrs.frozen
class ListBreakpoints(Query[BreakpointRows]):
    pass


@attrs.frozen
class AddBreakpoint(Request[BreakpointRows]):
    condition: str
    lockdown: bool


@attrs.frozen
class RemoveBreakpoint(Request[BreakpointRows]):
    condition: str


@attrs.frozen
class ToggleBreakpointLockdown(Request[BreakpointRows]):
    condition: str
