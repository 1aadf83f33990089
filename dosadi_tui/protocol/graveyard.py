"""The councillors who are gone, and the figures on them."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.request import Query


class GraveRow(NamedTuple):
    key: str
    tick: int
    name: str
    field: str
    reason: str
    served: float
    """In days."""
    performance: float
    happiness: float
    wins: int
    losses: int
    tenure: tuple[float, float] = (0.0, 1.0)
    """When they joined and left, as shares of the time up to the last departure."""


class Graves(NamedTuple):
    stamp: str = ""
    rows: tuple[GraveRow, ...] = ()
    """Newest first. The means and sums are of these."""
    performance: float = 0.0
    served: float = 0.0
    wins: int = 0
    losses: int = 0
    fired: int = 0
    """In the whole run, as is `quit`."""
    quit: int = 0


@attrs.frozen
class GetGraves(Query[Graves | None]):
    """Answers None if they are still as they were at the stamp `known`."""

    known: str = ""
