"""The store of outside programs: a folder that any number of processes share.

A lockdown or a halt is a marker file, and holds for as long as that file exists, whatever is in
it. Nothing is cached, so the very next monitor call in any process sees a change. A lockdown also
holds in every folder below its own.
"""

import contextlib
import fcntl
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from sim.core.errors import StorageError
from sim.core.files import reason as why
from sim.supervision import disk, finding, layout
from sim.supervision.audit import AuditLog
from sim.supervision.events import Event
from sim.supervision.spending import Accounts
from sim.supervision.state import LockdownState
from sim.supervision.surgefile import SurgeFile

_UNREADABLE_HALT = "its halt marker cannot be read"


class FolderStore:
    """A folder's lockdown, halts, accounts and log.

    A marker that cannot be written still holds in this process, and `on_failure` is told.
    A lockdown over `folder` holds here, and so does one over any of the folders in `also_under`.
    """

    def __init__(
        self,
        folder: Path,
        log: AuditLog,
        on_failure: Callable[[str], object],
        also_under: Iterable[Path] = (),
    ) -> None:
        self.folder = folder
        self.log = log
        self.accounts = Accounts(folder, on_failure)
        self.surge = SurgeFile(folder, on_failure)
        self._on_failure = on_failure
        # Plain strings, as these are looked at on every call.
        self._marker = str(folder / layout.LOCKDOWN)
        self._halts = str(folder / layout.HALTS)
        markers = finding.markers_over([folder, *also_under])
        self._outer_markers = markers[1:]
        self._folders_over = [str(Path(marker).parent) for marker in markers]
        self._unshared_lockdown: LockdownState | None = None
        self._unshared_halts: dict[str, str] = {}

    @property
    def lockdown(self) -> bool:
        """Whether this folder's own switch is on."""
        return self._unshared_lockdown is not None or _may_exist(self._marker)

    def lockdown_source(self) -> str:
        """The nearest other folder whose lockdown holds here, if there is one."""
        for marker in self._outer_markers:
            if os.access(marker, os.F_OK, follow_symlinks=False) and finding.is_binding(marker):
                return str(Path(marker).parent)
        return ""

    def describe_lockdown(self) -> LockdownState:
        """The lockdown that holds here. One from above comes first, as it cannot be lifted here."""
        if source := self.lockdown_source():
            return LockdownState.engaged(
                disk.read_note(Path(source, layout.LOCKDOWN)) or {}, source
            )
        if _may_exist(self._marker):
            return LockdownState.engaged(disk.read_note(Path(self._marker)) or {})
        return self._unshared_lockdown or LockdownState()

    def switch(self, on: bool, event: Event) -> None:
        marker = Path(self._marker)
        if not on:
            _remove(marker)
            self._unshared_lockdown = None
            return
        note = {"since": event["timestamp"], "by": event.get("by", ""), "reason": event["reason"]}
        try:
            _place(marker, note)
        except OSError as error:
            self._on_failure(f"Cannot write {marker}: {why(error)}. {_not_shared('lockdown')}")
            self._unshared_lockdown = LockdownState.engaged(note)

    def thrown_at(self, target: str | None) -> float:
        """When a halt on `target`, or else the lockdown, was last thrown. 0 if it is not on."""
        try:
            return os.lstat(self._marker if target is None else self._halt_marker(target)).st_mtime
        except OSError:
            return 0.0

    def throw_again(self) -> None:
        """Date a lockdown that is on already, so that an older answer cannot lift it."""
        with contextlib.suppress(OSError):
            os.utime(self._marker, follow_symlinks=False)

    def halt_reason(self, target: str) -> str | None:
        marker = self._halt_marker(target)
        if not _may_exist(marker):
            return self._unshared_halts.get(target)
        note = disk.read_note(Path(marker)) or {}
        return str(note.get("reason", _UNREADABLE_HALT))

    def halts(self) -> dict[str, str]:
        """The reason for each halted id."""
        reasons = {target: self.halt_reason(target) for target in sorted(self.halted())}
        return {target: reason for target, reason in reasons.items() if reason is not None}

    def halted(self) -> frozenset[str]:
        """The halted ids alone. Most are spelled by their files' names, so few files are read."""
        ids = set(self._unshared_halts)
        with contextlib.suppress(OSError):
            for name in os.listdir(self._halts):  # noqa: PTH208 - there may be very many
                stem, _, suffix = name.rpartition(".")
                if suffix == "json":
                    target = _spelled_id(stem)
                    if target is None:
                        target = (disk.read_note(Path(self._halts, name)) or {}).get("id")
                    if isinstance(target, str):
                        ids.add(target)
        return frozenset(ids)

    def halt(self, target: str, reason: str) -> None:
        try:
            self._place_halt(target, reason)
        except OSError as error:
            # A folder that cannot be written is one failure, which the log may have reported.
            if not (self._unshared_halts or self.log.failure):
                self._on_failure(f"Cannot write {self._halts}: {why(error)}. {_not_shared('halt')}")
            self._unshared_halts[target] = reason

    def forget(self, target: str) -> None:
        disk.discard(self._reason_file(self.halt_reason(target) or ""))
        _remove(Path(self._halt_marker(target)))
        self._unshared_halts.pop(target, None)

    def record(self, event: Event) -> None:
        self.log.append(event)

    @contextlib.contextmanager
    def exclusive(self) -> Iterator[None]:
        """Take turns, so that two who throw the same switch at once log it only once."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                if not os.access(self.folder, os.F_OK):
                    self.folder.mkdir(parents=True, exist_ok=True)
                descriptor = os.open(self.folder, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(disk.release, descriptor)
                disk.lock(descriptor)
            yield

    @contextlib.contextmanager
    def delaying_lockdowns(self) -> Iterator[None]:
        """While this lasts, whoever throws a lockdown here or above waits in `exclusive`."""
        descriptors = []
        try:
            for folder in self._folders_over:
                with contextlib.suppress(OSError):
                    descriptors.append(os.open(folder, os.O_RDONLY | os.O_DIRECTORY))
                    disk.lock_unless_stuck(descriptors[-1], folder, fcntl.LOCK_SH)
            yield
        finally:
            for descriptor in descriptors:
                disk.release(descriptor)

    def _place_halt(self, target: str, reason: str) -> None:
        """Halts for one reason are hard links to one file, so that each costs only its name."""
        marker, shared = Path(self._halt_marker(target)), self._reason_file(reason)
        if _spelled_id(marker.stem) is None:
            _place(marker, {"id": target, "reason": reason})
            return
        try:
            marker.hardlink_to(shared)
        except OSError:
            _place(marker, {"reason": reason})
            with contextlib.suppress(OSError):
                disk.discard(shared)  # It may have as many links as the file system allows.
                if marker.stat().st_size:
                    disk.make_folder(shared.parent)
                    shared.hardlink_to(marker)

    def _reason_file(self, reason: str) -> Path:
        return self.folder / layout.REASONS / layout.file_stem(f"because {reason}")

    def _halt_marker(self, target: str) -> str:
        return f"{self._halts}/{layout.file_stem(target)}.json"


def _spelled_id(stem: str) -> str | None:
    try:
        return bytes.fromhex(stem).decode("utf-8", "surrogatepass")
    except ValueError:
        return None


def _may_exist(marker: str) -> bool:
    """Only a clear "no such file" lets agents go on."""
    try:
        os.lstat(marker)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        return True
    return True


def _place(marker: Path, note: object) -> None:
    try:
        disk.write_note(marker, note)
    except OSError as error:
        try:
            marker.touch()  # a full disk may still have room for an empty file
        except OSError:
            raise error from None


def _remove(marker: Path) -> None:
    try:
        if marker.is_dir() and not marker.is_symlink():
            marker.rmdir()
        else:
            marker.unlink()
    except OSError as error:
        if _may_exist(str(marker)):
            raise StorageError(
                f"Cannot remove {marker}: {why(error)}. It holds until that file is gone."
            ) from None


def _not_shared(what: str) -> str:
    return f"Other processes will not see the {what}: make the folder writable."
