"""Reading a log that is still being written, a bounded piece at a time."""

import json
import os
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from sim.supervision.events import Event

LONGEST_LINE = 8_000_000
CHUNK_BYTES = 64 * 1024

_SEAL_BYTES = 512
# A byte order mark, or the hole that a writer leaves after its file was truncated under it.
_PADDING = "\ufeff\0 \t\r"


def text_of(line: bytes) -> str:
    """A line as text. A byte that is not UTF-8 spoils only its character."""
    return line.decode("utf-8", "replace").strip(_PADDING)


def parse(line: bytes) -> Event | None:
    """The JSON object on a line, or None."""
    try:
        event = json.loads(text_of(line))
    except (ValueError, RecursionError):
        return None
    return event if isinstance(event, dict) else None


def stream_lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines of a pipe, as they come. One that is too long comes out empty."""
    while line := stream.readline(LONGEST_LINE + 1):
        too_long = False
        while len(line) > LONGEST_LINE and not line.endswith(b"\n"):
            line, too_long = stream.readline(LONGEST_LINE + 1), True
        yield b"" if too_long else line.removesuffix(b"\n")


class LineReader:
    """Whole lines of an open file, from `offset` on. One that is too long comes out empty."""

    def __init__(self, file: BinaryIO, offset: int = 0) -> None:
        self.file = file
        self.inode = os.fstat(file.fileno()).st_ino
        self.seek(offset)

    def seek(self, offset: int) -> None:
        self.position = offset
        """How far the file has been read."""
        self.offset = offset
        """Where the first line that has not been handed out starts."""
        self._rest = b""
        self._newline_due = False
        self._last = self._bytes_before(offset)

    @property
    def size(self) -> int:
        return os.fstat(self.file.fileno()).st_size

    @property
    def unfinished(self) -> bool:
        """Whether what has been read ends in half a line."""
        return self.position > self.offset

    def seal(self, offset: int) -> int:
        """A checksum of the bytes just before `offset`, to know this file again by."""
        return zlib.crc32(self._bytes_before(offset))

    def was_truncated(self) -> bool:
        """Whether the file was cut short, even if it has since grown past where it was."""
        return self._bytes_before(self.position) != self._last

    def read(self, limit: int = CHUNK_BYTES) -> list[bytes] | None:
        """The lines that the next `limit` bytes complete, or None at the end of the file."""
        data = os.pread(self.file.fileno(), limit, self.position)
        if not data:
            return self._complete_rest()
        too_long = self.position - self.offset > len(self._rest)
        self.position += len(data)
        self._last = (self._last + data[-_SEAL_BYTES:])[-_SEAL_BYTES:]
        *lines, rest = data.split(b"\n")
        if lines:
            lines[0] = b"" if too_long else self._rest + lines[0]
            if self._newline_due and not lines[0].strip():
                del lines[0]
            self._rest, self.offset, self._newline_due = rest, self.position - len(rest), False
        elif too_long or len(self._rest) + len(rest) > LONGEST_LINE:
            self._rest = b""
        else:
            self._rest += rest
        return lines

    def _complete_rest(self) -> list[bytes] | None:
        """An editor may leave the last line without its newline. A whole object need not wait."""
        if not self._rest.rstrip().endswith(b"}") or parse(self._rest) is None:
            return None
        line, self._rest, self.offset, self._newline_due = self._rest, b"", self.position, True
        return [line]

    def _bytes_before(self, offset: int) -> bytes:
        length = min(offset, _SEAL_BYTES)
        return os.pread(self.file.fileno(), length, offset - length)


def start_of_last(file: BinaryIO, count: int) -> tuple[int, int]:
    """Where the last `count` finished lines start, and how many of them the file has."""
    end = os.fstat(file.fileno()).st_size
    newlines = 0
    while end > 0:
        start = max(0, end - CHUNK_BYTES)
        data = os.pread(file.fileno(), end - start, start)
        found = data.count(b"\n")
        if newlines + found > count:
            return start + len(data.rsplit(b"\n", count - newlines + 1)[0]) + 1, count
        newlines += found
        end = start
    return 0, newlines
