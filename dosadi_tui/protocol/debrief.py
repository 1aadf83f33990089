"""Fetching a live run for its debrief. The worker only writes it out, and plays nothing."""

import attrs

from dosadi_tui.protocol.request import Query
from sim.debrief.report import Debrief


@attrs.frozen
class RunText:
    """A run as its seed, settings and commands. See `PlayedRun` for the other fields."""

    scenario: str
    tick: int
    going: bool
    truth_revealed: bool
    rewound: bool


@attrs.frozen
class GetPlayedRun(Query[RunText]):
    """It counts as going, unless it stands at its scenario's end or this client sees the truth."""


@attrs.frozen
class DebriefNews:
    """One line from the process that makes a screen's debrief."""

    share: float | None = None
    """How much of the work is done."""
    debrief: Debrief | None = None
    """Without its decisions, unless it is `final`."""
    final: bool = False
    problem: str = ""
