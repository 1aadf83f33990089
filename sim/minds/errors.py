"""How an outside mind stops a run."""

import traceback
from pathlib import Path

from sim.core.errors import DosadiError
from sim.core.text import printable

_OUR_FILES = (str(Path(__file__).parent), "<frozen importlib")
_MOST_FRAMES = 20


class MindError(DosadiError):
    """No usable answer was given. The run is whole, and asks again when it is next advanced."""

    def __init__(self, message: str, frames: str = "") -> None:
        super().__init__(message)
        self.frames = frames
        """The traceback, if the user's code raised an exception."""

    @classmethod
    def raised_by(cls, what: str, error: BaseException) -> "MindError":
        """With the user's own frames, and none of Dosadi's."""
        report = traceback.TracebackException.from_exception(error)
        theirs = [frame for frame in report.stack if not frame.filename.startswith(_OUR_FILES)]
        report.stack = traceback.StackSummary.from_list(theirs[-_MOST_FRAMES:])
        named = f"{type(error).__name__}: {printable(str(error), 300)}".rstrip(":. ")
        lines = "".join(report.format()).splitlines() if theirs else []
        own = theirs[0].filename if theirs else ""
        where = [f", at line {f.lineno} of {Path(own).name}" for f in theirs if f.filename == own]
        return cls(f"{what} raised {named}{''.join(where[-1:])}.", "\n".join(map(printable, lines)))
