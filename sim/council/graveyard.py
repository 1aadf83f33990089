"""The graveyard: an SQLite file with one row for each councillor who is gone."""

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import datetime
from os import PathLike
from typing import Any, TypedDict

from sim.core.errors import StorageError
from sim.core.files import reason, user_path
from sim.core.numbers import mean
from sim.council.records import GraveyardRecord

PATIENCE_SECONDS = 1.0
"""How long to wait while another program writes."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS graveyard (
    councillor_id TEXT NOT NULL, councillor_name TEXT NOT NULL, reason TEXT NOT NULL,
    final_metrics TEXT NOT NULL, vote_history TEXT NOT NULL,
    total_votes INTEGER NOT NULL, wins INTEGER NOT NULL, losses INTEGER NOT NULL,
    created_at TEXT NOT NULL, terminated_at TEXT NOT NULL, tick INTEGER NOT NULL,
    UNIQUE (councillor_id, created_at)
)"""


class GraveyardStatistics(TypedDict):
    """Totals and means over the councillors who are gone."""

    total_deaths: int
    avg_final_performance: float
    avg_lifespan_days: float
    total_wins: int
    total_losses: int


def statistics_of(records: Iterable[GraveyardRecord]) -> GraveyardStatistics:
    """The totals and means of these graves."""
    graves = list(records)
    lives = ((grave.terminated_at - grave.created_at).total_seconds() for grave in graves)
    return GraveyardStatistics(
        total_deaths=len(graves),
        avg_final_performance=mean(grave.final_metrics.get("performance", 0.0) for grave in graves),
        avg_lifespan_days=mean(lives) / 86_400,
        total_wins=sum(grave.wins for grave in graves),
        total_losses=sum(grave.losses for grave in graves),
    )


class Graveyard:
    """An SQLite file of graves. With no path, the database lives in memory.

    A new file gets SQLite's write-ahead log, under which no reader can hold up a burial.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = None if path is None or path == ":memory:" else user_path(path)
        self._memory = None if self.path else sqlite3.connect(":memory:", check_same_thread=False)
        self._unwritten: list[GraveyardRecord] = []

    def initialize(self) -> None:
        """Create the file and its table, unless they exist. Every other method does so too."""
        self.add()

    def add(self, *records: GraveyardRecord) -> None:
        """Write graves. If that raises `StorageError`, the next call tries them again."""
        patience = 0 if self._unwritten else PATIENCE_SECONDS
        rows = [_row(record) for record in (*self._unwritten, *records)]
        try:
            with self._database(patience) as database:
                marks = ", ".join("?" * 11)
                database.executemany(f"INSERT OR REPLACE INTO graveyard VALUES ({marks})", rows)
        except StorageError:
            self._unwritten += records
            raise
        self._unwritten.clear()

    def archive(self) -> None:
        """Make the file readable from a read-only folder, unless somebody has it open."""
        with contextlib.suppress(StorageError, OSError):
            if self.path and self.path.exists():
                with self._database(patience=0) as database:
                    database.execute("PRAGMA journal_mode = DELETE")

    def get_records(self, limit: int | None = None) -> list[GraveyardRecord]:
        """The graves, the most recently buried first."""
        with self._database() as database:
            query = "SELECT * FROM graveyard ORDER BY rowid DESC LIMIT ?"
            rows = database.execute(query, (-1 if limit is None else max(0, limit),))
            return list(map(_record, rows))

    def get_statistics(self) -> GraveyardStatistics:
        """The totals and means of all its graves."""
        return statistics_of(self.get_records())

    @contextlib.contextmanager
    def _database(self, patience: float = PATIENCE_SECONDS) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.ExitStack() as stack:
                database = self._memory
                if database is None:
                    assert self.path
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                    is_new = not self.path.exists()
                    database = sqlite3.connect(self.path, timeout=patience)
                    stack.callback(database.close)
                    if is_new:
                        # It fails at once if another program is making the file too.
                        with contextlib.suppress(sqlite3.OperationalError):
                            database.execute("PRAGMA journal_mode = WAL")
                with database:
                    database.execute(_SCHEMA)
                    yield database
        except (OSError, sqlite3.Error, ValueError, TypeError) as error:
            # The last two come from rows that some other program wrote.
            raise StorageError(
                f"Cannot use the graveyard {self.path}: {reason(error)}. Choose another path."
            ) from None


def _record(row: tuple[Any, ...]) -> GraveyardRecord:
    identity, name, why, metrics, votes, total, wins, losses, born, died, tick = row
    return GraveyardRecord(
        identity, name, why, json.loads(metrics), json.loads(votes), total, wins, losses,
        datetime.fromisoformat(born), datetime.fromisoformat(died), tick,
    )  # fmt: skip


def _row(record: GraveyardRecord) -> tuple[str | int, ...]:
    texts = (record.councillor_id, record.councillor_name, record.reason)
    return (
        *(text.encode("utf-8", "replace").decode() for text in texts),  # SQLite takes only UTF-8
        *(json.dumps(record.final_metrics), json.dumps(record.vote_history)),
        *(record.total_votes, record.wins, record.losses),
        *(record.created_at.isoformat(), record.terminated_at.isoformat(), record.tick),
    )
