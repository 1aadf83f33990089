"""Records, written to their files as they happen. Nothing is kept in memory."""

import contextlib
import json
from pathlib import Path
from typing import TextIO

import attrs

from sim.colony.reports import AdminLogEntry
from sim.core.clock import day_of
from sim.core.errors import StorageError
from sim.core.records import Record
from sim.council.graveyard import Graveyard
from sim.council.records import GraveyardRecord, Vote
from sim.events import Event
from sim.governance.judgement.records import Estimate, EstimateMark
from sim.governance.series import SERIES, DayRecord
from sim.lab.councillor_days import CouncillorDay
from sim.lab.safe_csv import csv_line
from sim.live.run_folder import GRAVEYARD, audit_line
from sim.storage.places import unwritable
from sim.supervision import disk
from sim.supervision.events import ID_KEYS, MONITORS
from sim.supervision.layout import LOG

DAILY, REPORTS, VOTES, EVENTS = "daily.csv", "reports.jsonl", "votes.jsonl", "events.jsonl"
COUNCILLORS, ESTIMATES, MARKS = "councillors.csv", "estimates.jsonl", "marks.jsonl"
_TEXT_FILES = (DAILY, COUNCILLORS, REPORTS, VOTES, ESTIMATES, MARKS, EVENTS, LOG)
RECORD_FILES = (*_TEXT_FILES, GRAVEYARD)
LOG_KEYS = (
    *("timestamp", "event_id", "tick", "event_type", "risk_level", "reason", "by", "halt_id"),
    *("work_type", "crew", "to_crew", "delegations", "surge_delegations"),
    *ID_KEYS,
    *(key for monitor in MONITORS for key in (monitor.count_key, monitor.cap_key)),
)
LINE_WITH_EVERY_KEY = 10_000
"""DuckDB learns a file's keys from its first 20,480 lines, and refuses a key that comes later."""
_GRAVES_A_TRANSACTION = 50


class RecordFiles:
    """The files of an export that are written record by record.

    `write` is called in mid-tick, so it never raises: after a `failure` it writes no more.
    """

    def __init__(self, folder: Path) -> None:
        self.failure: StorageError | None = None
        self._folder = folder
        self._files: dict[str, TextIO] = {}
        self._graveyard = Graveyard(folder / GRAVEYARD)
        self._graves: list[GraveyardRecord] = []
        self._logged = 0
        try:
            for name in _TEXT_FILES:
                self._files[name] = (folder / name).open("x", encoding="utf-8", newline="")
            disk.make_private(folder / LOG)
            self._files[DAILY].write(csv_line(["day", "tick", *SERIES]))
            self._files[COUNCILLORS].write(csv_line(CouncillorDay._fields))
            self._graveyard.initialize()
        except (OSError, StorageError) as error:
            self._fail(error)

    def write(self, record: Record | CouncillorDay, by: str = "") -> None:
        """Write one record. `by` is the author of the latest command."""
        if self.failure is None:
            try:
                self._route(record, by)
            except (OSError, StorageError) as error:
                self._fail(error)

    def close(self) -> None:
        for finish in (self._bury, *(file.close for file in self._files.values())):
            try:
                finish()
            except (OSError, StorageError) as error:
                self._fail(error)
        self._graveyard.archive()

    def _route(self, record: Record | CouncillorDay, by: str) -> None:
        if isinstance(record, AdminLogEntry):
            self._line(REPORTS, {"day": day_of(record.tick), **attrs.asdict(record, recurse=False)})
        elif not isinstance(record, CouncillorDay) and (logged := audit_line(record, by)):
            self._log(logged)
        elif isinstance(record, Event):
            # The keys of `details` differ from kind to kind, and so make no table.
            self._line(EVENTS, _row(record, "details"))
        elif isinstance(record, Vote):
            self._line(VOTES, _vote_row(record))
        elif isinstance(record, Estimate | EstimateMark):
            self._line(ESTIMATES if isinstance(record, Estimate) else MARKS, _row(record))
        elif isinstance(record, GraveyardRecord):
            self._graves.append(record)
            if len(self._graves) >= _GRAVES_A_TRANSACTION:
                self._bury()
        elif isinstance(record, CouncillorDay):
            self._files[COUNCILLORS].write(csv_line(record))
        elif isinstance(record, DayRecord):
            values = map(record.values.get, SERIES)
            self._files[DAILY].write(csv_line([record.day, record.tick, *values]))
            for file in self._files.values():
                file.flush()

    def _log(self, line: dict[str, object]) -> None:
        self._logged += 1
        if self._logged == LINE_WITH_EVERY_KEY:
            line = line | {key: None for key in LOG_KEYS if key not in line}
        self._line(LOG, line)

    def _line(self, name: str, row: dict[str, object]) -> None:
        self._files[name].write(json.dumps(row) + "\n")

    def _bury(self) -> None:
        graves, self._graves = self._graves, []
        if graves:
            self._graveyard.add(*graves)

    def _fail(self, error: OSError | StorageError) -> None:
        failure = unwritable(self._folder, error) if isinstance(error, OSError) else error
        self.failure = self.failure or failure
        for file in self._files.values():
            with contextlib.suppress(OSError):
                file.close()


def _row(record: Event | Vote | Estimate | EstimateMark, *left_out: str) -> dict[str, object]:
    table = record.to_table() if isinstance(record, Event) else attrs.asdict(record, recurse=False)
    return {
        "day": day_of(record.tick),
        **{key: value for key, value in table.items() if key not in left_out},
        "caused_by": [link.id for link in record.caused_by],
    }


def _vote_row(vote: Vote) -> dict[str, object]:
    return {
        **_row(vote, "movers"),
        "ballots": [attrs.asdict(ballot) for ballot in vote.ballots],
        # A list, as options differ from vote to vote, and readers take a table's keys for columns.
        "tally": [
            {"option": option, "score": score, "movers": vote.movers.get(option, ())}
            for option, score in vote.tally.items()
        ],
        "contested": vote.contested,
        "swung": vote.swung,
    }
