"""How another terminal reaches a live simulation: it files a request, and the run answers.

A request is a file that its sender keeps locked while waiting. The run takes it by renaming it,
and the sender withdraws it by deleting it, so exactly one of the two succeeds. One whose sender
has gone, or whose time is up, is thrown away unread.
"""

import contextlib
import errno
import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import attrs

from sim.core.errors import DosadiError, StorageError
from sim.core.files import reason as why
from sim.supervision import disk, layout
from sim.supervision.state import Lockdown

TIMEOUT_SECONDS = 10.0
_WAIT_SECONDS = 0.01


@attrs.frozen
class Request:
    kind: Literal["lockdown", "halt", "resume"] = attrs.field(
        validator=attrs.validators.in_(("lockdown", "halt", "resume"))
    )
    on: bool = attrs.field(default=False, validator=attrs.validators.instance_of(bool))
    target: str = attrs.field(default="", validator=attrs.validators.instance_of(str))
    reason: str = attrs.field(default="", validator=attrs.validators.instance_of(str))
    by: str = attrs.field(default="", validator=attrs.validators.instance_of(str))
    ticket: str = attrs.field(default="", eq=False)
    """Tells the answer where to go. The switchboard fills it in."""


class Switchboard:
    """The run's end. Only `open` raises: a full disk must not stop a run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._requests = folder / layout.REQUESTS
        self._lock: int | None = None
        self._published: object = None

    def open(self) -> None:
        """Mark the folder as a simulation's for good, and as live until `close` or death."""
        self._requests.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.folder / layout.RUN_LOCK, os.O_RDWR | os.O_CREAT, 0o666)
        leftovers = list(self._requests.iterdir())
        if not disk.lock(descriptor, patience=0.2):
            os.close(descriptor)
            raise OSError(errno.EBUSY, "another run holds its lock", str(self.folder))
        self._lock = descriptor
        for path in leftovers:
            disk.discard(path)

    def poll(self) -> list[Request]:
        """Take the waiting requests, oldest first. Each must be given to `confirm`."""
        if self._lock is None:
            return []
        try:
            waiting = sorted(path for path in self._requests.iterdir() if path.suffix == ".request")
        except OSError:
            return []
        return [request for path in waiting if (request := _take(path))]

    def confirm(self, request: Request, error: str = "") -> None:
        """Tell the sender that the request was carried out, or why not. `publish` first."""
        taken = self._requests / f"{request.ticket}.taken"
        with contextlib.suppress(OSError):
            if error:
                disk.write_note(taken.with_suffix(".refused"), {"error": error})
            else:
                taken.rename(taken.with_suffix(".done"))  # needs no free space
        disk.discard(taken)

    def publish(
        self,
        on: bool,
        since: str = "",
        by: str = "",
        reason: str = "",
        halts: Mapping[str, str] | None = None,
    ) -> None:
        """Show the run's lockdown and halts to other terminals. Writes only on a change."""
        state = {"on": on, "since": since, "by": by, "reason": reason, "halts": dict(halts or {})}
        if state != self._published:
            with contextlib.suppress(OSError):
                disk.write_note(self.folder / layout.RUN_STATE, state)
                self._published = state

    def close(self) -> None:
        if self._lock is not None:
            disk.release(self._lock)
            self._lock = None


def _take(path: Path) -> Request | None:
    note = disk.read_note(path) or {}
    try:
        expires = note.pop("expires")
        request = Request(**{**note, "ticket": path.stem})
        if time.time() < expires and disk.is_locked(path):
            path.rename(path.with_suffix(".taken"))
            return request
    except (KeyError, TypeError, ValueError, OSError):
        pass
    disk.discard(path)
    return None


def is_run(folder: Path) -> bool:
    """Whether a simulation runs, or once ran, in `folder`."""
    return os.path.lexists(folder / layout.RUN_LOCK)


def is_live(folder: Path) -> bool:
    return disk.is_locked(folder / layout.RUN_LOCK)


def published(folder: Path) -> tuple[Lockdown, dict[str, str]]:
    """The lockdown and the halts that the run last published."""
    note = disk.read_note(folder / layout.RUN_STATE)
    if note is None:
        return Lockdown(), {}
    halts = note.get("halts")
    return (
        Lockdown() if note.get("on") is False else Lockdown.engaged(note),
        {target: str(cause) for target, cause in halts.items()} if isinstance(halts, dict) else {},
    )


def send(folder: Path, request: Request, timeout: float = TIMEOUT_SECONDS) -> None:
    """The outside end: return once the run has carried `request` out, or raise `DosadiError`."""
    if not is_live(folder):
        raise DosadiError(
            f"The simulation in {folder} is not live, so nothing was changed. "
            "Reopen it with `dosadi resume`, and name its new run folder."
        )
    path = folder / layout.REQUESTS / f"{time.time_ns():020}-{os.urandom(4).hex()}.request"
    draft = path.with_suffix(".draft")
    try:
        with draft.open("x", encoding="ascii") as file:
            disk.lock(file.fileno())
            json.dump({**attrs.asdict(request), "expires": time.time() + timeout}, file)
            file.flush()
            draft.rename(path)
            _await_answer(folder, path, timeout)
    except OSError as error:
        raise StorageError(f"Cannot leave a request in {folder}: {why(error)}.") from None
    finally:
        for suffix in (".draft", ".request", ".done", ".refused"):
            disk.discard(path.with_suffix(suffix))


def _await_answer(folder: Path, path: Path, timeout: float) -> None:
    if _answered(folder, path, timeout):
        return
    disk.discard(path)
    # Looked for in the order in which the run renames it, so that it cannot slip between looks.
    if not any(path.with_suffix(suffix).exists() for suffix in (".taken", ".done", ".refused")):
        trouble = f"did not answer in {timeout:g} s" if is_live(folder) else "has ended"
        raise DosadiError(f"The simulation in {folder} {trouble}. Nothing was changed.")
    if not _answered(folder, path, timeout):
        raise DosadiError(
            f"The simulation in {folder} took the request but has not confirmed it. "
            "Check with `dosadi lockdown status`."
        )


def _answered(folder: Path, path: Path, timeout: float) -> bool:
    deadline = time.monotonic() + timeout
    while True:
        hopeless = time.monotonic() >= deadline or not is_live(folder)
        if path.with_suffix(".done").exists():
            return True
        if refusal := disk.read_note(path.with_suffix(".refused")):
            raise DosadiError(f"The simulation refused: {refusal.get('error')}")
        if hopeless:
            return False
        time.sleep(_WAIT_SECONDS)
