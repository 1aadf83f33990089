"""The run of `dosadi run`: it has an end, and keeps nothing that it was not asked to."""

from collections.abc import Sequence
from pathlib import Path

from sim.breakpoints import Breakpoint
from sim.commands import Command, Entry
from sim.live.forward_run import ForwardRun
from sim.live.run_folder import RunFolder
from sim.live.slices import advance_for
from sim.simulation import Simulation


class HeadlessRun(ForwardRun):
    def __init__(self, sim: Simulation, saves: Path, end: int, until: Sequence[Breakpoint]) -> None:
        super().__init__(sim, saves)
        self.end, self.until = end, until
        self.met: Breakpoint | None = None
        """The condition that has ended it early."""
        self.outside_commands: list[Entry] = []
        self.held = False
        """Whether it stands still for now, and only takes commands."""

    @property
    def over(self) -> bool:
        return self.met is not None or self.sim.tick >= self.end

    def advance(self, goal: int, seconds: float) -> None:
        if not self.held:
            self.met = self.met or advance_for(self.sim, min(goal, self.end), seconds, self.until)

    def apply(self, command: Command, by: str = "operator") -> None:
        before = self.sim.last_entry
        super().apply(command, by)
        if (entry := self.sim.last_entry) and entry is not before:
            self.outside_commands.append(entry)
            self.met = self.met or self.sim.check(self.until)

    def close(self) -> None:
        """Its folder held the commands from outside in case of a kill, and perhaps no more."""
        super().close()
        if self.folder and not (self.last_autosave or self.autosave_problem):
            self.folder.remove()

    def _open_folder(self) -> RunFolder:
        """Its audit log stays where it is, in the export."""
        folder = super()._open_folder()
        self.log_folders.rotate()
        return folder
