"""The caps of real agents, and the file that they are read from again whenever it changes."""

import contextlib
import difflib
import functools
import json
import math
import os
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from sim.core.errors import InputError, quote, suggest
from sim.core.files import read_text, with_unseen_cause
from sim.core.typed_numbers import AmbiguousNumber, read_float
from sim.supervision import finding, layout
from sim.supervision.arguments import checked_amount, checked_count, checked_switch
from sim.supervision.events import BUDGETS
from sim.supervision.settings import SystemCaps

DEFAULT_SURGE_SECONDS = 60.0
BUDGET_KEYS = tuple(f"{budget.cap_key}_per_task" for budget in BUDGETS)

_LIMIT_BYTES = 100_000
_EXAMPLE = '{"max_loops_per_task": 3, "max_delegation_depth": 2}'
_SEARCH_SECONDS = 1.0
"""How often to search afresh, for a file that appears where nothing is being watched."""
_CLOCK_STEP_NS = 20_000_000
"""Two changes closer than this can leave a file with the same time."""

_Version = tuple[int, int, int] | None


def _off_unless_set(check: Callable[[str, object], object]) -> Any:
    def convert(value: object, field: "attrs.Attribute[Any]") -> object:
        return None if value is None else check(field.name, value)

    return attrs.field(default=None, converter=attrs.Converter(convert, takes_field=True))


@attrs.frozen
class FleetCaps(SystemCaps):
    """The colony's caps, with a task's budget and the surge alert, which are off unless set."""

    max_tokens_per_task: int | None = _off_unless_set(checked_count)
    max_cost_per_task: float | None = _off_unless_set(checked_amount)
    max_seconds_per_task: float | None = _off_unless_set(checked_amount)
    max_calls_per_task: int | None = _off_unless_set(checked_count)
    surge_delegations: int | None = _off_unless_set(checked_count)
    """More delegations than this within the window, by all agents together, are a surge."""
    surge_seconds: float | None = _off_unless_set(checked_amount)
    surge_lockdown: bool | None = _off_unless_set(checked_switch)

    @property
    def surge_window(self) -> float:
        return self.surge_seconds or DEFAULT_SURGE_SECONDS

    @functools.cached_property
    def budget(self) -> tuple[float | None, ...]:
        """The cap on each of `BUDGETS`."""
        return tuple(getattr(self, key) for key in BUDGET_KEYS)

    def in_force(self) -> dict[str, float]:
        """Each cap by its key, without those that are off."""
        return super().in_force() | attrs.asdict(self, filter=lambda _, cap: cap is not None)

    def check_surge(self) -> None:
        """Refuse half a surge alert. Call it once the arguments and the file are merged."""
        if self.surge_seconds == 0:
            raise InputError("surge_seconds must be above 0.")
        if self.surge_delegations is None and (self.surge_seconds or self.surge_lockdown):
            key = "surge_lockdown" if self.surge_lockdown else "surge_seconds"
            raise InputError(f"{key} does nothing without surge_delegations. Set that too.")


class CapsFile:
    """The caps in force in a folder, and what is wrong with their file.

    A folder that `inherits` and has no file takes the nearest one above it.
    """

    def __init__(self, folder: Path, overrides: Mapping[str, Any], *, inherits: bool) -> None:
        self.caps = FleetCaps(**overrides)
        """The last ones that could be read."""
        self.given = self.caps
        """The overrides alone."""
        self.filed = FleetCaps()
        """The file's alone."""
        self.problem = ""
        self.unreadable = False
        self.budget_unknown = False
        """Whether a file that is not in force seems to set a budget which `caps` lack."""
        self._folder = folder
        self._overrides = overrides
        self._inherits = inherits
        self._used: Path | None = None
        self._watched: list[str] = []
        self._versions: list[_Version] = []
        self._search_at = 0.0
        self.refresh()

    def refresh(self) -> None:
        """Read the file again if it, or the place where it would be, has changed."""
        now = time.monotonic()
        if now < self._search_at and list(map(_version, self._watched)) == self._versions:
            return
        started = time.clock_gettime_ns(time.CLOCK_REALTIME)
        files = self._find()
        is_plain = files == [self._folder / layout.CAPS]
        places = [] if is_plain else finding.config_folders(self._folder)
        watched = [str(each) for each in (*files, *places)]
        versions = list(map(_version, watched))
        self._load(files)
        settled = all(abs(started - version[2]) > _CLOCK_STEP_NS for version in versions if version)
        self._watched, self._versions = watched, versions
        self._search_at = now + _SEARCH_SECONDS if settled else now

    def _find(self) -> list[Path]:
        files = finding.caps_files(self._folder)
        if files or not self._inherits:
            return files
        above = map(finding.caps_files, finding.trusted_parents(self._folder))
        return next((files for files in above if any(map(os.path.lexists, files))), [])

    def _load(self, files: list[Path]) -> None:
        unread, unreadable = files[1:], False
        if not files:
            problem = f"{self._used} is gone. The caps stay as they were." if self._used else ""
        else:
            try:
                self.filed, self.caps = _read_caps(files[0], self._overrides)
                self._used = files[0]
            except InputError as error:
                problem, unread, unreadable = str(error), files, True
            else:
                problem = _misplacement(files)
        self.budget_unknown = any(_may_add_budget(path, self.caps) for path in unread)
        self.problem, self.unreadable = problem, unreadable


def _version(name: str) -> _Version:
    try:
        status = os.stat(name)  # noqa: PTH116 - the hot path
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def _misplacement(files: list[Path]) -> str:
    used, *others = files
    if others:
        return f"{others[0]} is ignored, as the caps come from {used}. Keep one of them."
    if not str(used).lower().endswith(f"/{layout.CAPS}"):
        return f"The caps come from {used}, which is misplaced. Move it to {layout.CAPS}."
    return ""


def _may_add_budget(path: Path, caps: FleetCaps) -> bool:
    """Whether the file may be there to set a budget: there is none yet, or it names another."""
    unset = {key for key in BUDGET_KEYS if getattr(caps, key) is None}
    has_none = len(unset) == len(BUDGET_KEYS)
    with contextlib.suppress(InputError):
        words = re.findall(r"[a-z_]+", _text_of(path).lower())[:100]
        keys = attrs.fields_dict(FleetCaps)
        meant = {key for word in words for key in difflib.get_close_matches(word, keys, n=1)}
        # An editor empties a file for a moment as it saves, and that must not stop anyone.
        return bool(words) and (has_none or bool(meant & unset))
    return has_none


def _text_of(path: Path) -> str:
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(
            f"{path} cannot be read: it is a broken link, closed to you, or no regular file."
        )
    return read_text(path, _LIMIT_BYTES)


def _read_caps(path: Path, overrides: Mapping[str, Any]) -> tuple[FleetCaps, FleetCaps]:
    """The file's caps, without the overrides and with them."""
    text = _text_of(path)
    try:
        table = json.loads(text, object_pairs_hook=_table, parse_float=read_float)
        filed = _caps(table)
        caps = attrs.evolve(filed, **overrides)
        caps.check_surge()
        return filed, caps
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno}: this is not JSON ({error.msg}). Write it as {_EXAMPLE}."
        raise with_unseen_cause(InputError(f"{path}, {problem}"), text) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} holds too large a value. Write it as {_EXAMPLE}.") from None


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = {}
    for key, value in pairs:
        key = key.strip().lower()
        if key in table:
            raise InputError(f"{quote(key)} is set twice. Keep one.")
        table[key] = value
    return table


def _caps(table: object) -> FleetCaps:
    if isinstance(table, dict) and list(table) == ["system_caps"]:
        table = table["system_caps"]
    if not isinstance(table, dict):
        raise InputError(f"expected an object such as {_EXAMPLE}, not {quote(table)}.")
    known = attrs.fields_dict(FleetCaps)
    for key, value in table.items():
        if key not in known:
            raise InputError(f"{quote(key)} is not a cap. {suggest(key, known)}")
        # A price is commonly written with three decimals, but not when all three are 0.
        if isinstance(value, AmbiguousNumber) and ("cost" not in key or value.is_integer()):
            whole = "seconds" not in key
            if problem := value.problem(whole=whole, most=math.inf):
                raise InputError(f"{key} {problem}")
        if isinstance(value, float) and value.is_integer():
            table[key] = int(value)
    if table.get("max_reflections") == "auto":
        del table["max_reflections"]
    return FleetCaps(**table)
