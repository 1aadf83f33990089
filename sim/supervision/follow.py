"""Following a log as `tail -F` does, but through every rotation, however many pass unseen."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import attrs

from sim.core.files import reason
from sim.supervision import disk, layout
from sim.supervision.lines import CHUNK_BYTES, LineReader, start_of_last

_LOG_SUFFIXES = (".jsonl", ".ndjson", ".json", ".log")


@attrs.frozen
class NewLines:
    """The lines that one look at a log found."""

    lines: list[bytes]
    notice: str = ""
    """What happened to the file, if anything did."""


def locate(path: Path) -> Path:
    """The log that `path` names: itself, or the one inside it. Neither need exist yet."""
    names_file = os.path.exists(path) or path.suffix.lower() in _LOG_SUFFIXES  # noqa: PTH110
    return path if names_file and not os.path.isdir(path) else path / layout.LOG  # noqa: PTH112


class Follower:
    """Hands out the lines of the log at `path`, starting `last` lines from its end.

    The start costs the same however long the log is. With `last=None` it is the very beginning.
    """

    def __init__(self, path: Path, last: int | None = None) -> None:
        self._path = path
        self.log = locate(path)
        self.problem = ""
        """Why the log cannot be read just now."""
        self.earlier_bytes = 0
        """How much of the log lies before the start."""
        self._reader: LineReader | None = None
        self._newest_archive = 0
        self._earlier: list[Path] = []
        self._first: tuple[BinaryIO, int] | None = None
        if last is not None:
            self._start(last)

    @property
    def waiting(self) -> bool:
        """Whether there has been no log to read so far."""
        return self._reader is None

    @property
    def unfinished(self) -> bool:
        return self._reader is not None and self._reader.unfinished

    def poll(self) -> NewLines | None:
        """The next piece of the log, or None if there is nothing new."""
        try:
            batch = self._poll()
        except OSError as error:
            self.problem = f"Cannot read {self.log}: {reason(error)}."
            return None
        self.problem = ""
        return batch

    def earlier(self) -> Iterator[tuple[list[bytes], int]]:
        """The lines before the start, oldest first, in pieces with their size in bytes."""
        for path in self._earlier:
            with contextlib.suppress(OSError), disk.open_regular(path) as file:
                yield from _pieces(file, os.fstat(file.fileno()).st_size)
        if self._first:
            with contextlib.suppress(OSError):
                yield from _pieces(*self._first)
            self._first[0].close()

    def close(self) -> None:
        if self._reader:
            self._reader.file.close()
        if self._first:
            self._first[0].close()

    def _start(self, wanted: int) -> None:
        live = None
        with contextlib.suppress(OSError):
            live = self._reader = LineReader(disk.open_regular(self.log))
        older: list[tuple[int, Path]] = []
        with contextlib.suppress(OSError):
            older = layout.archives(self.log)
            if live and (number := _number_of(live, older)):  # rotated just now
                older = [part for part in older if part[0] < number]
        self._newest_archive = older[-1][0] if older else 0
        offset, found = start_of_last(live.file, wanted) if live else (0, 0)
        while older and (found < wanted or not self._reader):
            number, path = older.pop()
            with contextlib.suppress(OSError):
                reader = LineReader(disk.open_regular(path))
                self.close()
                self._reader, self._newest_archive = reader, number
                offset, more = start_of_last(reader.file, wanted - found)
                found += more
        if self._reader:
            self._reader.seek(offset)
            self._earlier = [path for _, path in older]
            self.earlier_bytes = offset + sum(map(_size, self._earlier))
            if offset:
                self._first = os.fdopen(os.dup(self._reader.file.fileno()), "rb"), offset

    def _poll(self) -> NewLines | None:
        reader = self._reader
        if reader is None:
            self.log = locate(self._path)
            self._reader = self._successor(None)
            return NewLines([]) if self._reader else None
        if reader.was_truncated():
            cut = [b""] if reader.unfinished else []
            reader.seek(0)
            return NewLines(cut, "The log was truncated. Reading it from the start.")
        # Asked before reading, so that the old file's last lines cannot slip in between.
        replaced = _inode(self.log) != reader.inode
        if (lines := reader.read()) is not None:
            return NewLines(lines)
        if not replaced or (successor := self._successor(reader)) is None:
            return None
        reader.file.close()
        self._reader = successor
        return NewLines([b""] if reader.unfinished else [], "The log was rotated.")

    def _successor(self, finished: LineReader | None) -> LineReader | None:
        with contextlib.ExitStack() as stack:
            live = None
            # Opened before the listing: if it is rotated in between, the listing has it.
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                live = stack.enter_context(disk.open_regular(self.log))
            parts = layout.archives(self.log)
            if finished:
                self._newest_archive = _number_of(finished, parts) or self._newest_archive
            for number, path in parts:
                if number > self._newest_archive:
                    self._newest_archive = number
                    return LineReader(disk.open_regular(path))
            stack.pop_all()
            return LineReader(live) if live else None


def _pieces(file: BinaryIO, end: int) -> Iterator[tuple[list[bytes], int]]:
    reader = LineReader(file)
    while (start := reader.position) < end:
        if (lines := reader.read(min(CHUNK_BYTES, end - start))) is None:
            break
        yield lines, reader.position - start
    if reader.unfinished:
        yield reader.read() or [b""], 0


def _number_of(reader: LineReader, parts: list[tuple[int, Path]]) -> int:
    return next((number for number, path in reversed(parts) if _inode(path) == reader.inode), 0)


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except (FileNotFoundError, NotADirectoryError):
        return None


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
