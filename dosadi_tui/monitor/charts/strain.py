"""A share of strained or queuing work, as every table shows it."""

from dosadi_tui.text.meters import grade
from dosadi_tui.text.spans import Span

_FLAGGED, _SEVERE = 0.3, 0.5


def strain_tone(share: float) -> str:
    return grade(share, _FLAGGED, _SEVERE)


def share_cell(share: float | None) -> Span:
    if share is None:
        return Span("blind", "dim")
    flagged = share > _FLAGGED
    return Span(f"{'▲' if flagged else ''}{share:.0%}", strain_tone(share) if flagged else "")
