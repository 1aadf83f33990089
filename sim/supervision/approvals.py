"""Tool calls that wait for a person's yes: a private file each, for as long as the call waits.

Whoever asks holds the file's lock, so a file whose asker was killed is known, and removed. An
answer renames the file, so only one answer counts.
"""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from sim.core.errors import DosadiError, InputError, StorageError, quote
from sim.core.files import reason
from sim.supervision import disk, layout

_DRAFT, _WAITING = ".draft", ".waiting"
_ANSWERS = {True: ".approved", False: ".denied"}


@attrs.frozen
class HeldCall:
    """A tool call that a model made, and that its agent has not seen yet."""

    id: str
    task: str
    tool: str
    arguments: str

    def lines(self) -> list[str]:
        """The whole arguments as text, with an escape for each character that would not show."""
        return [spelled_out(line) for line in self.arguments.split("\n")]


def spelled_out(line: str) -> str:
    if line.isprintable():
        return line
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


class ApprovalRequest:
    """The asker's end of one held call. Close it to withdraw the call."""

    def __init__(self, folder: Path, task: str, tool: str, arguments: str) -> None:
        self.call = HeldCall(os.urandom(4).hex(), task, tool, arguments)
        self._path = folder / layout.APPROVALS / self.call.id
        draft = self._path.with_suffix(_DRAFT)
        self._descriptor = disk.create(str(draft), os.O_WRONLY | os.O_CREAT)
        try:
            if not disk.lock(self._descriptor):
                raise OSError("its file system has no locks")
            with os.fdopen(self._descriptor, "w", closefd=False) as file:
                json.dump(attrs.asdict(self.call), file)
            draft.rename(self._path.with_suffix(_WAITING))
        except OSError:
            self.close()
            raise

    def answer(self) -> bool | None:
        """Whether the call is approved, or None while it waits. Removing its file denies it."""
        if os.path.lexists(self._path.with_suffix(_WAITING)):
            return None
        return os.path.lexists(self._path.with_suffix(_ANSWERS[True]))

    def close(self) -> None:
        for suffix in (_DRAFT, _WAITING, *_ANSWERS.values()):
            disk.discard(self._path.with_suffix(suffix))
        if self._descriptor >= 0:
            disk.release(self._descriptor)
            self._descriptor = -1


def held_calls(folder: Path, known: Iterable[HeldCall] = ()) -> list[HeldCall]:
    """The calls that wait in a folder, oldest first. Those already `known` are not read again."""
    by_id, calls = {call.id: call for call in known}, []
    for _, path in sorted(_living_files(folder)):
        if path.suffix == _WAITING:
            with contextlib.suppress(TypeError):  # It was answered just now.
                calls.append(by_id.get(path.stem) or HeldCall(**(disk.read_note(path) or {})))
    return calls


def find_call(folder: Path, call_id: str) -> HeldCall:
    for call in held_calls(folder):
        if call.id == call_id.strip().lower():
            return call
    raise InputError(
        f"No call {quote(call_id)} waits in {folder}. It may have been answered, or given up."
    )


def give_answer(folder: Path, call: HeldCall, approved: bool) -> None:
    """Answer exactly this call, or raise if it no longer waits."""
    path = folder / layout.APPROVALS / f"{call.id}{_WAITING}"
    gone = DosadiError(f"The call {call.id} waits no longer. It was answered, or given up.")
    if call not in held_calls(folder):
        raise gone
    try:
        path.rename(path.with_suffix(_ANSWERS[approved]))
    except FileNotFoundError:
        raise gone from None
    except OSError as error:
        raise StorageError(f"Cannot answer in {path.parent}: {reason(error)}.") from None


def _living_files(folder: Path) -> Iterator[tuple[int, Path]]:
    """Each file that its asker still holds, with its time. The rest are removed."""
    try:
        paths = list((folder / layout.APPROVALS).iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise StorageError(f"Cannot read {folder / layout.APPROVALS}: {reason(error)}.") from None
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.lstat()  # A new file is locked before anything is written in it.
            if disk.is_locked(path):
                yield status.st_mtime_ns, path
            elif status.st_size and os.access(path, os.R_OK):
                disk.discard(path)
