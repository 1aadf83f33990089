"""One client as the handlers see it: who it is, and all that the worker keeps for it alone."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

from dosadi_tui.worker.frames.cursor import Cursor
from dosadi_tui.worker.session import Session
from sim.commands import Command
from sim.lab.export import Export
from sim.live.live_run import LiveRun
from sim.live.notices import Notice
from sim.simulation import Simulation
from sim.storage.capture import Capture

T = TypeVar("T")
Later: TypeAlias = Generator[float, None, T]
"""What a handler returns that cannot answer at once. It yields the seconds that it can be left
for, is resumed after each slice of the run, and returns its reply."""


class Client:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.name = "operator"
        """The author of its commands."""
        self.cursor = Cursor(session)
        self.export: Export | None = None
        """The one that it has begun and not finished."""
        self.replaced_future: tuple[Capture, Simulation] | None = None
        """Kept unpacked while it compares a branch, since unpacking a large colony is slow."""

    @property
    def run(self) -> LiveRun:
        return self.session.run

    @property
    def sim(self) -> Simulation:
        return self.session.sim

    def apply(self, command: Command) -> None:
        """Carry out and journal a command in this client's name, or raise `InputError`."""
        self.session.apply(command, self.name)

    def tell(self, text: str) -> None:
        self.cursor.tell(Notice(text))

    def leave(self) -> None:
        if self.export:
            self.export.cancel()  # It puts back the results that were to be replaced.
