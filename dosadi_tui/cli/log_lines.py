"""A log as plain lines: events on stdout, and everything else on stderr."""

import time
from collections.abc import Sequence
from typing import BinaryIO

from dosadi_tui.cli.output import stdout_has_failed, tell
from dosadi_tui.watch.entries import Entry, read_entry
from sim.core.errors import InputError
from sim.core.text import plural, printable
from sim.supervision.follow import Follower
from sim.supervision.lines import stream_lines

_POLL_SECONDS = 0.1


def format_entry(entry: Entry) -> str:
    if entry.foreign:
        return entry.reason
    subject = printable(entry.subject, 200) or "-"
    return (
        f"{entry.moment():<14} {entry.risk:<8} {entry.kind:<25} {subject}  {entry.reason}".strip()
    )


def print_log(follower: Follower, *, once: bool) -> None:
    """Print what is there, and unless `once`, whatever follows."""
    if follower.earlier_bytes:
        tell("Starting from the newest lines. Add --all for the earlier ones too.")
    printer, standing = _Printer(), ""
    while True:
        while not stdout_has_failed() and (batch := follower.poll()) is not None:
            printer.print(batch.lines)
            if batch.notice and not once:
                tell(batch.notice)
        if stdout_has_failed():
            return
        absent = f"{follower.log} does not exist yet." if follower.waiting else ""
        if once:
            break
        printer.tell_skipped()
        if (state := follower.problem or absent) and state != standing:
            tell(f"{state} Waiting for it.")
        standing = state
        time.sleep(_POLL_SECONDS)
    if follower.problem:
        raise InputError(follower.problem)
    if absent:
        tell(absent)
    printer.skipped += follower.unfinished
    printer.finish(str(follower.log))


def print_stream(stream: BinaryIO) -> None:
    """Print each line as it comes, until the stream ends."""
    printer = _Printer()
    for line in stream_lines(stream):
        printer.print([line])
        if stdout_has_failed():
            return
    printer.finish("Standard input")


class _Printer:
    def __init__(self) -> None:
        self.skipped = self._told = self._printed = 0

    def print(self, lines: Sequence[bytes]) -> None:
        entries = [entry for line in lines if (entry := read_entry(line))]
        self._printed += len(entries)
        self.skipped += len(lines) - len(entries)
        print("".join(f"{format_entry(entry)}\n" for entry in entries), end="", flush=True)

    def tell_skipped(self) -> None:
        if self.skipped > self._told:
            self._told = self.skipped
            tell(f"{plural(self.skipped, 'line')} skipped: blank, unfinished or not a JSON object.")

    def finish(self, source: str) -> None:
        if self.skipped and not self._printed:
            raise InputError(
                f"{source} has no readable line among the {self.skipped:,} looked at. "
                "A log must be plain text, with one JSON object on each line."
            )
        self.tell_skipped()
