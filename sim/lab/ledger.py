"""A sweep's folder, and the rows in it that are done.

`ledger.jsonl` is the record. `runs.csv` is written from it, so a spreadsheet cannot spoil a resume.
"""

import errno
import fcntl
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import attrs

from sim.core.errors import InputError
from sim.core.files import read_text, write_atomic
from sim.lab.export import scenario_text
from sim.lab.manifest import MANIFEST, Manifest
from sim.lab.plan import Plan
from sim.lab.row_answers import ANSWERS, write_row_answers
from sim.lab.safe_csv import csv_line
from sim.lab.scores import SCORES
from sim.lab.trials import MEASURES, Outcome
from sim.minds.code import checksum_of
from sim.storage.capture import Capture
from sim.storage.folders import saves_folder
from sim.storage.places import check_folder, check_writable, keep_copies, present, unwritable
from sim.storage.savefile import write_save
from sim.summary import total_names

LEDGER, RUNS, SUMMARY = "ledger.jsonl", "runs.csv", "summary.csv"
VARIANTS = "variants"
_RESULTS = (RUNS, SUMMARY, SCORES, LEDGER, ANSWERS)
_MOST_BYTES = 200_000_000
_COLUMNS = [measure.column for measure in MEASURES]


class Ledger:
    """Entering takes the folder, or raises `InputError` if it is another sweep's or is in use."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder, self.plan = folder, plan
        self.outcomes: dict[int, Outcome] = {}
        """By row."""
        self.outdated = 0
        """How many rows were dropped because the user's file has been edited since."""
        self.replaced = ""
        """Where the results have gone that held those rows."""
        self.budget = attrs.evolve(plan.budget)

    def __enter__(self) -> Self:
        check_folder(self.folder)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock = os.open(self.folder, os.O_RDONLY)
        except OSError as error:
            raise unwritable(self.folder, error) from None
        try:
            self._take()
        except BaseException:
            os.close(self._lock)
            raise
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._lock)

    @property
    def missing(self) -> list[int]:
        """Seed by seed, so that an unfinished sweep can already compare its variants.

        A row that lacks a newer measure is kept until it has been run again.
        """
        done = {row for row, outcome in self.outcomes.items() if self._measured(row, outcome)}
        rows = (row for row in self.plan.rows if row not in done)
        return sorted(rows, key=self.plan.seed_of)

    def add(self, row: int, outcome: Outcome) -> None:
        self.budget.add(outcome.usage)
        write_row_answers(self.folder, row, outcome.answers)
        self.outcomes[row] = attrs.evolve(outcome, answers=())
        header = self._header() if len(self.outcomes) == 1 else ""
        try:
            for name, text in ((LEDGER, self._entry(row)), (RUNS, header + self._csv_row(row))):
                with (self.folder / name).open("a", encoding="utf-8", errors="replace") as file:
                    file.write(text)
        except OSError as error:
            raise unwritable(self.folder, error) from None

    def tidy(self) -> None:
        """Put the rows in order, whatever the order in which they finished."""
        rows = sorted(self.outcomes)
        header = self._header() if rows else ""
        write_atomic(self.folder / LEDGER, "".join(map(self._entry, rows)))
        write_atomic(self.folder / RUNS, header + "".join(map(self._csv_row, rows)))

    def _take(self) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # any other error means a file system without locks
            if error.errno == errno.EWOULDBLOCK:
                raise InputError(f"A sweep is running in {self.folder}. Let it end.") from None
        for name in _RESULTS:
            check_writable(self.folder / name)
        manifest = Manifest.of(self.plan)
        if present(self.folder, [MANIFEST]):
            if difference := Manifest.read(self.folder).difference_from(manifest):
                raise InputError(
                    f"{self.folder} holds a different sweep, with {difference}. Repeat that "
                    "sweep's command to resume it, or choose another --out."
                )
        elif taken := present(self.folder, [*_RESULTS, VARIANTS]):
            raise InputError(f"{self.folder} holds another {taken[0]}. Choose another --out.")
        else:
            write_atomic(self.folder / MANIFEST, json.dumps(attrs.asdict(manifest)) + "\n")
        for index, variant in enumerate(self.plan.variants):
            path = variant_path(self.folder, index)
            if not isinstance(variant.origin, Capture):
                write_atomic(path, scenario_text(variant.origin))
            else:
                write_save(path, variant.origin)
        found = read_outcomes(self.folder, self.plan.rows)
        checksums = {each.values: checksum_of(each.code) for each in self.plan.variants}
        for row, outcome in found.items():
            if checksums[self.plan.variant_of(row).values] in ("", outcome.code):
                self.outcomes[row] = outcome
        self.outdated = len(found) - len(self.outcomes)
        if self.outdated:
            self.replaced = keep_copies(self.folder, _RESULTS, saves_folder())
        self.tidy()

    def _measured(self, row: int, outcome: Outcome) -> bool:
        """Version 0.2 did not note when a seat was lost, which matters if anybody left."""
        in_doubt = self.plan.variant_of(row).settings.seats and outcome.measures.get("turnover")
        return outcome.complete and not (in_doubt and outcome.seat_days is None)

    def _entry(self, row: int) -> str:
        outcome = self.outcomes[row]
        entry = attrs.asdict(outcome, filter=attrs.filters.exclude("answers", "usage"))
        return (
            json.dumps({"row": row} | {k: v for k, v in entry.items() if v not in ("", None)})
            + "\n"
        )

    def _totals(self) -> list[str]:
        """The totals' columns. Where models are compared, only the newest has them all."""
        return total_names(max(variant.settings.model for variant in self.plan.variants))

    def _header(self) -> str:
        return csv_line(["row", *self.plan.keys, "seed", "digest", *self._totals(), *_COLUMNS])

    def _csv_row(self, row: int) -> str:
        outcome, values = self.outcomes[row], self.plan.variant_of(row).values
        figures = [*map(outcome.totals.get, self._totals()), *map(outcome.measures.get, _COLUMNS)]
        return csv_line([row, *values, self.plan.seed_of(row), outcome.digest, *figures])


def variant_path(folder: Path, index: int) -> Path:
    return folder / VARIANTS / f"{index + 1}.toml"


def read_outcomes(folder: Path, rows: Sequence[int]) -> dict[int, Outcome]:
    """A line that a crash has cut short is passed over, so its row is run again."""
    outcomes = {}
    text = read_text(folder / LEDGER, _MOST_BYTES) if present(folder, [LEDGER]) else ""
    for line in text.splitlines():
        try:
            entry = json.loads(line)
            row, outcome = entry.pop("row"), Outcome(**entry)
            figures = [*outcome.totals.values(), *outcome.measures.values(), outcome.seat_days or 0]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            continue
        if type(row) is int and row in rows and all(type(x) in (int, float) for x in figures):
            outcomes[row] = outcome
    return outcomes
