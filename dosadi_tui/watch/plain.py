"""The log as plain lines: events on stdout, and everything else on stderr."""

import sys
import time

from dosadi_tui.watch.entries import Entry, read_entry
from sim.core.errors import InputError
from sim.core.text import plural, printable
from sim.supervision.follow import Follower

_POLL_SECONDS = 0.1


def format_entry(entry: Entry) -> str:
    subject = printable(entry.subject, 200) or "-"
    return (
        f"{entry.moment():<14} {entry.risk:<8} {entry.kind:<25} {subject}  {entry.reason}".strip()
    )


def print_log(follower: Follower, *, once: bool) -> None:
    """Print what is there, and unless `once`, whatever follows."""
    if follower.earlier_bytes:
        _say("Starting from the newest lines. Add --all for the earlier ones too.")
    skipped = reported = 0
    standing = ""
    while True:
        while (batch := follower.poll()) is not None:
            entries = [entry for line in batch.lines if (entry := read_entry(line))]
            skipped += len(batch.lines) - len(entries)
            _write("".join(f"{format_entry(entry)}\n" for entry in entries))
            if batch.notice and not once:
                _say(batch.notice)
        if once:
            skipped += follower.unfinished
        if skipped > reported:
            reported = skipped
            _say(f"{plural(skipped, 'line')} skipped: blank, unfinished or not a JSON object.")
        if once and follower.problem:
            raise InputError(follower.problem)
        absent = f"{follower.log} does not exist yet." if follower.waiting else ""
        if (state := follower.problem or absent) and state != standing:
            _say(state if once else f"{state} Waiting for it.")
        standing = state
        if once:
            return
        time.sleep(_POLL_SECONDS)


def _write(text: str) -> None:
    # The log may hold characters that this terminal's encoding lacks.
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))
    sys.stdout.flush()


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
