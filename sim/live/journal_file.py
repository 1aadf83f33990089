"""A live run's journal on disk, so that a kill loses no command that was confirmed.

A run is a function of its scenario, its journal and its outside answers, so those are all that the
file needs, whatever the population. Each line is JSON: where the run stood, and the commands and
answers since the line before. The first line also holds the scenario. A branch has a new folder,
so the file only ever grows.
"""

import contextlib
import json
from datetime import datetime
from pathlib import Path

import attrs

from sim.core.clock import timestamp
from sim.core.errors import StorageError
from sim.core.files import append_synced, write_atomic
from sim.settings.answer_tables import answer_tables
from sim.settings.documents import Table
from sim.settings.scenario import entry_tables, to_table
from sim.simulation import Simulation
from sim.supervision import disk

JOURNAL = "journal.jsonl"


class JournalFile:
    def __init__(self, folder: Path, latch: Path | None) -> None:
        self.path = folder / JOURNAL
        self._latch = latch
        self._written: tuple[int, int] | None = None
        """How many commands and answers it holds. None if it must be written whole."""

    def holds(self, run: Simulation) -> bool:
        return self._written is not None and self._written[0] == len(run.journal)

    def write(self, run: Simulation) -> None:
        """Return once all the run's commands are on the disk, or raise `StorageError`."""
        written, self._written = self._written, None
        if written:
            with contextlib.suppress(StorageError):  # It may have been removed, or end in mid-line.
                append_synced(self.path, _line(run, *written))
                self._written = written
        if self._written is None:
            scenario = {"name": run.scenario.name, "description": run.scenario.description}
            first = {
                "scenario": scenario | to_table(run.scenario),
                "opened": str(run.opened_save.absolute()) if run.opened_save else "",
                "overseer": run.overseer,
                "latch": self._latch.name if self._latch else "",
            }
            write_atomic(self.path, _line(run, 0, 0, **first), private=True)
        self._written = len(run.journal), len(run.answers.recorded)


@attrs.frozen
class WrittenJournal:
    """What a `JournalFile` holds, as plain tables."""

    path: Path
    lines: list[Table]
    at: datetime
    """When its last line was written."""
    latch: Path | None

    @classmethod
    def read(cls, folder: Path) -> "WrittenJournal | None":
        """Read a journal file, or None if it has no whole line. A cut line was never confirmed."""
        lines = []
        with contextlib.suppress(OSError, ValueError), disk.open_regular(folder / JOURNAL) as file:
            for line in file.read().splitlines():
                lines.append(json.loads(line))
        try:
            at, latch = datetime.fromisoformat(lines[-1]["at"]), Path(lines[0]["latch"]).name
        except (LookupError, TypeError, ValueError):
            return None
        return cls(
            folder / JOURNAL, lines, at.astimezone(), folder.parent / latch if latch else None
        )

    def all(self, key: str) -> list[Table]:
        return [table for line in self.lines for table in line[key]]


def _line(run: Simulation, commands: int, answers: int, **more: object) -> str:
    line = {
        "at": timestamp(run.date_next_save()),
        "tick": run.tick,
        "frontier": run.frontier,
        "paused": run.paused,
        "truth_revealed": run.truth_revealed,
        "rewound": run.rewound,
        "breakpoints": [[point.condition, point.lockdown] for point in run.breakpoints],
        "journal": entry_tables(run.journal[commands:]),
        "answers": answer_tables(run.answers.recorded[answers:]),
    }
    return json.dumps(line | more) + "\n"
