"""Where this user's live runs are listed: a socket and an entry for each, in a private folder.

A run is live exactly while its socket takes connections, so a killed one cannot linger. That
folder depends on the terminal's variables, so a link in the user's data folder leads to each.
"""

import contextlib
import os
import socket
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path

import attrs
import platformdirs

from dosadi_tui.protocol import wire
from sim.core.errors import StorageError
from sim.core.files import reason
from sim.supervision import disk

_LONGEST_FOLDER = 50
"""A socket's whole path may be 103 bytes, and a run's name may take half of that."""


@attrs.frozen
class RegistryEntry:
    """What is known of a live run without asking it, so also while it does not answer.

    Other versions of Dosadi read it. It may gain fields with defaults, and must lose none.
    """

    name: str
    pid: int
    scenario: str
    seed: int
    started: float
    saves: str
    folders: tuple[str, ...]
    """Those in which it has written an audit log, the present one last. No path holds a link."""
    latch: str = ""
    """The file that locks it down while it does not answer, if it has one."""
    place: str = ""
    """The folder in which it is listed."""


def folder() -> Path:
    """Where live runs are listed. A saves folder's path may be too long for a socket."""
    base = Path(os.environ.get("XDG_RUNTIME_DIR") or os.environ.get("TMPDIR") or "/tmp")
    own = base / f"dosadi-{os.getuid()}"
    # After `su`, or in a container, the variable may name a folder that is not there to use.
    if base.is_absolute() and os.access(base, os.W_OK) and len(bytes(own)) <= _LONGEST_FOLDER:
        return own
    return Path("/tmp", f"{own.name}-{_hashed(base)}")


def link_to(place: Path) -> None:
    """Let terminals with other variables, such as cron's, find the runs in `place`."""
    link = _links() / f"{_hashed(os.environ.get('DOSADI_SAVES', ''))}-{_hashed(place)}"
    if not os.path.lexists(link):
        with contextlib.suppress(OSError):  # This terminal's own can still reach them.
            link.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            link.symlink_to(place)


def _other_places() -> list[Path]:
    """Where other terminals list runs. One that sets `$DOSADI_SAVES` sees those that agree."""
    saves, places = os.environ.get("DOSADI_SAVES"), set()
    with contextlib.suppress(OSError):
        for link in _links().glob(f"{_hashed(saves)}-*" if saves else "*-*"):
            if link.is_dir():
                places.add(link.resolve())
            else:
                disk.discard(link)
    return sorted(places - {Path(os.path.realpath(folder()))})


def socket_of(place: Path, name: str) -> Path:
    return place / f"{name}.sock"


def entry_path(place: Path, name: str) -> Path:
    return place / f"{name}.json"


def live_runs() -> list[RegistryEntry]:
    """The oldest first. What killed runs have left behind is cleared away."""
    entries = _entries_in(place) if os.path.lexists(place := folder()) else []
    return sorted([*entries, *runs_elsewhere()], key=lambda entry: entry.started)


def runs_elsewhere() -> list[RegistryEntry]:
    entries = []
    for place in _other_places():
        with contextlib.suppress(StorageError):
            entries += _entries_in(place)
    return entries


def connect(place: Path, name: str, timeout: float) -> socket.socket:
    channel = socket.socket(socket.AF_UNIX)
    try:
        channel.settimeout(timeout)
        channel.connect(str(socket_of(place, name)))
    except OSError:
        channel.close()
        raise
    return channel


def clear_away_dead(place: Path) -> list[str]:
    """Call it with the folder `locked`. Returns the names of the runs that are live."""
    names = []
    for path in place.glob("*.sock"):
        try:
            connect(place, path.stem, timeout=0).close()
        except (ConnectionRefusedError, FileNotFoundError):
            disk.discard(entry_path(place, path.stem))
            disk.discard(path)
            continue
        except BlockingIOError:
            pass  # It is frozen, and earlier callers have filled its queue.
        names.append(path.stem)
    return names


@contextlib.contextmanager
def locked(place: Path) -> Iterator[None]:
    """Make sure of the folder, and take turns in it. Raises `StorageError` if it cannot be used."""
    try:
        place.mkdir(mode=0o700, exist_ok=True)
        status = place.lstat()
        if (
            not stat.S_ISDIR(status.st_mode)
            or status.st_uid != os.getuid()
            or status.st_mode & 0o077
        ):
            raise OSError("it is not a folder that only you can enter")
        descriptor = os.open(place, os.O_RDONLY)
        try:
            disk.lock(descriptor)
            yield
        finally:
            disk.release(descriptor)
    except OSError as error:
        raise StorageError(
            f"Live runs cannot be listed in {place}: {reason(error)}. "
            "Mend or remove it, or set XDG_RUNTIME_DIR to a folder of your own."
        ) from None


def _entries_in(place: Path) -> list[RegistryEntry]:
    with locked(place):
        names = clear_away_dead(place)
    entries = []
    for name in names:
        with contextlib.suppress(wire.WireError):  # It is just starting, or has just ended.
            entry = wire.restore(disk.read_note(entry_path(place, name)), RegistryEntry)
            entries.append(attrs.evolve(entry, place=str(place)))
    return entries


def _links() -> Path:
    return platformdirs.user_data_path("dosadi") / "live"


def _hashed(path: str | Path) -> str:
    return f"{zlib.crc32(os.fsencode(path)):08x}"
