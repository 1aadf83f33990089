"""The audit log: one JSON object a line, appended by any number of threads and processes."""

import contextlib
import errno
import os
import threading
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from sim.core.errors import InputError, quote
from sim.core.files import reason
from sim.supervision import disk, layout
from sim.supervision.encoding import encode
from sim.supervision.events import SWITCH_EVENTS, Event

DEFAULT_MAX_BYTES = 50_000_000

# Non-blocking, so that a pipe in the log's place cannot hang the caller.
_APPEND = os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK
_BOOKKEEPING = threading.RLock()


class AuditLog:
    """Appends events to `path`, which moves to `path.000001` and so on when it is full.

    Nothing is ever deleted, and a failure is never raised: `on_failure` hears of it once, and
    again if the log fails anew after it has recovered, or loses a throw of the switch. The first
    event written after a gap has the number that are missing in `events_lost_before`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        max_bytes: int = DEFAULT_MAX_BYTES,
        *,
        on_failure: Callable[[str], object] | None = None,
    ) -> None:
        if type(max_bytes) is not int or max_bytes < 1:
            raise InputError(
                f"The log's size must be a whole number of bytes above 0, not {quote(max_bytes)}."
            )
        self.path = Path(path).absolute()
        self.max_bytes = max_bytes
        self.failure = ""
        """Why the log cannot be written just now. Empty while all is well."""
        self._name = str(self.path)
        self._on_failure = on_failure
        self._lost: Counter[str] = Counter()
        self._gap = 0
        self._rotation_failed = False
        self._made_private = False
        self._last_end = (0, 0)
        """The file and the offset at which our last line ended."""

    @property
    def lost(self) -> Counter[str]:
        """The events that could not be written, by type."""
        with _BOOKKEEPING:
            return self._lost.copy()

    def append(self, event: Event) -> bool:
        """Write one line. False if it could not be written."""
        if not self._made_private:
            self._make_private()
        gap = self._take_gap() if self._gap else 0
        line = encode({**event, "events_lost_before": gap} if gap else event)
        try:
            while not self._write(line):
                pass
        except OSError as error:
            self._lose(event, gap, error)
            return False
        if gap:
            self.failure = ""
        return True

    def is_writable(self) -> bool:
        """Whether the last line was written, and the file can still be opened for the next."""
        try:
            os.close(disk.create(self._name, _APPEND))
        except OSError:
            return False
        return not self.failure

    def _make_private(self) -> None:
        """The log may have been begun by another writer, which let everybody read it."""
        self._made_private = True
        disk.make_private(self.path)
        with contextlib.suppress(OSError):
            for _, path in layout.archives(self.path):
                disk.make_private(path)

    def _write(self, line: bytes) -> bool:
        """False if the file was rotated, by us or another, so that it must be opened again."""
        # Opened for each line: threads then lock each other out just as processes do, and
        # neither a fork nor a deleted log leaves a stale handle.
        descriptor = disk.create(self._name, _APPEND)
        try:
            # Without the lock an append is still whole; only rotating and mending must wait.
            inode = size = 0
            if disk.lock_unless_stuck(descriptor, self._name):
                status = os.fstat(descriptor)
                inode, size = status.st_ino, status.st_size
                if not self._is_current(inode):
                    return False
                is_theirs = size and (inode, size) != self._last_end
                if is_theirs and os.pread(descriptor, 1, size - 1) != b"\n":
                    size += os.write(descriptor, b"\n")  # a writer died in mid-line
                if size and size + len(line) > self.max_bytes and self._rotate():
                    return False
            if os.write(descriptor, line) < len(line):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            self._last_end = inode, size + len(line)
            return True
        finally:
            disk.release(descriptor)

    def _is_current(self, inode: int) -> bool:
        try:
            return os.stat(self._name).st_ino == inode  # noqa: PTH116 - the hot path
        except FileNotFoundError:
            return False

    def _rotate(self) -> bool:
        try:
            newest = max((number for number, _ in layout.archives(self.path)), default=0)
            self.path.rename(layout.archive(self.path, newest + 1))
        except OSError as error:
            if not self._rotation_failed:
                self._rotation_failed = True
                self._report(f"Cannot rotate {self.path}: {reason(error)}. It will keep growing.")
            return False
        self._rotation_failed = False
        return True

    def _take_gap(self) -> int:
        with _BOOKKEEPING:
            gap, self._gap = self._gap, 0
        return gap

    def _lose(self, event: Event, gap: int, error: OSError) -> None:
        message = (
            f"Cannot write {self.path}: {reason(error)}. Caps and lockdown still hold, "
            "but events go unrecorded until it can be written again."
        )
        with _BOOKKEEPING:
            self._gap += gap + 1
            self._lost[str(event.get("event_type"))] += 1
            known, self.failure = self.failure, message
        if (kind := event.get("event_type")) in SWITCH_EVENTS:
            self._report(f"The event {kind} is missing from the log. {message}")
        elif not known:
            self._report(message)

    def _report(self, message: str) -> None:
        if self._on_failure:
            self._on_failure(message)
