"""Finding a live run by its name or by a folder of its own, and connecting to it."""

import contextlib
import getpass
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from dosadi_tui.client.connection import Connection
from dosadi_tui.protocol import registry
from dosadi_tui.protocol.lifecycle import Hello, Intervene, RunStatus, version
from dosadi_tui.protocol.registry import RegistryEntry
from dosadi_tui.protocol.wire import RunEndedError, WorkerGoneError
from sim.core.errors import DosadiError, InputError, StorageError, quote, suggest
from sim.core.files import user_path
from sim.live.latch import Throw, read_latch, set_latch
from sim.supervision.state import Intervention, LockdownState

PATIENCE_SECONDS = 10.0
LATCH_AFTER_SECONDS = 0.25


class NoAnswerError(DosadiError):
    """The run is live, but busy or frozen."""


def find_run(word: str | None) -> RegistryEntry:
    """The live run of that name or folder. With no `word`, the only one that there is."""
    entries = registry.live_runs()
    names = [entry.name for entry in entries]
    found = entries if word is None else runs_meant_by(word, entries)
    if len(found) == 1:
        return found[0]
    if found:
        raise several(found)
    if word is None or not entries:
        raise DosadiError("No run is live. Start one with: dosadi start")
    raise DosadiError(f"No live run is called {quote(word, 200)}. {suggest(word, names)}")


def runs_meant_by(word: str, entries: Sequence[RegistryEntry]) -> list[RegistryEntry]:
    """By name, else by any folder that it has logged in, else by its saves folder."""
    real = Path(os.path.realpath(user_path(word)))
    saves = str(real.parent if real.name == "runs" else real)
    return (
        [entry for entry in entries if entry.name == word]
        or [entry for entry in entries if str(real) in entry.folders]
        or [entry for entry in entries if entry.saves in (saves, str(real))]
    )


def several(entries: Sequence[RegistryEntry]) -> InputError:
    names = ", ".join(entry.name for entry in entries)
    return InputError(f"{len(entries)} runs are live. Name one: {names}")


def join(
    entry: RegistryEntry, name: str = "", *, read_only: bool = False, patience: float | None = None
) -> tuple[Connection, RunStatus]:
    """Raises `DosadiError` unless the run answers in time. Nothing has been asked of it then."""
    patience = patience or PATIENCE_SECONDS
    hello = Hello(version(), name or user_name(), read_only, os.path.realpath("."))
    try:
        with contextlib.ExitStack() as unless_joined:
            connection = Connection(registry.connect(Path(entry.place), entry.name, patience))
            unless_joined.callback(connection.close)
            status = connection.ask(hello)
            unless_joined.pop_all()
    except (TimeoutError, BlockingIOError):
        raise NoAnswerError(
            f"The run {entry.name} (process {entry.pid}) did not answer in {patience:g} s. "
            "Nothing was changed."
        ) from None
    except (OSError, WorkerGoneError):
        raise RunEndedError(f"The run {entry.name} has just ended. Nothing was changed.") from None
    return connection, status


def intervene(
    entry: RegistryEntry,
    act: Intervention,
    warn: Callable[[str], object],
    asked: float | None = None,
) -> LockdownState:
    """Returns the state of the lockdown once `act` holds. A busy run is locked by its latch.

    It lifts nothing that was thrown after the user was `asked`, by `time.monotonic`.
    """
    request = Intervene(act) if asked is None else Intervene(act, made=asked)
    if act.kind == "lockdown" and act.on and entry.latch:
        throw = Throw(user_name(), act.reason, request.made, act.hours)
        with contextlib.suppress(NoAnswerError):
            return _intervene(entry, request, warn, LATCH_AFTER_SECONDS)
        with contextlib.suppress(StorageError):  # Then only the run itself can confirm it.
            set_latch(Path(entry.latch), throw)
            if any(each.pid == entry.pid for each in registry.live_runs()):  # Or it came too late.
                return _latched(throw)
    return _intervene(entry, request, warn, PATIENCE_SECONDS)


def lockdown_of(entry: RegistryEntry) -> LockdownState:
    """A run's lockdown. If the run is busy and its latch is set, that is answer enough."""
    throw = read_latch(Path(entry.latch)) if entry.latch else None
    try:
        connection, status = join(entry, patience=LATCH_AFTER_SECONDS if throw else None)
    except NoAnswerError:
        if throw:
            return _latched(throw)
        raise
    connection.close()
    return status.lockdown


def _latched(throw: Throw) -> LockdownState:
    lifts = f"after {throw.hours:g} h" if throw.hours else ""
    return LockdownState(True, by=throw.by, reason=throw.reason, lifts=lifts)


def _intervene(
    entry: RegistryEntry, request: Intervene, warn: Callable[[str], object], patience: float
) -> LockdownState:
    # The request goes only to a run that has just answered, so a frozen one never finds a lift.
    connection, before = join(entry, patience=patience)
    with contextlib.closing(connection):
        try:
            after = connection.ask(request)
        except TimeoutError:
            raise NoAnswerError(
                f"The run {entry.name} took the request but has not confirmed it. "
                f"Check with: dosadi lockdown status {entry.name}"
            ) from None
    if (act := request.act).kind == "lockdown" and before.lockdown.on == act.on:
        warn(f"Lockdown was already {'on' if act.on else 'off'}.")
        if act.hours and before.lockdown.lifts == after.lockdown.lifts:
            warn("--hours never shortens a lockdown. Lift it first.")
        elif before.lockdown.lifts and act.on and not act.hours:
            warn("Its countdown is cancelled.")
    if after.unrecorded:
        warn(after.unrecorded)
    return after.lockdown


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "operator"
