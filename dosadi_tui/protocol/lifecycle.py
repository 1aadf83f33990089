"""Opening a run, joining it, leaving it, and acting on it from outside.

The requests in `LASTING` work between any two versions of Dosadi, so that a run can always be
locked and stopped. They and their replies may gain fields with defaults, and must lose none.
"""

import functools
import zlib
from pathlib import Path

import attrs

from dosadi_tui.protocol.request import Request, Timed
from sim import commands
from sim.storage.start import StartOptions
from sim.supervision.state import Intervention, LockdownState


@attrs.frozen
class Open(Request[None]):
    """The first request to a new worker."""

    start: StartOptions
    speed: float | None = None
    """In days a second."""
    paused: bool = False


@attrs.frozen
class Detach(Request[str]):
    """Let the run outlive the client that started it. Answers the name under which it is listed."""

    theme: str | None = None
    """For screens that attach without choosing one."""


@attrs.frozen
class RunStatus:
    name: str
    scenario: str
    day: int
    paused: bool
    lockdown: LockdownState
    halted: tuple[str, ...] = ()
    folder: str = ""
    """Where its audit log is now, if it keeps one."""
    screens: tuple[str, ...] = ()
    theme: str | None = None
    latch: str = ""
    """The file that locks it down while it does not answer, if it has one."""
    unrecorded: str = ""
    """Why its last commands are not in its journal on disk or in its audit log, if they are not."""
    failed: bool = False
    """Whether the user's code or language model has stopped it."""


@attrs.frozen
class Hello(Request[RunStatus]):
    """A client's first request, and the only one that is heard before it."""

    version: str
    name: str
    """The author of its commands."""
    read_only: bool = False
    cwd: str = "."
    """Where the paths that its user types begin."""


@attrs.frozen
class Intervene(Timed[RunStatus]):
    """Lock down, lift, halt or resume, from outside. It is answered once that is in force."""

    act: Intervention


@attrs.frozen
class Stop(Request[str]):
    """Autosave and end the run. Answers the file that holds it.

    If it cannot be saved the run goes on, and this raises `StorageError`, unless it is forced.
    """

    force: bool = False


LASTING = (Hello, Intervene, Stop)


@functools.cache
def version() -> str:
    """A fingerprint of the messages' source, and of the text and the commands that they hold."""
    root = Path(__file__).parents[1]
    sources = sorted([*root.glob("protocol/*.py"), *root.glob("text/*.py")])
    sources.append(Path(commands.__file__))
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in sources)):08x}"
