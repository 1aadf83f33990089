"""As a run begins: what to watch for and, the very first time, what this is. A key clears it."""

import contextlib
import os
from pathlib import Path

from dosadi_tui.protocol.frames import Frame
from dosadi_tui.text.spans import Line, Span, fit, join, line, tinted, wrap
from dosadi_tui.ui.preferences import config_folder
from dosadi_tui.ui.widgets.drawing import Drawing
from sim.core.clock import TICKS_PER_DAY
from sim.core.errors import DosadiError
from sim.core.files import write_atomic
from sim.core.text import printable

_LONGEST_DESCRIPTION = 240
_FIRST_KEYS = {
    "faster": "speeds up",
    "map": "is the map",
    "open": "asks why",
    "lockdown": "locks down",
}


def _marker() -> Path:
    return config_folder() / "welcomed"


class Welcome(Drawing):
    DEFAULT_CSS = "Welcome { height: auto; max-height: 25%; display: none; }"

    def __init__(self) -> None:
        super().__init__()
        self._description = ""
        self._first_start = False

    def begin(self, frame: Frame) -> None:
        """A run that is opened later in its life gets none. With an overseer, only its story."""
        self._description = printable(frame.description, _LONGEST_DESCRIPTION)
        self._first_start = not (frame.overseer or os.path.lexists(_marker()))
        young = frame.tick < TICKS_PER_DAY
        self.display = young and (self._first_start or bool(self._description))
        self.redraw()
        self.refresh(layout=True)

    def clear(self) -> None:
        if not self.display:
            return
        self.display = False
        if self._first_start:
            with contextlib.suppress(DosadiError):  # At worst, the next start says it again.
                write_atomic(_marker(), "Delete this file to see the first start's lines again.\n")

    def draw(self, width: int, height: int) -> list[Line]:
        texts = self._introduction() if self._first_start else []
        if self._description:
            texts.append(line(self._description))
        lines = [each for text in texts for each in wrap(text, width - 2)]
        return [tinted(fit(line(" ", each), width), "bar") for each in lines]

    def _introduction(self) -> list[Line]:
        def key(action: str) -> Span:
            return Span(self.host.key_for(action), "accent strong")

        what = "A council moves a colony's workers by its crews' reports. You oversee it."
        hints = [line(key(action), f" {does}") for action, does in _FIRST_KEYS.items()]
        return [line(Span(what, "strong")), line(join(hints, ", "), ". Any key clears this.")]
