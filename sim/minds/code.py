"""Finding the function that `FILE.py:FUNCTION` or `module:FUNCTION` names."""

import hashlib
import importlib
import importlib.abc
import importlib.util
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType

import attrs

from sim.core.errors import InputError, quote, suggest
from sim.core.files import read_text, user_path
from sim.minds.errors import MindError

LANGUAGE_MODEL = "llm:"
MAX_FILE_BYTES = 10_000_000


@attrs.frozen
class Code:
    """A label that the user has given, with its file's text, so that it can travel to a worker."""

    label: str
    folder: Path
    """Where its imports are looked for, after Python's own places."""
    file: Path | None = None
    """None for a language model, or for a module that is installed."""
    text: str = attrs.field(default="", repr=False)

    @classmethod
    def read(cls, label: str) -> "Code":
        """It runs nothing. A module in the current folder is taken as the file that it is."""
        place = label.rpartition(":")[0]
        if label.startswith(LANGUAGE_MODEL):
            return cls(label, Path.cwd())
        if place.lower().endswith(".py") or "/" in place:
            file = user_path(place)
        elif not (file := Path(f"{place}.py")).is_file():
            return cls(label, Path.cwd())
        text = read_text(file, MAX_FILE_BYTES)
        return cls(label, file.absolute().parent, file.absolute(), text)

    def load(self) -> Callable[..., object]:
        """A file is run afresh each time, so that its globals carry nothing from run to run."""
        place, _, name = self.label.rpartition(":")
        if not place or not name:
            raise InputError(f"{quote(self.label, 200)} lacks a part. Write FILE.py:FUNCTION.")
        if str(self.folder) not in sys.path:
            sys.path.append(str(self.folder))
        try:
            module = (
                _run_file(self.file, self.text) if self.file else importlib.import_module(place)
            )
        except (Exception, SystemExit) as error:
            if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
                raise InputError(
                    f"There is no module {quote(place)}. Install it, or write FILE.py:FUNCTION."
                ) from None
            raise MindError.raised_by(f"Loading {place}", error) from error
        return _function_in(module, place, name)


def checksum_of(named: Sequence[Code]) -> str:
    """Of the files alone, and not of what they import. Empty if there are none."""
    text = "".join(code.text for code in named)
    return text and hashlib.sha256(text.encode()).hexdigest()[:16]


@attrs.frozen
class _TextLoader(importlib.abc.SourceLoader):
    """Through it, a traceback shows the lines of a file that is on another machine."""

    file: Path
    text: str

    def get_filename(self, fullname: str) -> str:
        return str(self.file)

    def get_data(self, path: str) -> bytes:
        return self.text.encode()


def _run_file(file: Path, text: str) -> ModuleType:
    # The prefix keeps a user's `random.py` from replacing Python's own in `sys.modules`.
    name = f"dosadi_user_{file.stem.replace('.', '_')}"
    loader = _TextLoader(file, text)
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _function_in(module: ModuleType, place: str, name: str) -> Callable[..., object]:
    if not hasattr(module, name):
        own = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", "") == module.__name__
        ]
        raise InputError(f"{place} has no function {quote(name)}. {suggest(name, own)}")
    function: object = getattr(module, name)
    if not callable(function):
        raise InputError(f"{place}:{name} is of type {type(function).__name__}. Name a function.")
    return function
