"""Opening a run, and joining it."""

import attrs

from dosadi_tui.protocol.request import Request
from sim.storage.start import Start


@attrs.frozen
class Open(Request[None]):
    """The first request to a new worker. `speed` is in days a second."""

    start: Start
    speed: float | None = None
    paused: bool = False
