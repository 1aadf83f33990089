"""The crew whose report stands out from those of its siblings."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from sim.core.numbers import relative_gap
from sim.views import COMPARABLE_WITHIN_TICKS, AdminLogEntry, whole_claim


class Contradiction(NamedTuple):
    report: AdminLogEntry
    claim: float
    """The hands that it calls for, for its whole work type."""
    siblings: float
    """The median of what the other crews call for."""
    outvoted: bool
    """False between only two crews, where nothing says which of them is wrong."""


def odd_one_out(
    reports: Sequence[AdminLogEntry], limit: float, eve: Sequence[AdminLogEntry] = ()
) -> Contradiction | None:
    """Of one work type's reports of a day, the furthest from the rest, if by more than `limit`.

    Only reports of about the same hour can be compared. A crew that writes just before midnight
    has its siblings on the next day, so `eve` holds the reports of the day before.
    """
    written = statistics.median_low(report.tick for report in reports)
    peers = [
        report
        for report in (*eve, *reports)
        if abs(report.tick - written) <= COMPARABLE_WITHIN_TICKS
        and report.is_news
        and "work_asked" in report.metrics
    ]
    if len(peers) < 2:
        return None
    claims = list(map(whole_claim, peers))
    middle = statistics.median(claims)
    gaps = [abs(relative_gap(claim, middle)) for claim in claims]
    odd = gaps.index(max(gaps))
    claim = claims.pop(odd)
    found = Contradiction(peers[odd], claim, statistics.median(claims), outvoted=len(peers) > 2)
    return found if abs(relative_gap(found.claim, found.siblings)) > limit else None
