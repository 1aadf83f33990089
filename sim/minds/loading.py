"""Importing the user's code into the process that is its own, and noting which files it uses."""

import contextlib
import importlib.util
import linecache
import os
import site
import sys
from collections.abc import Callable, Mapping
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType

from sim.core.errors import InputError, quote, suggest
from sim.minds.code import Code, checksum_of_file, is_reserved
from sim.minds.errors import MindError

_STANDARD = str(Path(os.__file__).parent)
_INSTALLED = tuple(f"{each}/" for each in (*site.getsitepackages(), site.getusersitepackages()))
_LIBRARIES = (f"{_STANDARD}/", *_INSTALLED, f"{Path(__file__).parents[1]}/")


def load(code: Code) -> Callable[..., object]:
    """It takes over this process's imports. Raises `InputError` or `MindError`."""
    place, _, name = code.typed.rpartition(":")
    top = code.module.partition(".")[0]
    # A user's `openai.py` must still be able to import the package of that name.
    installed = machinery.PathFinder.find_spec(top, list(_INSTALLED))
    clashes = bool(installed and installed.origin)
    standard = [p for p in sys.path if p.startswith(_STANDARD) and f"{p}/" not in _INSTALLED]
    others, own = [p for p in sys.path if p not in standard], list(map(str, code.folders))
    sys.path[:] = [*standard, *(others + own if clashes else own + others)]
    sys.path_hooks.insert(0, lambda folder: _SourceFinder(folder, code.sources))
    sys.path_importer_cache.clear()
    sys.argv[:] = [place]
    try:
        if code.file and (clashes or not _is_importable(code.module, code.file)):
            module = _run_alone(code.file, code.sources)
        else:
            module = importlib.import_module(code.module)
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
            raise InputError(
                f"There is no module {quote(place)}. Install it, or write FILE.py:FUNCTION."
            ) from None
        raise MindError.raised_by(f"Loading {place}", error) from None
    return _function_in(module, place, name)


class FilesUsed:
    """The user's modules that have been imported, and the files beside them that were read."""

    def __init__(self, code: Code) -> None:
        self._package = code.module.partition(".")[0]
        self._folders = tuple(f"{folder}/" for folder in (*code.folders, code.working_folder))
        self._seen, self._modules = set(code.sources), set(sys.modules)
        self._new: dict[Path, str] = {}
        sys.addaudithook(self._on_event)

    def take(self) -> dict[Path, str]:
        """The checksum of each that is new since the last time, and is not in `code.sources`."""
        for name in set(sys.modules) - self._modules:
            self._modules.add(name)
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            named = name.partition(".")[0] == self._package and not is_reserved(name)
            if isinstance(file, str) and (named or not file.startswith(_LIBRARIES)):
                self._note(Path(file))
        new, self._new = self._new, {}
        return new

    def _on_event(self, event: str, details: tuple[object, ...]) -> None:
        if event != "open":
            return
        name, _, flags = details
        only_reads = isinstance(flags, int) and flags & os.O_ACCMODE == os.O_RDONLY
        if only_reads and isinstance(name, str | Path):
            with contextlib.suppress(OSError, ValueError):  # It is for `open` itself to fail.
                path = str(Path(name).absolute())
                if path.startswith(self._folders) and not path.startswith(_LIBRARIES):
                    self._note(Path(path))

    def _note(self, path: Path) -> None:
        if path not in self._seen and path.suffix != ".pyc":
            self._seen.add(path)
            if checksum := checksum_of_file(path):
                self._new[path] = checksum


class _SourceLoader(machinery.SourceFileLoader):
    """It uses no `.pyc`, which Python would trust after an edit within the same second."""

    def __init__(self, name: str, path: str, source: bytes | None = None) -> None:
        super().__init__(name, path)
        self._source = source

    def get_code(self, fullname: str | None) -> CodeType:
        source = self.get_data(self.path) if self._source is None else self._source
        # A traceback shows the lines that ran, even of a file that is on another machine.
        lines = [line.decode(errors="replace") for line in source.splitlines(keepends=True)]
        linecache.cache[self.path] = (len(source), None, lines, self.path)
        return compile(source, self.path, "exec", dont_inherit=True)


class _SourceFinder(machinery.FileFinder):
    """For a folder of the user's. What has travelled with the code comes before the disk."""

    def __init__(self, folder: str, sources: Mapping[Path, bytes]) -> None:
        if f"{folder}/".startswith(_LIBRARIES) or Path(folder).is_file():
            raise ImportError  # Python's own finders take it.
        super().__init__(
            folder,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (_SourceLoader, machinery.SOURCE_SUFFIXES),
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )
        self._sources = sources

    def find_spec(
        self, fullname: str, target: ModuleType | None = None
    ) -> machinery.ModuleSpec | None:
        stem = Path(self.path, fullname.rpartition(".")[2])
        for file in (stem / "__init__.py", Path(f"{stem}.py")):
            if file in self._sources:
                return _spec_of(fullname, file, self._sources)
        spec = super().find_spec(fullname, target)
        if spec is None and any(stem in file.parents for file in self._sources):
            spec = machinery.ModuleSpec(fullname, None)
            spec.submodule_search_locations = [str(stem)]
        return spec


def _spec_of(name: str, file: Path, sources: Mapping[Path, bytes]) -> machinery.ModuleSpec:
    loader = _SourceLoader(name, str(file), sources[file])
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec
    return spec


def _is_importable(module: str, file: Path) -> bool:
    """Whether importing that name gives that file, as it would not for `random.py` or `v1.2.py`."""
    place = file.parent if file.name == "__init__.py" else file.with_suffix("")
    parts = tuple(module.split("."))
    taken = is_reserved(module) or parts[0] in sys.modules
    return not taken and file.suffix == ".py" and place.parts[-len(parts) :] == parts


def _run_alone(file: Path, sources: Mapping[Path, bytes]) -> ModuleType:
    spec = _spec_of(f"dosadi_user_{file.stem.replace('.', '_')}", file, sources)
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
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
