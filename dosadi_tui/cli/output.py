"""Standard output and standard error, the same for every command.

Commands simply print. A stream that fails never interrupts one, which may have a run to save.
"""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from sim.core.errors import StorageError
from sim.core.files import reason
from sim.core.text import printable

_READER_LEFT = (errno.EPIPE, errno.EIO)
"""As when `head` has read enough, or the terminal was closed."""


class _GuardedStream:
    """Keeps its stream's first failure, and discards whatever is written after it."""

    def __init__(self, stream: TextIO | None) -> None:
        self.failure: OSError | None = None
        self._stream = stream or io.StringIO()  # None if the shell closed it, as with `>&-`
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # for a terminal that is not UTF-8

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._noting_failure():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._noting_failure():
            self._stream.flush()

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = error
            # Otherwise Python would try its buffer once more at exit, and change the exit code.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())
            os.close(nowhere)


@contextlib.contextmanager
def guarded_stdout() -> Iterator[None]:
    """A reader who has left is no error. Any other failure, such as a full disk, is raised last."""
    stream = _GuardedStream(sys.stdout)
    try:
        with contextlib.redirect_stdout(stream):
            yield
    finally:
        stream.flush()
    if stream.failure and stream.failure.errno not in _READER_LEFT:
        raise StorageError(f"Cannot print the results: {reason(stream.failure)}.")


def guarded_stderr() -> contextlib.AbstractContextManager[object]:
    """Its failure has nowhere to be reported."""
    return contextlib.redirect_stderr(_GuardedStream(sys.stderr))


def stdout_has_failed() -> bool:
    """Whether output is being lost, for a command that would otherwise print for ever."""
    return isinstance(sys.stdout, _GuardedStream) and sys.stdout.failure is not None


def print_utf8(text: str) -> None:
    """Print in UTF-8 whatever the terminal's encoding, for a format that is always so."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(encoding="utf-8")
    print(text, end="")


def tell(text: str) -> None:
    """One line on standard error."""
    print(printable(text, 3000), file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for text in warnings:
        tell(f"dosadi: warning: {text}")
