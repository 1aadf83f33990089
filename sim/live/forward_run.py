"""What every live run can do: go forward, take commands, and be saved without standing still."""

import contextlib
import secrets
from collections import deque
from collections.abc import Callable, Set
from pathlib import Path
from typing import NoReturn

import attrs

from sim.breakpoints import Breakpoint
from sim.colony.work_types import WorkType
from sim.commands import Command, Entry, Quarantine, describe
from sim.core.clock import when
from sim.core.errors import InputError, StorageError
from sim.core.files import real_path
from sim.core.notices import Notice, Severity
from sim.core.text import capital
from sim.live.abandoned import AbandonedFuture
from sim.live.capturing import save_later
from sim.live.named_save import NamedSave, file_version
from sim.live.naming import claimed, save_path
from sim.live.run_folder import RunFolder
from sim.live.writer import Writer
from sim.simulation import Simulation
from sim.storage.capture import Capture
from sim.storage.folders import RUNS, remember
from sim.storage.places import check_file
from sim.storage.start import StartOptions

_FOLDERS_REMEMBERED = 1000

LiftCheck = Callable[[Set[str]], object]
"""It is given the switches that a load, a restart or a rewind would lift, and may raise."""


def allow_lifting(_switches: Set[str]) -> None:
    """The `LiftCheck` that refuses nothing."""


@attrs.frozen
class RewindInProgress:
    copy: Simulation
    start: int
    goal: int

    @property
    def progress(self) -> float:
        return (self.copy.tick - self.start) / max(1, self.goal - self.start)


@attrs.frozen
class Kept:
    """A file that was found to hold the run in one `state`. Anybody may since have removed it."""

    state: object
    path: Path
    version: object = attrs.field(init=False)

    @version.default
    def _present_version(self) -> object:
        return file_version(self.path)

    @property
    def intact(self) -> bool:
        return self.version is not None and self.version == file_version(self.path)


class ForwardRun:
    """Call `do_upkeep` between slices, paused or not, and `close` at the end.

    This is all that `dosadi run` offers its viewers. `LiveRun` adds going back and starting over.
    """

    def __init__(self, sim: Simulation, saves: Path) -> None:
        self.sim = sim
        self.saves = saves.absolute()
        self.generation = 0
        """Rises whenever `sim` is replaced, by a load or a rewind."""
        self.folder: RunFolder | None = None
        self.latch = self.saves / RUNS / f".lockdown-{secrets.token_hex(4)}"
        """The file by which it can be locked down while it is busy."""
        self.log_folders: deque[Path] = deque(maxlen=_FOLDERS_REMEMBERED)
        """Those in which it has written an audit log, the present one last."""
        self.rewind: RewindInProgress | None = None
        self.abandoned: AbandonedFuture | None = None
        """The future that the last branch replaced."""
        self.replaced_futures: list[Path] = []
        """The file of each future that a branch has replaced since the run was opened."""
        self.writer = Writer()
        self.named: NamedSave | None = None
        """The save under whose name it was last saved or loaded."""
        self.last_autosave: Path | None = None
        self.autosave_problem = ""
        """Why the last autosave failed, if it did."""
        self._notices: list[Notice] = []
        self._kept: Kept | None = None
        self._opened = 0
        """How many runs it has begun, by a load or a restart."""
        remember(self.saves)
        self._listen_to(sim)

    def advance(self, goal: int, seconds: float) -> Breakpoint | None:
        """Run towards tick `goal` for about `seconds`. Returns the breakpoint that stopped it."""
        raise NotImplementedError

    def apply(self, command: Command, by: str = "operator") -> None:
        """Returns once it is on the disk, unless `folder.unrecorded`. Raises `InputError`."""
        self.sim.apply(command, by)
        if self.sim.journal:
            (self.folder or self._open_folder()).keep_journal(self.sim, at_once=True)

    def do_upkeep(self) -> Breakpoint | None:
        """Do what is due besides running. Returns a breakpoint that a command has tripped."""
        self.writer.collect()
        if self.named:
            self.named.follow()
        if self.folder:
            self.folder.keep_journal(self.sim)
        return None

    @property
    def pauses_at(self) -> int | None:
        """The tick ahead at which its scenario ends, if it is to pause there."""
        return None

    def take_notices(self) -> list[Notice]:
        notices, self._notices = self._notices, []
        return notices

    @property
    def kept_in(self) -> Path | None:
        """A file that holds the run exactly as it is now, if there is one."""
        kept = self._kept
        return kept.path if kept and kept.state == self._fingerprint() and kept.intact else None

    @property
    def unsaved(self) -> bool:
        """Whether the run differs from the save of its name. Autosaves do not count."""
        return not (self.named and self.named.there and self.named.state == self._fingerprint())

    def save(self, name: str, overwrite: bool = False, cwd: Path = Path()) -> Path:
        """Capture now and write in the background. A notice tells how that went.

        Raises `InputError` if the place is one that not even `overwrite` may take.
        """
        path, claim = save_path(name, self.saves, cwd), contextlib.ExitStack()
        check_file(path)
        if not (overwrite or self._goes_on_from(path)):
            claim.enter_context(claimed(path))
        state, save = self._fingerprint(), save_later(self.sim, path, self.saves)
        opened, generation = self._opened, self.generation
        text = f"Saved {when(self.sim.tick)} as {path.stem if path.parent == self.saves else path}"

        def write() -> str:
            with claim:
                return save()

        def done(replaced: str) -> None:
            self._kept = Kept(state, path)
            if opened == self._opened:  # Or another run has been loaded meanwhile.
                self.named = NamedSave(path, self.saves, state, generation)
                self._note_name()
            self._tell(f"{text}. {replaced}" if replaced else text)

        self.writer.submit(write, done, self._complain)
        return path

    def autosave(self) -> None:
        """Capture now and write in the background. Failure after failure is mentioned once."""
        folder = self.folder or self._open_folder()
        state, path = self._fingerprint(), folder.next_autosave()
        self._note_name()

        def done(_: object) -> None:
            self._kept, self.last_autosave, self.autosave_problem = Kept(state, path), path, ""
            folder.autosaved(path)

        def failed(error: StorageError) -> None:
            if not self.autosave_problem:
                self._complain(f"Autosave failed. {error}")
            self.autosave_problem = str(error)

        self.writer.submit(save_later(self.sim, path), done, failed)

    def close(self) -> None:
        self.writer.close()
        if self.folder:
            self.folder.close()

    def load(self, start: StartOptions, check: LiftCheck = allow_lifting) -> None:
        _only_forward()

    def restart(self, check: LiftCheck = allow_lifting) -> None:
        _only_forward()

    def add_breakpoint(self, point: Breakpoint) -> None:
        _only_forward()

    def begin_rewind(self, tick: int, check: LiftCheck = allow_lifting) -> None:
        _only_forward()

    def continue_rewind(self, seconds: float) -> None:
        _only_forward()

    def cancel_rewind(self) -> None:
        self.rewind = None

    def _goes_on_from(self, path: Path) -> bool:
        """Whether `path` is its own last save, and it has not been rewound since."""
        if (named := self.named) is None:
            return False
        named.follow()
        same = real_path(named.path) == real_path(path)
        return same and named.there and named.generation == self.generation

    def _note_name(self) -> None:
        if self.named and self.folder:
            self.named.note_in(self.folder.path, self.generation)

    def _open_folder(self) -> RunFolder:
        self.folder = RunFolder(self.saves, self.sim, self._complain, self.latch)
        self.log_folders.append(self.folder.path)
        return self.folder

    def _listen_to(self, sim: Simulation) -> None:
        sim.on_overruled, sim.on_unheeded = self._tell_overruled, self._tell_unheeded

    def _tell(self, text: str, severity: Severity = "information") -> None:
        self._notices.append(Notice(text, severity))

    def _tell_overruled(self, lift: Entry) -> None:
        lifting = describe(lift.command)
        if isinstance(lift.command, Quarantine):
            lifting = f"quarantine {WorkType(lift.command.work_type).label} off"
        what = f"At {when(lift.tick)}, the timeline's {lifting} was passed over"
        self._tell(f"{what}: only a person lifts what a person has thrown.", "warning")

    def _tell_unheeded(self, text: str) -> None:
        self._tell(capital(text), "warning")

    def _complain(self, problem: object) -> None:
        self._tell(str(problem), "error")

    def _fingerprint(self, saved: Capture | None = None) -> object:
        """What tells one state of the run from another: of the present one, or else of `saved`."""
        sim = saved or self.sim
        seen = frozenset(sim.history.unread), frozenset(sim.history.acknowledged)
        points = [(point.condition, point.lockdown) for point in sim.breakpoints]
        return self.generation, sim.tick, sim.applied, seen, points, sim.truth_revealed


def _only_forward() -> NoReturn:
    raise InputError(
        "`dosadi run` only goes forward, as its command line says. Save it, and open the save."
    )
