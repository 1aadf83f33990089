"""How an outside mind stops a run."""

import os
import traceback
from itertools import dropwhile
from pathlib import Path

from sim.core.errors import DosadiError
from sim.core.text import printable

_OUR_FILES = (str(Path(__file__).parent), "<frozen importlib")
_GO_BETWEENS = tuple(
    f"{Path(os.__file__).parent / name}/" for name in ("asyncio", "concurrent", "importlib")
)
"""Python's own packages through which the user's code is called."""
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
        others = (frame for frame in report.stack if not frame.filename.startswith(_OUR_FILES))
        theirs = list(dropwhile(lambda frame: frame.filename.startswith(_GO_BETWEENS), others))
        report.stack = traceback.StackSummary.from_list(theirs[-_MOST_FRAMES:])
        # Unlike the error's own text, the report's cannot fail.
        named = f"{type(error).__name__}: {printable(str(report), 300)}".rstrip(":. ")
        lines = "".join(report.format()).splitlines() if theirs else []
        own = theirs[0].filename if theirs else ""
        where = [f", at line {f.lineno} of {Path(own).name}" for f in theirs if f.filename == own]
        return cls(f"{what} raised {named}{''.join(where[-1:])}.", "\n".join(map(printable, lines)))
