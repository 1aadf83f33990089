"""The operator's commands. Each is journalled, and a notice says what came of it."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.protocol.request import Query, Request, Timed
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import Line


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
class SetLockdown(Timed[LockdownRow]):
    """Answered once it is in force."""

    on: bool
    reason: str = ""


@attrs.frozen
class CommandCouncillor(Request[None]):
    """`do` names one of the commands on a councillor in `sim.commands`, such as `praise`."""

    do: str
    councillor_id: str


@attrs.frozen
class ListFields(Query[tuple[FieldRow, ...]]):
    """The fields to hire for. Those that are shortest of councillors come first."""


@attrs.frozen
class Hire(Request[None]):
    field: str


@attrs.frozen
class Pin(Request[None]):
    """The number is sent as it was typed."""

    work: str
    workers: str


@attrs.frozen
class Release(Request[None]):
    work: str


@attrs.frozen
class Shock(Request[None]):
    """The numbers are sent as they were typed."""

    work: str
    load: str
    days: str


@attrs.frozen
class SetQuarantine(Timed[None]):
    work: str
    on: bool


@attrs.frozen
class StartContagion(Request[None]):
    work: str


@attrs.frozen
class ListCrews(Query[tuple[CrewRow, ...]]):
    """Those that a link is about: a crew, the crew of a report, or a work type's. Or else all."""

    about: Link | None


@attrs.frozen
class Audit(Request[None]):
    crew: str


@attrs.frozen
class Dismiss(Request[None]):
    crew: str
