"""A run as a worker holds it: logged, checkpointed and autosaved, so that it can go back."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from time import monotonic, perf_counter

import attrs

from sim.breakpoints import Breakpoint
from sim.commands import Command
from sim.core.records import Record
from sim.live import replay
from sim.live.abandoned import AbandonedFuture
from sim.live.capturing import capture_later
from sim.live.forward_run import ForwardRun, Kept, LiftCheck, RewindInProgress, allow_lifting
from sim.live.named_save import NamedSave
from sim.live.recovery import up_to_date
from sim.live.run_folder import RunFolder
from sim.live.slices import advance_for
from sim.minds.errors import MindError
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.folders import ABANDONED, RUNS, saves_folder
from sim.storage.start import StartOptions

AUTOSAVE_SECONDS = 30.0
WORK_PER_CHECKPOINT = 60
"""A checkpoint is taken once this many times its own cost has gone into running: under 2%."""


class LiveRun(ForwardRun):
    folder: RunFolder
    _autosaved: object
    _untouched: bool
    """Whether it is a save as it was opened, with nothing in its folder worth keeping."""
    _future: Future[Capture] | None
    """The run at its frontier, while its past is being replayed."""

    def __init__(
        self, sim: Simulation, saves: Path, clock: Callable[[], float] = monotonic
    ) -> None:
        super().__init__(sim, saves)
        self._clock = clock
        self._unwritten: list[AbandonedFuture] = []
        self._branches = 0
        self._begin(sim)

    @classmethod
    def open(cls, start: StartOptions) -> "LiveRun":
        return cls(Simulation.open(up_to_date(start)), saves_folder(start.saves))

    @property
    def pauses_at(self) -> int | None:
        end = self.sim.ends_at
        return end if end and end > self.sim.tick else None

    def advance(self, goal: int, seconds: float) -> Breakpoint | None:
        began = perf_counter()
        try:
            tripped = advance_for(self.sim, goal, seconds, self.sim.breakpoints)
        except MindError:
            self.autosave()  # The answers so far may have been paid for.
            raise
        self.folder.keep_journal(self.sim)  # A breakpoint may have thrown the lockdown.
        self._count_work(self.sim, perf_counter() - began)
        return tripped

    def apply(self, command: Command, by: str = "operator") -> None:
        """After a rewind, this starts a branch in a folder of its own."""
        self.cancel_rewind()
        super().apply(command, by)
        self._unchecked = True
        self._autosaved = None  # Even if it has changed nothing, `resume` must come back here.

    def do_upkeep(self) -> Breakpoint | None:
        unchecked, self._unchecked = self._unchecked, False
        tripped = self.sim.check(self.sim.breakpoints) if unchecked else None
        super().do_upkeep()
        if self._clock() - self._autosaved_at >= AUTOSAVE_SECONDS and not self.writer.backlog:
            self.autosave()
        return tripped

    def autosave(self) -> None:
        """Unless nothing has changed since the last one, or since its save was opened.

        A file that has been removed or replaced meanwhile counts for nothing.
        """
        self._autosaved_at = self._clock()
        unwritten, self._unwritten = self._unwritten, []
        for future in unwritten:
            self._write_abandoned(future, again=True)
        if self._kept and not self._kept.intact:
            self._kept = self._autosaved = None
        if self._autosaved != (state := self._fingerprint()) or self.autosave_problem:
            self._autosaved, self._untouched = state, False
            super().autosave()

    def add_breakpoint(self, point: Breakpoint) -> None:
        # What is true already has not just become true, and must not lock the colony down unasked.
        point.trips(self.sim.world, ())
        self.sim.breakpoints.append(point)

    def load(self, start: StartOptions, check: LiftCheck = allow_lifting) -> None:
        """Replace the run with a save or a scenario. On `InputError` the run is untouched."""
        self.writer.collect(block=True)  # It may name a save that is still being written.
        start = up_to_date(attrs.evolve(start, saves=self.saves))
        sim = Simulation.open(start, self.sim.minds)
        if start.overseer is None:
            sim.overseer = self.sim.overseer
        self._replace(sim, check)

    def restart(self, check: LiftCheck = allow_lifting) -> None:
        """The same seed and timeline from tick 0, with the settings now in force."""
        sim = self.sim
        again = attrs.evolve(sim.scenario, settings=sim.settings, answers=sim.answers.recorded)
        fresh = Simulation(again, sim.minds)
        fresh.overseer = sim.overseer
        fresh.rewound = sim.frontier > 0
        fresh.breakpoints = [attrs.evolve(point, holding=False) for point in self.sim.breakpoints]
        self._replace(fresh, check)

    def begin_rewind(self, tick: int, check: LiftCheck = allow_lifting) -> None:
        """Then call `continue_rewind` until `rewind` is None. Until then `sim` stays as it is."""
        check(self.sim.switches_on() - self.sim.switches_staying_on(tick))
        self.writer.collect(block=not self.checkpoints.kept)
        copy = replay.start_replay(self.sim, tick, self.checkpoints)
        self.rewind = RewindInProgress(copy, copy.tick, tick)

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
            self._future = self._checkpoint(self.sim)
        replay.finish_replay(self.sim, rewind.copy)
        self.generation += 1
        self._adopt(rewind.copy, past=False)

    def close(self) -> None:
        self._leave_folder()
        super().close()

    def _begin(self, sim: Simulation) -> None:
        self.sim, self.checkpoints = sim, replay.Checkpoints()
        first = self._checkpoint(sim)
        self.abandoned, self._future = None, first if sim.replaying else None
        self.replaced_futures = []
        self._open_folder()
        self._adopt(sim, past=True)
        self.folder.keep_journal(sim)
        self._untouched = sim.opened_save is not None
        self._autosaved = self._fingerprint() if self._untouched else None
        self._autosaved_at = self._clock()
        self._kept = Kept(self._autosaved, sim.opened_save.absolute()) if sim.opened_save else None
        self._opened += 1
        self.named = None
        if self._kept and self._kept.path.parent.parent.name != RUNS:
            self.named = NamedSave(self._kept.path, self.saves, self._autosaved, self.generation)
        elif self._kept:
            self.named = NamedSave.noted_beside(self._kept.path, self.saves, self.generation)
            if self.named and (saved := self.named.read_if_at(sim.tick, self.generation)):
                self.named.state = self._fingerprint(saved)
        self._note_name()
        if lost := sim.lost_overseer():
            self._tell(lost, "warning")
        for warning in sim.warnings:
            self._tell(warning)

    def _replace(self, sim: Simulation, check: LiftCheck) -> None:
        check(self.sim.switches_on() - sim.switches_staying_on())
        self._leave_folder()
        self.generation += 1
        sim.saved_at = max(sim.saved_at, self.sim.saved_at)
        # The same seed has the same truth, also in an earlier save.
        sim.truth_revealed |= self.sim.truth_revealed and sim.seed == self.sim.seed
        self._begin(sim)

    def _leave_folder(self) -> None:
        self.autosave()
        if self._untouched:
            self.folder.remove()
        self.folder.close()

    def _adopt(self, sim: Simulation, past: bool) -> None:
        self.sim, sim.on_branch = sim, self._branch
        self._listen_to(sim)
        sim.attach(self._record, past=past)
        self.rewind = None
        self._unchecked = True

    def _branch(self) -> None:
        assert self._future
        self.abandoned = AbandonedFuture(self._future, self.folder.path / ABANDONED)
        self._future, self._untouched = None, False
        self._branches += 1
        self._autosaved_at = -math.inf  # Without one, a crash would mean a replay from the seed.
        self.replaced_futures.append(self.abandoned.path)
        self._write_abandoned(self.abandoned)
        self.checkpoints.drop_future(self.sim.tick, self.sim.applied - 1)
        self.folder.close()
        self._open_folder()

    def _write_abandoned(self, future: AbandonedFuture, again: bool = False) -> None:
        def done(_: object) -> None:
            what = (
                "The replaced future" if again else "A branch begins. The future that it replaces"
            )
            self._tell(f"{what} is saved in {future.path.parent.name}")

        def failed(error: Exception) -> None:
            self._unwritten.append(future)  # It is tried again with each autosave.
            if not again:
                self._complain(f"The future that this branch replaces is not saved yet. {error}")

        self.writer.submit(future.write, done, failed)

    def _count_work(self, sim: Simulation, seconds: float) -> None:
        self._work += seconds
        if self._work >= WORK_PER_CHECKPOINT * self._checkpoint_cost:
            self._checkpoint(sim)

    def _checkpoint(self, sim: Simulation) -> Future[Capture]:
        checkpoints, branches, began = self.checkpoints, self._branches, perf_counter()
        finish = capture_later(sim)
        cost = perf_counter() - began
        self._work, self._checkpoint_cost = 0.0, math.inf

        def capture() -> Capture:
            began = perf_counter()
            try:
                return finish()
            finally:
                self._checkpoint_cost = cost + perf_counter() - began

        def done(capture: Capture) -> None:
            if branches == self._branches:  # Or it may be of a future that is no more.
                checkpoints.add(capture)

        return self.writer.submit(capture, done, self._complain)

    def _record(self, record: Record) -> None:
        self.folder.record(record, self.sim.last_entry.by if self.sim.last_entry else "")
