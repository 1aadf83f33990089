"""The monitor as its screens and dialogs see it. `MonitorApp` has the methods' documentation."""

import contextlib
from collections.abc import Iterator
from typing import Protocol, TypeVar, cast

from textual.dom import DOMNode
from textual.screen import Screen

from dosadi_tui.protocol.debrief import RunText
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.request import Request
from dosadi_tui.protocol.wire import WorkerGoneError
from dosadi_tui.text.page import Link
from dosadi_tui.ui.host import Host
from sim.core.errors import DosadiError
from sim.debrief.report import Debrief

T = TypeVar("T")
S = TypeVar("S", bound=Screen[None])


class Monitor(Host, Protocol):
    frame: Frame
    reveals: bool
    plotted: dict[str, str] | None
    debriefed: tuple[RunText, Debrief] | None

    @property
    def link(self) -> Link | None: ...

    async def call(self, request: Request[T]) -> T: ...
    async def toggle_reveals(self) -> None: ...
    async def detach(self) -> None: ...
    def bring_up(self, kind: type[S]) -> S: ...
    def open(self, link: Link, *, raw: bool = False) -> None: ...
    def offer_rewind(self, tick: int) -> None: ...
    def acknowledge(self, ids: list[str]) -> None: ...


def monitor_of(node: DOMNode) -> Monitor:
    return cast(Monitor, node.app)


@contextlib.contextmanager
def telling_refusals(monitor: Monitor) -> Iterator[None]:
    """Around a request that no key asked for, so that whatever keeps making it goes on."""
    try:
        yield
    except WorkerGoneError:
        pass  # The app says so, and offers the autosave.
    except DosadiError as error:
        monitor.say(str(error), "error")
