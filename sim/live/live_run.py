"""A run as the monitor's worker holds it: checkpointed, autosaved, and open to other terminals."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic, perf_counter

import attrs

from sim import commands
from sim.breakpoints import Breakpoint
from sim.commands import Command
from sim.core.clock import when
from sim.core.errors import InputError
from sim.core.records import Record
from sim.live import replay
from sim.live.abandoned import AbandonedFuture
from sim.live.notices import Notice
from sim.live.run_folder import RunFolder
from sim.live.slices import advance_for
from sim.live.writer import Writer
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.folders import ABANDONED, path_for, saves_folder
from sim.storage.savefile import write_save
from sim.storage.start import Start
from sim.supervision.switchboard import Request

AUTOSAVE_SECONDS = 30.0
WORK_PER_CHECKPOINT = 60
"""A checkpoint is taken once this many times its own cost has gone into running: under 2%."""


class SaveExistsError(InputError):
    """Ask the user, and save again with `overwrite`."""


@attrs.frozen
class Rewind:
    copy: Simulation
    start: int
    goal: int

    @property
    def progress(self) -> float:
        return (self.copy.tick - self.start) / max(1, self.goal - self.start)


class LiveRun:
    """Call `tend` about ten times a second, paused or not, and `close` at the end."""

    sim: Simulation
    folder: RunFolder
    rewind: Rewind | None
    abandoned: AbandonedFuture | None
    """That of the last branch."""
    _future: Capture | None
    """The run at its frontier, while its past is being replayed."""
    _autosaved: object
    _checked: object

    def __init__(
        self, sim: Simulation, saves: Path, clock: Callable[[], float] = monotonic
    ) -> None:
        self.saves = saves
        self.generation = -1
        """Rises whenever `sim` is replaced, by a load or a rewind. The first run's is 0."""
        self.notices: list[Notice] = []
        self.writer = Writer()
        self._clock = clock
        self._begin(sim)

    @classmethod
    def open(cls, start: Start) -> "LiveRun":
        return cls(Simulation.open(start), saves_folder(start.saves))

    def advance(self, goal: int, seconds: float) -> Breakpoint | None:
        """Run towards tick `goal` for about `seconds`. Returns the breakpoint that stopped it."""
        began = perf_counter()
        tripped = advance_for(self.sim, goal, seconds, self.sim.breakpoints)
        self._count_work(self.sim, perf_counter() - began)
        return tripped

    def apply(self, command: Command, by: str = "operator") -> None:
        """Raises `InputError`. After a rewind, this starts a branch in a folder of its own."""
        self.cancel_rewind()
        self.sim.apply(command, by)
        self._publish()

    def tend(self) -> Breakpoint | None:
        """Serve other terminals, autosave when due, and check what commands have brought about."""
        for request in self.folder.switchboard.poll():
            self._serve(request)
        self._publish()
        self.notices += self.writer.collect()
        if self._clock() - self._autosaved_at >= AUTOSAVE_SECONDS and not self.writer.busy:
            self.autosave()
        if self._checked == (state := (len(self.sim.journal), len(self.sim.breakpoints))):
            return None
        self._checked = state
        return self.sim.check(self.sim.breakpoints)

    def take_notices(self) -> list[Notice]:
        notices, self.notices = self.notices, []
        return notices

    def save(self, name: str, overwrite: bool = False) -> Path:
        """Capture now and write in the background. A notice tells how that went."""
        path = path_for(self.saves, name)
        if not overwrite and path.exists():
            raise SaveExistsError(f"There is a save called {path.stem} already.")
        capture = self.sim.capture()

        def write() -> Path:
            write_save(path, capture)
            return path

        self.writer.submit(write, f"Saved {when(capture.tick)} as {path.stem}")
        return path

    def autosave(self) -> None:
        """Unless nothing has changed since the last one."""
        self._autosaved_at = self._clock()
        if self._autosaved != (state := self._fingerprint()) or self.writer.autosave_failing:
            self._autosaved = state
            self.writer.submit(partial(self.folder.autosave, self.sim.capture()), automatic=True)

    def load(self, start: Start) -> None:
        """Replace the run with a save or a scenario. On `InputError` the run is untouched."""
        self.notices += self.writer.collect(block=True)  # it may name a save still being written
        self._replace(Simulation.open(attrs.evolve(start, saves=self.saves)))

    def restart(self) -> None:
        """The same seed and timeline from tick 0, with the settings now in force."""
        fresh = Simulation(attrs.evolve(self.sim.scenario, settings=self.sim.settings))
        fresh.breakpoints = [attrs.evolve(point, holding=False) for point in self.sim.breakpoints]
        self._replace(fresh)

    def begin_rewind(self, tick: int) -> None:
        """Then call `continue_rewind` until `rewind` is None. Until then `sim` stays as it is."""
        copy = replay.start_replay(self.sim, tick, self.checkpoints)
        self.rewind = Rewind(copy, copy.tick, tick)

    def continue_rewind(self, seconds: float) -> None:
        if (rewind := self.rewind) is None:
            return
        began = perf_counter()
        advance_for(rewind.copy, rewind.goal, seconds)
        self._count_work(rewind.copy, perf_counter() - began)
        if rewind.copy.tick < rewind.goal:
            return
        self.autosave()
        if not self.sim.replaying:
            self._future = self.sim.capture()
            self.checkpoints.add(self._future)
        replay.finish_replay(self.sim, rewind.copy)
        self._adopt(rewind.copy, past=False)

    def cancel_rewind(self) -> None:
        self.rewind = None

    def close(self) -> None:
        self.autosave()
        self.notices += self.writer.collect(block=True)
        self.writer.close()
        self.folder.switchboard.close()

    def _begin(self, sim: Simulation) -> None:
        self.checkpoints = replay.Checkpoints()
        self._checkpoint(sim)
        self.abandoned, self._future = None, self.checkpoints.kept[0] if sim.replaying else None
        self.folder = RunFolder(self.saves, sim, self._complain)
        self._adopt(sim, past=True)
        self._autosaved = None
        self._autosaved_at = self._clock()
        self.notices += [Notice(warning) for warning in sim.warnings]

    def _replace(self, sim: Simulation) -> None:
        self.autosave()
        self.folder.switchboard.close()
        self._begin(sim)

    def _adopt(self, sim: Simulation, past: bool) -> None:
        self.sim, sim.on_branch = sim, self._branch
        sim.attach(self._record, past=past)
        self.rewind = None
        self.generation += 1
        self._checked = None
        self._publish()

    def _branch(self) -> None:
        assert self._future
        self.abandoned = AbandonedFuture(self._future, self.folder.path / ABANDONED)
        self._future = None
        text = f"A branch begins. The future that it replaces is saved in {self.folder.path.name}"
        self.writer.submit(self.abandoned.write, text)
        self.checkpoints.drop_future(self.sim.tick, self.sim.applied - 1)
        self.folder.switchboard.close()
        self.folder = RunFolder(self.saves, self.sim, self._complain)

    def _count_work(self, sim: Simulation, seconds: float) -> None:
        self._work += seconds
        if self._work >= WORK_PER_CHECKPOINT * self._checkpoint_cost:
            self._checkpoint(sim)

    def _checkpoint(self, sim: Simulation) -> None:
        began = perf_counter()
        self.checkpoints.add(sim.capture())
        self._work, self._checkpoint_cost = 0.0, perf_counter() - began

    def _serve(self, request: Request) -> None:
        switchboard, reason = self.folder.switchboard, request.reason[:500]
        try:
            if request.kind == "lockdown":
                self.apply(commands.Lockdown(request.on, reason), request.by)
            elif request.kind == "halt":
                self.apply(commands.Halt(request.target, reason), request.by)
            else:
                self.apply(commands.Resume(request.target), request.by)
        except InputError as error:
            switchboard.confirm(request, str(error))
        else:
            switchboard.confirm(request)

    def _publish(self) -> None:
        entry, halts = self.sim.lockdown_entry(), self.sim.world.store.halts
        if entry and isinstance(entry.command, commands.Lockdown):
            reason = entry.command.reason
            self.folder.switchboard.publish(True, when(entry.tick), entry.by, reason, halts)
        else:
            self.folder.switchboard.publish(False, halts=halts)

    def _record(self, record: Record) -> None:
        self.folder.record(record, self.sim.last_entry.by if self.sim.last_entry else "")

    def _complain(self, text: str) -> None:
        self.notices.append(Notice(text, "error"))

    def _fingerprint(self) -> object:
        sim, history = self.sim, self.sim.history
        marks = frozenset(history.unread), frozenset(history.acknowledged)
        return self.generation, sim.tick, sim.applied, marks, repr(sim.breakpoints)
