"""Writing the settings and the records of a run to files."""

import attrs

from dosadi_tui.protocol.request import Request


@attrs.frozen
class WriteSettings(Request[bool]):
    """Answers False if it would replace a file unasked. The suffix chooses the format."""

    path: str
    overwrite: bool = False


@attrs.frozen
class BeginExport(Request[bool]):
    """Answers False if it would replace results unasked. `ContinueExport` does the work."""

    path: str
    overwrite: bool = False


@attrs.frozen
class ContinueExport(Request[float | None]):
    """Answers how far it has come, from 0 to 1, or None once it is over."""


@attrs.frozen
class CancelExport(Request[bool]):
    """Undo the export that is under way. Answers False if there is none."""
