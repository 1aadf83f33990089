"""How large a save or an exported scenario may be, checked while it is read and before parsing.

Parsing takes far more time and memory than reading, so it is what must be parsed that is limited.
"""

import string
from pathlib import Path

import attrs

from sim.core.errors import InputError
from sim.core.files import read_text

MAX_SAVE_BYTES = 200_000_000
MAX_OTHER_BYTES = 3_000_000
"""Besides the snapshot, and the commands and answers that a run has recorded."""
MAX_ENTRY_BYTES = 32_000
"""The room that each of those commands and answers is given."""
_SIGNS_OF_AN_ENTRY = ('\nby = "', ', by = "', "\nfingerprint = ", ", fingerprint = ")
_BASE64 = f"{string.ascii_letters}{string.digits}+/=".encode()


def read_run_file(path: Path) -> str:
    """The text of a save or a scenario. Reading stops as soon as it is past a limit."""
    return read_text(path, MAX_SAVE_BYTES, _Tally(path).add)


def count_entries(text: str) -> int:
    """How many recorded commands and answers there are: the first have an author."""
    return sum(map(text.count, _SIGNS_OF_AN_ENTRY))


@attrs.define
class _Tally:
    path: Path
    other_bytes: int = 0
    in_snapshot: bool = False
    last: bytes = b""

    def add(self, piece: bytes) -> None:
        plain = piece.replace(b"\0", b"")  # So the marks are found in UTF-16 too.
        if self.in_snapshot and plain and not plain.translate(None, _BASE64):
            return
        self.in_snapshot |= b"[snapshot]" in self.last[-20:] + plain
        self.last = plain
        room = MAX_ENTRY_BYTES * count_entries(plain.decode("latin-1"))
        self.other_bytes += max(0, len(piece) - room)
        if self.other_bytes > MAX_OTHER_BYTES:
            raise InputError(
                f"{self.path} is over the limit of {MAX_OTHER_BYTES:,} bytes for a scenario or a "
                "save, not counting a snapshot and recorded commands. Is it the right file?"
            )
