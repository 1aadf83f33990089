"""Finding a supervisor's folder: which folders are real agents', and which above them count."""

import contextlib
import os
import re
import stat
import time
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from sim.core import clock
from sim.core.errors import InputError
from sim.core.files import user_path
from sim.supervision import disk, layout
from sim.supervision.events import SWITCH_EVENTS, Event
from sim.supervision.lines import CHUNK_BYTES, parse
from sim.supervision.outlets import logger

FOLDER_VARIABLE = "DOSADI_SUPERVISOR_DIR"
FOUND_VARIABLE = "DOSADI_SUPERVISOR_FOUND"
"""The same as the other if a parent process found that folder, and no person named it."""

_CAPS_NAME = re.compile(r"system[-_ .]?caps?(\.(json[c5]?|txt|ya?ml|toml))*", re.IGNORECASE)
_CONFIG_NAME = re.compile(r"\.?conf(igs?)?", re.IGNORECASE)
_SEARCH_SECONDS = 0.5


def is_agents_log(log: Path) -> bool:
    """Whether `log` holds anything but a simulation's events. An empty or absent one does not."""
    return bool(_foreign_kinds(log))


def is_agents_folder(folder: Path) -> bool:
    """Whether real agents, or their operator, keep a log, caps, halts or a lockdown here."""
    return _is_worked_in(folder) or _is_locked(folder) or is_agents_log(folder / layout.LOG)


def has_agents(folder: Path, *, below: bool) -> bool:
    """Whether agents work or are locked down in `folder`, or, if asked, anywhere `below` it."""
    deadline = time.monotonic() + _SEARCH_SECONDS
    for each in (Path(each) for each, _, _ in os.walk(folder)) if below else [folder]:
        # What is too large to search may hold agents.
        if _is_locked(each) or _is_worked_in(each) or time.monotonic() > deadline:
            return True
    return False


def default_folders() -> list[Path]:
    """The folder of a supervisor that is given none, then the others whose lockdowns it obeys."""
    named = os.environ.get(FOLDER_VARIABLE, "")
    given = [user_path(named).absolute()] if named else []
    try:
        here = [Path.cwd()]
    except FileNotFoundError:
        if not given:
            raise InputError(f"The current folder is gone. Set {FOLDER_VARIABLE}.") from None
        return given
    with contextlib.suppress(KeyError, OSError):  # The shell's path, which may lead through links.
        here += [shells] if (shells := Path(os.environ["PWD"])).samefile(here[0]) else []
    if named and named != os.environ.get(FOUND_VARIABLE):
        return [*given, *here]
    found = next(filter(None, map(_nearest_folder, here)), None)
    return [*([found] if found else []), *given, *here]


def hand_down(folder: Path) -> None:
    """Have child processes use `folder` too, whichever folder they start in."""
    if os.environ.get(FOLDER_VARIABLE, "") in ("", os.environ.get(FOUND_VARIABLE)):
        os.environ[FOUND_VARIABLE] = str(folder)
    os.environ[FOLDER_VARIABLE] = str(folder)


def _nearest_folder(start: Path) -> Path | None:
    """The supervisor's folder at or above `start`.

    One in which only the switch was thrown comes last. Otherwise, locking a part of a fleet would
    part it from the fleet's halts and spending for good.
    """
    trusted = list(trusted_parents(start))
    for parent in start.parents:
        if parent not in trusted and (_is_locked(parent) or is_agents_log(parent / layout.LOG)):
            logger.warning("Not using the supervisor's folder %s: it is not yours.", parent)
    folders = [start, *(parent for parent in trusted if os.access(parent, os.W_OK))]
    found = chain(filter(_is_worked_in, folders), filter(is_agents_folder, folders))
    return next(found, None)


def trusted_parents(folder: Path) -> Iterator[Path]:
    """The folders above that the user or root owns, nearest first, but for such as /tmp."""
    for parent in folder.parents:
        with contextlib.suppress(OSError):
            status = parent.stat()
            if _is_trusted(status) and not disk.is_public(status):
                yield parent


def markers_over(folders: Iterable[Path]) -> list[str]:
    """Where a lockdown over `folders` can lie, along each path as written and as links lead."""
    paths = [Path(form(each)) for each in folders for form in (os.path.realpath, os.path.abspath)]
    over = dict.fromkeys(os.path.realpath(each) for path in paths for each in (path, *path.parents))
    return [str(Path(folder, layout.LOCKDOWN)) for folder in over]


def is_binding(marker: str) -> bool:
    """Whether a marker outside a supervisor's own folder is a lockdown that it must obey."""
    try:
        own, folder = os.lstat(marker), Path(marker).parent.stat()
    except OSError:
        return False
    planted = disk.is_public(folder) and not _is_trusted(own)
    return _is_trusted(folder) and not planted and not stat.S_ISDIR(own.st_mode)


def config_folders(folder: Path) -> list[Path]:
    """`folder`, and those in it that are named `config`, or nearly."""
    return [folder, *_named(folder, _CONFIG_NAME)]


def caps_files(folder: Path) -> list[Path]:
    """Every file that is plainly meant to hold the folder's caps, the rightly named one first."""
    places = config_folders(folder)
    found = [path for place in places for path in _named(place, _CAPS_NAME) if _is_data(path)]
    right = folder / layout.CAPS
    if right not in found and _is_out_of_reach(right.parent):
        found.append(right)
    return sorted(found, key=lambda path: path != right)


def _named(folder: Path, name: re.Pattern[str]) -> list[Path]:
    try:
        return [folder / each for each in sorted(filter(name.fullmatch, os.listdir(folder)))]  # noqa: PTH208
    except OSError:
        return []


def _is_data(path: Path) -> bool:
    """A folder called `system_caps` is somebody's package."""
    return bool(path.suffix) or not os.path.isdir(path)  # noqa: PTH112


def _is_out_of_reach(config: Path) -> bool:
    """Whether it is a dangling link, or a folder that may not be listed."""
    is_file = os.path.isfile(config)  # noqa: PTH113
    return os.path.lexists(config) and not is_file and not os.access(config, os.R_OK)


def _is_trusted(status: os.stat_result) -> bool:
    return status.st_uid in (0, os.geteuid())


def _is_locked(folder: Path) -> bool:
    return os.path.isfile(folder / layout.LOCKDOWN)  # noqa: PTH113


def _is_worked_in(folder: Path) -> bool:
    state = [folder / name for name in (layout.HALTS, layout.SPENDING, layout.SURGE)]
    if any(map(os.path.lexists, [*state, *caps_files(folder)])):
        return True
    return bool(_foreign_kinds(folder / layout.LOG).difference(SWITCH_EVENTS))


def _foreign_kinds(log: Path) -> set[str]:
    """The types of the events at both ends of a log that no simulation wrote."""
    parts = [log]
    with contextlib.suppress(OSError):
        parts += [path for _, path in layout.archives(log)[-1:]]
    kinds = set()
    for part in parts:
        try:
            events = [parse(line) or {} for line in _both_ends(part) if line.strip()]
        except PermissionError:
            events = [{}] if os.path.lexists(part) else []
        except OSError:
            continue
        kinds |= {str(event.get("event_type")) for event in events if not _is_simulated(event)}
    return kinds


def _is_simulated(event: Event) -> bool:
    """An agent too may log a tick, but only a simulation's time follows from it."""
    try:
        return bool(event["timestamp"] == clock.timestamp(clock.moment(event["tick"])))
    except (KeyError, TypeError, ValueError, OverflowError):
        return False


def _both_ends(path: Path) -> list[bytes]:
    with disk.open_regular(path) as file:
        *head, rest = file.read(CHUNK_BYTES).split(b"\n")
        file.seek(max(0, os.fstat(file.fileno()).st_size - CHUNK_BYTES))
        tail = file.read(CHUNK_BYTES).split(b"\n")[1:-1]
    return [*(head[:20] or [rest]), *tail[-20:]]
