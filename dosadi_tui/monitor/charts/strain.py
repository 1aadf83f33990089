"""A share of strained or queuing work, as every table shows it."""

from dosadi_tui.text.grades import STRAIN, grade
from dosadi_tui.text.spans import Span


def strain_tone(share: float) -> str:
    return grade(share, STRAIN)


def share_cell(share: float | None) -> Span:
    if share is None:
        return Span("blind", "dim")
    flagged = share > STRAIN.warn
    return Span(f"{'▲' if flagged else ''}{share:.0%}", strain_tone(share) if flagged else "")
