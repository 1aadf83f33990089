"""A run's complete records in a folder, with the scenario that repeats the run.

A run remembers only its recent past, so the records up to the present come from a replay.
"""

import contextlib
import filecmp
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import attrs
import tomli_w

from sim.core.clock import LAST_DAY, ticks
from sim.core.errors import InputError
from sim.core.files import read_text, write_atomic
from sim.core.records import Record
from sim.governance.series import DayRecord
from sim.history import order_of
from sim.journal import merged
from sim.lab.councillor_days import councillor_days
from sim.lab.record_files import COUNCILLORS, DAILY, RECORD_FILES, RecordFiles
from sim.live.housekeeping import is_run_folder
from sim.live.run_folder import GRAVEYARD
from sim.live.slices import advance_for
from sim.settings.scenario import Scenario, to_table
from sim.simulation import Simulation
from sim.storage import places, trash
from sim.storage.capture import Capture
from sim.storage.folders import saves_folder
from sim.storage.opening import resolve
from sim.storage.places import PlaceError, TakenError, present
from sim.storage.start import StartOptions
from sim.supervision import disk
from sim.supervision.layout import LOG

SCENARIO, SUMMARY = "scenario.toml", "summary.json"
FILES = (*RECORD_FILES, SCENARIO, SUMMARY)
_BEGINNINGS = {
    DAILY: rb"day,tick,",
    COUNCILLORS: rb"day,tick,",
    LOG: rb"{",
    GRAVEYARD: rb"SQLite",
    SCENARIO: rb'name = ".*"\nseed = \d+\n',
    SUMMARY: rb'{\n(  ".*\n)*?  "digest": ',
}
"""How an export's files begin, which tells them from others of the same names."""
_RECORDS_BEGINNING = rb'{"day": '
_HEAD_BYTES = 4096
_MOST_SUMMARY_BYTES = 10_000_000


class Export:
    """Call `catch_up` until it returns True, then `finish`. `cancel` undoes it at any point.

    Raises `TakenError` if the folder holds results already, and `PlaceError` if it is unusable.
    With `overwrite`, those results go to the trash of `saves`.
    """

    def __init__(
        self, capture: Capture, folder: Path, overwrite: bool = False, saves: Path | None = None
    ) -> None:
        self.folder = folder = folder.absolute()
        self.replaced = ""
        """After `finish`: where the earlier results have gone, if there were any."""
        self._saves = saves_folder(saves)
        self.warning = ""
        """Why the records do not begin at tick 0, if they do not."""
        self._capture = capture
        self._run: Simulation
        self._caught_up = self._followed = self._closed = False
        self._made_folder = not present(folder.parent, [folder.name])
        self._aside = self._clear(overwrite)
        self._files = RecordFiles(folder)
        try:
            self._begin()
            self._raise_failure()
            write_atomic(folder / SCENARIO, scenario_text(repeatable(capture)))
        except BaseException:
            self.cancel()
            raise

    @property
    def tick(self) -> int:
        """How far the records reach."""
        return self._run.tick

    @property
    def progress(self) -> float:
        return min(1.0, self.tick / self._capture.tick) if self._capture.tick else 1.0

    @property
    def failure(self) -> str:
        """Why nothing more can be written. `finish` raises it."""
        return str(self._files.failure or "")

    def catch_up(self, seconds: float) -> bool:
        """Replay for about `seconds`. True once that is over, and `finish` is due."""
        if not self._caught_up:
            advance_for(self._run, self._capture.tick, seconds)
            self._caught_up = self.tick == self._capture.tick
            if self._caught_up and self._run.digest() != self._capture.digest:
                self._settle_for_history("A replay of this run does not arrive at its state.")
        return self._caught_up or bool(self.failure)

    @contextlib.contextmanager
    def following(self, run: Simulation) -> Iterator[None]:
        """Once caught up, take the records of `run`, which was captured, as it goes on."""
        if given := run.journal[len(self._capture.journal) :]:  # While it was catching up.
            self._run.follow([*self._run.journal[: self._run.applied], *given], 0)
        self._run, self._followed = run, True
        run.attach(self._write, replays=True, past=False)
        try:
            yield
        finally:
            run.detach(self._write)

    def finish(self) -> None:
        """Raises `StorageError` if anything could not be written, and then `cancel` still works."""
        self._files.close()
        self._raise_failure()
        if self._followed:  # The scenario must also repeat the commands and answers since then.
            write_atomic(self.folder / SCENARIO, scenario_text(repeatable(self._run.capture(b""))))
        summary = {**self._run.summary(), "complete": not self.warning}
        write_atomic(self.folder / SUMMARY, json.dumps(summary, indent=2) + "\n")
        self._closed = True
        if self._aside:
            self._retire(self._aside)

    def cancel(self) -> None:
        """Leave the folder as it was found. After `finish`, this does nothing."""
        if self._closed:
            return
        self._closed = True
        self._remove_files(*FILES)
        with contextlib.suppress(OSError):
            if self._aside:
                self._aside.move_out(self.folder)
            elif self._made_folder:
                self.folder.rmdir()

    def _clear(self, overwrite: bool) -> trash.Trashed | None:
        """Move earlier results to the trash, from where `cancel` brings them back."""
        folder = self.folder
        places.check_folder(folder)
        if is_run_folder(folder):
            raise PlaceError(f"{folder} holds a monitor's audit log. Choose another place.")
        places.check_no_agents(folder)
        for name in (taken := present(folder, FILES)):
            if (folder / name).is_dir():
                raise PlaceError(f"{folder / name} is a folder. Choose another place.")
            # A log or a graveyard looks the same whoever wrote it, so it needs an export around it.
            if not _is_exported(folder / name) or (name in (LOG, GRAVEYARD) and DAILY not in taken):
                raise places.not_ours(folder / name)
            places.check_writable(folder / name)
        if taken and not overwrite:
            raise TakenError(f"{folder} holds results already, such as {taken[0]}.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise places.unwritable(folder, error) from None
        return places.set_aside(folder, taken, self._saves)

    def _retire(self, earlier: trash.Trashed) -> None:
        """The earlier results stay in the trash, unless the new ones are the very same."""
        names = present(aside := earlier.content, FILES)
        for name in names:
            with contextlib.suppress(OSError):
                shutil.copymode(aside / name, self.folder / name)
        disk.make_private(self.folder / LOG)
        if filecmp.cmpfiles(aside, self.folder, names, shallow=False)[0] == names:
            earlier.erase()
        else:
            self.replaced = places.replaced(earlier)

    def _begin(self) -> None:
        # The timeline is held back, so that tick 0's commands are heard each with its author.
        self._run = Simulation(attrs.evolve(self._capture.scenario, timeline=()))
        self._run.attach(self._write, replays=True)
        self._run.follow(repeatable(self._capture).timeline, 0, self._capture.answers)

    def _settle_for_history(self, why: str) -> None:
        self.warning = f"{why} Of its past, the export has only the records that the run has kept."
        self._remove_files(*RECORD_FILES)
        self._files = RecordFiles(self.folder)
        self._run, self._caught_up = Simulation(self._capture), True
        history = self._run.history
        for record in (*sorted(history.records(), key=order_of), *history.days):
            self._files.write(record)

    def _remove_files(self, *names: str) -> None:
        self._files.close()
        for name in names:
            with contextlib.suppress(OSError):
                (self.folder / name).unlink()

    def _write(self, record: Record) -> None:
        if isinstance(record, DayRecord):
            for row in councillor_days(self._run.world):
                self._files.write(row)
        self._files.write(record, self._run.last_entry.by if self._run.last_entry else "")

    def _raise_failure(self) -> None:
        if self._files.failure:
            raise self._files.failure


def _is_exported(path: Path) -> bool:
    try:
        with disk.open_regular(path) as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    return not head or bool(re.match(_BEGINNINGS.get(path.name, _RECORDS_BEGINNING), head))


def repeatable(capture: Capture) -> Scenario:
    """The scenario with the journal written into its timeline. At one tick, the journal is last."""
    entries = merged(capture.scenario.timeline, capture.journal)
    return attrs.evolve(capture.scenario, timeline=tuple(entries), answers=capture.answers)


def scenario_text(scenario: Scenario) -> str:
    return tomli_w.dumps({"name": scenario.name, **to_table(scenario)})


def exported_scenario(folder: Path) -> Scenario:
    """The scenario that repeats the run which was exported to `folder`."""
    return resolve(StartOptions(str(folder / SCENARIO))).scenario


def exported_end(folder: Path) -> tuple[int, str]:
    """The tick at which an exported run ended, and its digest."""
    text = read_text(folder / SUMMARY, _MOST_SUMMARY_BYTES)
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"tick": int(tick), "digest": str(digest)} if 0 <= tick <= ticks(LAST_DAY):
                return tick, digest
    raise InputError(f"{folder / SUMMARY} is damaged. Export the run again.")
