"""Code that the user has named, as plain data. The user's process imports this, so it is light."""

import sys
from collections.abc import Mapping
from pathlib import Path

import attrs

LANGUAGE_MODEL = "llm:"
_RESERVED = sys.stdlib_module_names | {"sim", "__main__"}


@attrs.frozen
class Code:
    """What the user has named, in a form that can travel to another process or machine."""

    label: str
    """As the settings have it."""
    typed: str
    working_folder: Path
    module: str = ""
    """Its dotted name. Empty for a language model."""
    folders: tuple[Path, ...] = ()
    """Where its imports are looked for, after Python's own library."""
    file: Path | None = None
    """None where the module is named, and Python finds it."""
    sources: Mapping[Path, bytes] = attrs.field(factory=dict, repr=False)
    """Files as they were when it was named. These are run in place of what is on the disk."""

    @property
    def is_language_model(self) -> bool:
        return not self.module


def is_reserved(module: str) -> bool:
    """Whether it is Python's or Dosadi's, which no file of the user's may replace."""
    return module.partition(".")[0] in _RESERVED


def checksum_of_file(path: Path) -> str:
    """Empty if it cannot be read."""
    import hashlib  # Most runs have no file to check, and would pay for it.

    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except (OSError, ValueError):
        return ""
