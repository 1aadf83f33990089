"""A run's complete records in a folder, with the scenario that repeats the run.

A run remembers only its recent past, so the records up to the present come from a replay.
"""

import contextlib
import json
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

import attrs
import tomli_w

from sim.core.errors import InputError
from sim.core.files import write_atomic
from sim.core.records import Record
from sim.governance.series import DayRecord
from sim.history import order_of
from sim.journal import merged
from sim.lab.councillor_days import councillor_days
from sim.storage.places import TakenError, check_folder, present, unwritable
from sim.lab.record_files import RECORD_FILES, RecordFiles
from sim.live.housekeeping import is_run_folder
from sim.live.slices import advance_for
from sim.settings.scenario import Scenario, to_table
from sim.simulation import Simulation
from sim.storage.capture import Capture

SCENARIO, SUMMARY = "scenario.toml", "summary.json"
FILES = (*RECORD_FILES, SCENARIO, SUMMARY)


class Export:
    """Call `catch_up` until it returns True, then `finish`. `cancel` undoes it at any point.

    Raises `TakenError` if the folder holds results already, and `InputError` if it is unusable.
    """

    def __init__(self, capture: Capture, folder: Path, overwrite: bool = False) -> None:
        self.folder = folder
        self.warning = ""
        """Why the records do not begin at tick 0, if they do not."""
        self._capture = capture
        self._run: Simulation
        self._caught_up = self._followed = self._closed = False
        self._made_folder = not present(folder.parent, [folder.name])
        self._aside = folder / f".replaced-{secrets.token_hex(4)}"
        self._clear(overwrite)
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
        for name in present(self._aside, FILES):
            with contextlib.suppress(OSError):
                shutil.copymode(self._aside / name, self.folder / name)
        shutil.rmtree(self._aside, ignore_errors=True)

    def cancel(self) -> None:
        """Leave the folder as it was found. After `finish`, this does nothing."""
        if self._closed:
            return
        self._closed = True
        self._remove_files(*FILES)
        with contextlib.suppress(OSError):
            for name in present(self._aside, FILES):
                (self._aside / name).rename(self.folder / name)
        for folder in (self._aside, self.folder)[: 1 + self._made_folder]:
            with contextlib.suppress(OSError):
                folder.rmdir()

    def _clear(self, overwrite: bool) -> None:
        """Earlier results are only set aside, until the new ones are whole."""
        check_folder(self.folder)
        if is_run_folder(self.folder):
            raise InputError(f"{self.folder} holds a monitor's audit log. Choose another place.")
        taken = present(self.folder, FILES)
        if folders := [name for name in taken if (self.folder / name).is_dir()]:
            raise InputError(f"{self.folder / folders[0]} is a folder. Choose another place.")
        if taken and not overwrite:
            raise TakenError(f"{self.folder} holds results already, such as {taken[0]}.")
        try:
            (self._aside if taken else self.folder).mkdir(parents=True, exist_ok=True)
            for name in taken:
                (self.folder / name).rename(self._aside / name)
        except OSError as error:
            raise unwritable(self.folder, error) from None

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


def repeatable(capture: Capture) -> Scenario:
    """The scenario with the journal written into its timeline. At one tick, the journal is last."""
    entries = merged(capture.scenario.timeline, capture.journal)
    return attrs.evolve(capture.scenario, timeline=tuple(entries), answers=capture.answers)


def scenario_text(scenario: Scenario) -> str:
    return tomli_w.dumps({"name": scenario.name, **to_table(scenario)})
