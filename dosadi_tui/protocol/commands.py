"""Giving a command of `sim.commands`, and listing what one can be given about."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.protocol.request import Query, Timed
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Line
from sim.commands import Command


class FieldRow(NamedTuple):
    key: str
    sitting: int
    required: int
    bonus: float
    work: str


class CrewRow(NamedTuple):
    key: str
    label: str
    supervisor: str
    claim: Line
    credibility: Line


@attrs.frozen
class Give(Timed[LockdownRow]):
    """Give the run any command. It is answered, once in force, with the state of the lockdown."""

    command: Command


@attrs.frozen
class ListFields(Query[tuple[FieldRow, ...]]):
    """The fields to hire for. Those that are shortest of councillors come first."""


@attrs.frozen
class ListCrews(Query[tuple[CrewRow, ...]]):
    """The crews that a link is about: a crew, a report's crew, or a work type's. Or else all."""

    about: Link | None
