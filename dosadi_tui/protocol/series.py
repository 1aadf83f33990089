"""The recorded series as curves, and the moments that are marked beneath them."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.request import Query
from dosadi_tui.text.curves import Curve, Moment


class Recorded(NamedTuple):
    stamp: str
    curves: tuple[Curve, ...] | None
    """None if they are still as they were at the stamp that the screen knows."""
    moments: tuple[Moment, ...]


@attrs.frozen
class GetSeries(Query[Recorded]):
    """Ask for the series. `known` is the stamp of the curves that the screen has already."""

    known: str = ""
