"""Following a run and reading its records."""

import attrs

from dosadi_tui.protocol.frames import Frame, ReportRow
from dosadi_tui.protocol.request import Query, Request
from dosadi_tui.text.page import Link, Page


@attrs.frozen
class NextFrame(Query[Frame]):
    """Ask for a frame. It comes once something has changed, so none queue up for a slow screen."""

    gap: float = 0.0
    """Seconds to leave after the frame before, unless an operator did something."""


@attrs.frozen
class Reveal(Query[None]):
    """Whether this screen's frames, pages, map and plots hold the hidden truth from now on."""

    on: bool


@attrs.frozen
class GetPage(Query[Page]):
    link: Link


@attrs.frozen
class UnfoldReports(Query[tuple[ReportRow, ...]]):
    """Each crew's report on one work type and day."""

    work: str
    day: int


@attrs.frozen
class Acknowledge(Request[None]):
    """Mark reports as read, and acknowledge alerts."""

    ids: tuple[str, ...]
