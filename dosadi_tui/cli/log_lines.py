"""A log as plain lines: events on stdout, and everything else on stderr."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import attrs

from dosadi_tui.cli.output import stdout_has_failed, tell
from dosadi_tui.watch.entries import LogEntry, read_entry
from dosadi_tui.watch.switch_state import SwitchState, look_at
from sim.core.errors import InputError
from sim.core.text import plural, printable
from sim.supervision.follow import Follower
from sim.supervision.lines import stream_lines

_POLL_SECONDS = 0.1
_STATE_SECONDS = 0.5


def format_entry(entry: LogEntry) -> str:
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
    printer, state = _Printer(), _look_again(follower.log, SwitchState())
    if once:
        printer.catch_up(follower, notices=False)
        if follower.problem:
            raise InputError(follower.problem)
        if follower.waiting:
            tell(f"{follower.log} does not exist yet.")
        printer.skipped += follower.unfinished
        if not stdout_has_failed():
            printer.finish(str(follower.log))
        return
    while moved_to := _follow(follower, printer, state):
        follower.close()
        state, follower = moved_to, Follower(Path(moved_to.run_folder))
        tell(f"The run has branched or was replaced, and now logs in {state.run_folder}.")
    follower.close()


def _follow(follower: Follower, printer: "_Printer", state: SwitchState) -> SwitchState | None:
    """Print until the reader leaves, or a live run moves on to another log: then return where."""
    obstacle, look_at_time = "", time.monotonic()
    while True:
        before = state
        if time.monotonic() >= look_at_time:
            state, look_at_time = (
                _look_again(follower.log, before),
                time.monotonic() + _STATE_SECONDS,
            )
        printer.catch_up(follower, notices=True)
        if stdout_has_failed():
            return None
        if before.run_folder and state.run_folder != before.run_folder:
            return state
        printer.tell_skipped()
        absent = f"{follower.log} does not exist yet." if follower.waiting else ""
        if (problem := follower.problem or absent) and problem != obstacle:
            tell(f"{problem} Waiting for it.")
        obstacle = problem
        time.sleep(_POLL_SECONDS)


def _look_again(log: Path, before: SwitchState) -> SwitchState:
    """The switch's state, after telling what is new in it that the log's own lines do not show."""
    state = look_at(log)
    if state.lockdown.source not in ("", before.lockdown.source):
        tell(f"The lockdown of {state.lockdown.source} holds here.")
    if state.caps_problem not in ("", before.caps_problem):
        tell(state.caps_problem)
    # A run that is too busy to answer has not moved.
    return attrs.evolve(state, run_folder=state.run_folder or before.run_folder)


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

    def catch_up(self, follower: Follower, *, notices: bool) -> None:
        while not stdout_has_failed() and (batch := follower.poll()) is not None:
            self.print(batch.lines)
            if batch.notice and notices:
                tell(batch.notice)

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
