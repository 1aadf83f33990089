"""One client as the handlers see it: who it is, and all that the worker keeps for it alone."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from dosadi_tui.protocol.lifecycle import LASTING, Hello, version
from dosadi_tui.protocol.request import Query, Request
from dosadi_tui.worker.frames.cursor import Cursor
from dosadi_tui.worker.session import Session
from dosadi_tui.worker.wording import command_text
from sim.breakpoints import names_in
from sim.commands import Command
from sim.core.clock import when
from sim.core.errors import DosadiError, InputError
from sim.core.files import user_path
from sim.core.notices import Notice
from sim.core.text import printable
from sim.lab.export import Export
from sim.live.forward_run import ForwardRun
from sim.simulation import Simulation
from sim.storage.capture import Capture

T = TypeVar("T")
Later: TypeAlias = Generator[float, None, T]
"""What a handler returns that cannot answer at once. It yields the seconds that it can be left
for, is resumed after each slice of the run, and returns its reply."""


class Client:
    def __init__(self, session: Session, hello: Hello | None = None) -> None:
        self.session = session
        self.hello = hello
        self.owns_run = False
        """Whether the run ends when this client leaves."""
        self.cursor = Cursor(session)
        self.export: Export | None = None
        """The one that it has begun and not finished."""
        self.replaced_future: tuple[Capture | Path, Simulation] | None = None
        """Kept unpacked while it compares a branch, since unpacking a large colony is slow."""

    @property
    def name(self) -> str:
        return printable(self.hello.name, 40) if self.hello else ""

    @property
    def run(self) -> ForwardRun:
        return self.session.run

    @property
    def sim(self) -> Simulation:
        return self.session.sim

    def apply(self, command: Command, made: float | None = None) -> None:
        """Carry out and journal a command in this client's name, or raise `DosadiError`."""
        before = self.sim.last_entry
        self.session.apply(command, self.name, made)
        if self.sim.last_entry is not before:
            what = command_text(self.sim.view, command)
            text = f"At {when(self.sim.tick)}, by {self.name}: {what}"
            self.session.announce(Notice(text), but=self.cursor)

    def tell(self, text: str) -> None:
        self.cursor.tell(Notice(text))

    def path(self, typed: str) -> Path:
        """The file that its user means, who may be in another folder than the worker."""
        return Path(self.hello.cwd if self.hello else "") / user_path(typed)

    def hidden_names(self) -> set[str]:
        """Those that its conditions may not read, since it has not asked for the truth."""
        return set() if self.cursor.reveals else self.sim.view.veil.names

    def check_conditions(self, *conditions: str) -> None:
        """Raise `InputError` if one of them reads what this client is not shown."""
        names = (name for each in conditions for name in names_in(each))
        if hidden := sorted(self.hidden_names().intersection(names)):
            raise InputError(f"{hidden[0]} is hidden truth. Reveal the truth first, to use it.")

    def check_allowed(self, kind: type[Request[Any]]) -> None:
        hello = self.hello
        if (hello is None) != (kind is Hello):
            raise DosadiError("A client says hello once, and before anything else.")
        if hello and hello.version != version() and kind not in LASTING:
            name = self.session.registration.name
            raise DosadiError(
                "This run was started by another version of Dosadi, so it can only be locked or "
                f"stopped. To go on with it: dosadi stop {name}; dosadi resume"
            )
        if hello and hello.read_only and not issubclass(kind, Query):
            raise DosadiError("This screen is read-only. Attach without --read-only to do that.")

    def leave(self) -> None:
        self.session.screens.pop(self.cursor, None)
        if self.owns_run:
            self.session.ending = self.session.ending or "Its own monitor has closed."
        if self.export:
            self.export.cancel()  # It puts back the results that were to be replaced.
