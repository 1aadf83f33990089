"""The graveyard: an SQLite file with one row for each councillor who is gone."""

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict

from sim.core.errors import StorageError
from sim.core.files import reason
from sim.core.numbers import mean
from sim.council.records import GraveyardRecord

_SCHEMA = """
CREATE TABLE IF NOT EXISTS graveyard (
    councillor_id TEXT NOT NULL, councillor_name TEXT NOT NULL, reason TEXT NOT NULL,
    final_metrics TEXT NOT NULL, vote_history TEXT NOT NULL,
    total_votes INTEGER NOT NULL, wins INTEGER NOT NULL, losses INTEGER NOT NULL,
    created_at TEXT NOT NULL, terminated_at TEXT NOT NULL, tick INTEGER NOT NULL,
    UNIQUE (councillor_id, created_at)
)"""


class GraveyardStatistics(TypedDict):
    total_deaths: int
    avg_final_performance: float
    avg_lifespan_days: float
    total_wins: int
    total_losses: int


def statistics_of(records: Iterable[GraveyardRecord]) -> GraveyardStatistics:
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
    """With no path, the database lives in memory."""

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = None if path is None or path == ":memory:" else Path(path).expanduser()
        self._memory = None if self.path else sqlite3.connect(":memory:", check_same_thread=False)

    def initialize(self) -> None:
        """Create the file and its table, unless they exist. Every other method does so too."""
        self.add()

    def add(self, *records: GraveyardRecord) -> None:
        with self._database() as database:
            marks = ", ".join("?" * 11)
            database.executemany(
                f"INSERT OR REPLACE INTO graveyard VALUES ({marks})", map(_row, records)
            )

    def get_records(self, limit: int | None = None) -> list[GraveyardRecord]:
        """The most recently buried first."""
        with self._database() as database:
            query = "SELECT * FROM graveyard ORDER BY rowid DESC LIMIT ?"
            rows = database.execute(query, (-1 if limit is None else max(0, limit),))
            return list(map(_record, rows))

    def get_statistics(self) -> GraveyardStatistics:
        return statistics_of(self.get_records())

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.ExitStack() as stack:
                database = self._memory
                if database is None:
                    assert self.path
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                    database = stack.enter_context(contextlib.closing(sqlite3.connect(self.path)))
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
