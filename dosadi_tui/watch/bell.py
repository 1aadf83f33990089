"""Calling the operator: the terminal's bell, and its notification on the desktop."""

import os
import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from textual.app import App

from dosadi_tui.watch.entries import LogEntry
from dosadi_tui.watch.incidents import sentence
from sim.core.text import printable
from sim.supervision.approvals import HeldCall
from sim.supervision.events import MONITORS, OVER_BUDGET

_BREACHES = {OVER_BUDGET, "surge", *(monitor.breached for monitor in MONITORS)}
_QUIET_SECONDS = 2.0
"""A fleet that runs away breaches many caps at once."""


class Bell:
    """Rings for every call that waits, and for breaches by real agents since it was made."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._since = datetime.now(UTC)
        self._quiet_until = 0.0

    def ring_for_calls(self, calls: Sequence[HeldCall]) -> None:
        if calls:
            self._ring(f"{calls[0].task} waits for approval of {calls[0].tool}")

    def ring_for_breaches(self, entries: Iterable[LogEntry]) -> None:
        for entry in entries:
            is_news = entry.tick is None and entry.time and entry.time >= self._since
            if entry.kind in _BREACHES and is_news and time.monotonic() >= self._quiet_until:
                self._quiet_until = time.monotonic() + _QUIET_SECONDS
                self._ring(sentence(entry))

    def _ring(self, text: str) -> None:
        self._app.bell()
        if driver := self._app._driver:  # Textual has no public way to send a sequence.
            driver.write(notification(text))


def notification(text: str) -> str:
    """Most terminals take OSC 9, and a few only OSC 777. Some would show both."""
    text = printable(text, 200)
    if "VTE_VERSION" in os.environ or os.environ.get("TERM", "").startswith("rxvt"):
        return f"\x1b]777;notify;Dosadi;{text}\a"
    return f"\x1b]9;Dosadi: {text}\a"
