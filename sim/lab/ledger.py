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

from sim.colony.unmet import UnmetCause
from sim.core.errors import InputError
from sim.core.files import read_text, write_atomic
from sim.lab.export import scenario_text
from sim.lab.findings import find, findings_csv
from sim.lab.manifest import MANIFEST, Manifest
from sim.lab.plan import Plan
from sim.lab.row_answers import ANSWERS, read_row_answers, write_row_answers
from sim.lab.safe_csv import csv_line
from sim.lab.scores import SCORES, Score, scores_json
from sim.lab.trials import MEASURES, Outcome
from sim.minds.code import checksum_of_file
from sim.minds.sources import checksum_of
from sim.storage import trash
from sim.storage.capture import Capture
from sim.storage.folders import saves_folder
from sim.storage.places import check_folder, check_writable, present, replaced, unwritable
from sim.storage.savefile import save_text
from sim.summary import total_names

LEDGER, RUNS, SUMMARY = "ledger.jsonl", "runs.csv", "summary.csv"
VARIANTS = "variants"
_RESULTS = (RUNS, SUMMARY, SCORES, LEDGER, ANSWERS)
_MOST_BYTES = 200_000_000
_COLUMNS = [measure.column for measure in MEASURES]


class Ledger:
    """Entering takes the folder, or raises `InputError` if it is another sweep's or is in use."""

    def __init__(self, folder: Path, plan: Plan, saves: Path | None = None) -> None:
        self.folder, self.plan = folder, plan
        self._saves = saves_folder(saves)
        self.outcomes: dict[int, Outcome] = {}
        """By row."""
        self.outdated = 0
        """How many rows were dropped because the user's file has been edited since."""
        self.replaced = ""
        """Where the files have gone that held those rows, or that were edited by hand."""
        self.budget = attrs.evolve(plan.budget)
        self._checksums: dict[Path, str] = {}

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
        rows = (row for row in self.plan.rows if self.plan.variant_of(row).named)
        return sorted((row for row in rows if row not in done), key=self.plan.seed_of)

    def add(self, row: int, outcome: Outcome) -> None:
        write_row_answers(self.folder, row, outcome.answers)
        sources = (path for code in self.plan.variant_of(row).code for path in code.sources)
        used = {str(path): self._checksums[path] for path in sources} | outcome.files
        files = {os.path.relpath(path, self.folder.resolve()): used[path] for path in sorted(used)}
        self.outcomes[row] = attrs.evolve(outcome, answers=(), files=files)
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

    def write_summary(self) -> None:
        write_atomic(self.folder / SUMMARY, findings_csv(self.plan, find(self.plan, self.outcomes)))

    def write_scores(self, scores: Sequence[Score]) -> str:
        """Returns where the earlier file has gone, if it said more than the new one."""
        path, text, told = self.folder / SCORES, scores_json(scores), ""
        if path.is_file() and not self.outdated:  # Or it is in the trash already.
            earlier = path.read_text("utf-8", "replace").strip("[]\n").split(', {"')
            if not all(entry in text for entry in earlier):
                told = replaced(trash.put_files(self._saves, self.folder, [SCORES], copy=True))
        write_atomic(path, text)
        return told

    def _take(self) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # any other error means a file system without locks
            if error.errno == errno.EWOULDBLOCK:
                raise InputError(f"A sweep is running in {self.folder}. Let it end.") from None
        for name in _RESULTS:
            check_writable(self.folder / name)
        before = Manifest.of(self.plan.before_joining())
        if present(self.folder, [MANIFEST]):
            if difference := Manifest.read(self.folder).difference_from(before):
                raise InputError(
                    f"{self.folder} holds a different sweep, with {difference}. Repeat that "
                    "sweep's command to resume it, or choose another --out."
                )
        elif taken := present(self.folder, [*_RESULTS, VARIANTS]):
            raise InputError(f"{self.folder} holds another {taken[0]}. Choose another --out.")
        else:
            Manifest.of(self.plan).write(self.folder)
        variants = {}
        for index, variant in enumerate(self.plan.variants):
            origin = variant.origin
            text = save_text(origin) if isinstance(origin, Capture) else scenario_text(origin)
            variants[variant_path(self.folder, index)] = text
            for path in (path for code in variant.code for path in code.sources):
                self._checksum(path)
        found = read_outcomes(self.folder, self.plan.rows)
        for row, outcome in found.items():
            if not self._is_current(row, outcome):
                self.outdated += self.plan.variant_of(row).named
            elif outcome.asked:
                self.outcomes[row] = outcome
            else:  # Version 0.2 did not count them.
                answers = read_row_answers(self.folder, row)
                self.outcomes[row] = outcome.counting(answers, self.plan.variant_of(row).origin)
        self._keep_what_would_be_lost(found, variants)
        for path, text in variants.items():
            write_atomic(path, text)
        if self.plan.joining:
            Manifest.of(self.plan).write(self.folder)
        self.tidy()

    def _keep_what_would_be_lost(
        self, found: dict[int, Outcome], variants: dict[Path, str]
    ) -> None:
        """Copy to the trash all results if some are outdated, and each file edited by hand."""
        folder, texts = self.folder, dict(variants)
        rows = [self._header(), *map(self._csv_row, self.outcomes)]
        without_causes = (row.rsplit(",", len(UnmetCause))[0] for row in rows)  # As 0.2 wrote them.
        texts[folder / RUNS] = "".join(rows) + "\n".join(without_causes)
        if present(folder, [SUMMARY]):
            plan = self.plan.before_joining()
            own = {row: outcome for row, outcome in found.items() if row in plan.rows}
            texts[folder / SUMMARY] = findings_csv(plan, find(plan, own))
        paths = {path for path, text in texts.items() if _says_more(path, text)}
        if len(self.outcomes) < len(found):
            paths |= {folder / name for name in _RESULTS} | set(folder.glob(f"{ANSWERS}/*"))
        if names := [str(path.relative_to(folder)) for path in sorted(paths) if path.is_file()]:
            self.replaced = replaced(trash.put_files(self._saves, folder, names, copy=True))

    def _measured(self, row: int, outcome: Outcome) -> bool:
        """Version 0.2 did not note when a seat was lost, which matters if anybody left."""
        in_doubt = self.plan.variant_of(row).settings.seats and outcome.measures.get("turnover")
        return outcome.complete and not (in_doubt and outcome.seat_days is None)

    def _is_current(self, row: int, outcome: Outcome) -> bool:
        """Whether the user's files are as they were. A rival's may have been removed since."""
        variant = self.plan.variant_of(row)
        now = (self._checksum(self.folder.resolve() / path) for path in outcome.files)
        changed = [new for new, old in zip(now, outcome.files.values(), strict=True) if new != old]
        if not variant.code:
            return not any(changed)
        return not changed and checksum_of(variant.code) in ("", outcome.code)

    def _checksum(self, path: Path) -> str:
        if path not in self._checksums:
            self._checksums[path] = checksum_of_file(path)
        return self._checksums[path]

    def _entry(self, row: int) -> str:
        outcome = self.outcomes[row]
        entry = attrs.asdict(outcome, filter=attrs.filters.exclude("answers"))
        unsaid = attrs.asdict(Outcome("", {}, {}))
        kept = {key: value for key, value in entry.items() if value != unsaid[key]}
        return json.dumps({"row": row} | kept) + "\n"

    def _totals(self) -> list[str]:
        """The totals' columns. Where models are compared, only the newest has them all."""
        return total_names(max(variant.settings.model for variant in self.plan.variants))

    def _header(self) -> str:
        figures = [*self._totals(), *_COLUMNS, *(f"unmet_{cause}" for cause in UnmetCause)]
        return csv_line(["row", *self.plan.keys, "seed", "digest", *figures])

    def _csv_row(self, row: int) -> str:
        outcome, values = self.outcomes[row], self.plan.variant_of(row).values
        figures = [*map(outcome.totals.get, self._totals()), *map(outcome.measures.get, _COLUMNS)]
        figures += map(outcome.unmet_by_cause.get, UnmetCause)
        return csv_line([row, *values, self.plan.seed_of(row), outcome.digest, *figures])


def _says_more(path: Path, text: str) -> bool:
    """Whether the file has a line that `text` lacks."""
    try:
        return not {*path.read_bytes().splitlines()} <= {
            *text.encode(errors="replace").splitlines()
        }
    except OSError:
        return False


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
            figures += [outcome.asked, outcome.abstained, outcome.refused]
            figures += [*outcome.unmet_by_cause.values(), *map(len, outcome.files.values())]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            continue
        if type(row) is int and row in rows and all(type(x) in (int, float) for x in figures):
            outcomes[row] = outcome
    return outcomes
