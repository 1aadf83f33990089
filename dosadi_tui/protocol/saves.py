"""Saving a run, keeping the saves in order, and replacing the run with another."""

from typing import NamedTuple

import attrs

from dosadi_tui.protocol.request import Query, Replacing, Request


class SaveRow(NamedTuple):
    key: str
    """Its path."""
    name: str
    automatic: bool
    age: str
    modified: float = 0.0
    scenario: str = ""
    day: int = 0
    seed: int = 0
    population: int = 0
    lockdown: bool = False
    problem: str = ""
    trend: tuple[int, ...] = ()
    """The lowest gauge, in percent, on each of its last days."""
    note: str = ""
    unread: bool = False
    """Whether only its name and age are known so far."""


class ScenarioRow(NamedTuple):
    key: str
    """Its path, as a save or a file in the current folder may have the same name."""
    name: str
    story: str


@attrs.frozen
class Save(Request[bool]):
    """Answers False if it would replace a save unasked. A notice tells when it is written."""

    name: str
    overwrite: bool = False
    playing: bool = False
    """The run only waits for the save to be named, and so is not to reopen paused."""


@attrs.frozen
class ListSaves(Query[tuple[SaveRow, ...]]):
    """Named saves and then automatic ones, the newest first."""

    first: int | None = None
    """How many of each kind to read, which is what takes time. None: all."""


@attrs.frozen
class ListTrash(Query[tuple[SaveRow, ...]]):
    """What was deleted or replaced, the latest first. Its age is the time since then."""


@attrs.frozen
class RenameSave(Request[str]):
    """Answers with its new path."""

    path: str
    name: str


@attrs.frozen
class NoteSave(Request[None]):
    path: str
    note: str


@attrs.frozen
class DeleteSaves(Request[None]):
    """Move them to the trash."""

    paths: tuple[str, ...]


@attrs.frozen
class RestoreSave(Request[None]):
    path: str
    """Where it is in the trash."""


@attrs.frozen
class ListScenarios(Query[tuple[ScenarioRow, ...]]):
    pass


@attrs.frozen
class Load(Replacing[None]):
    """Replace the run with a save or a scenario, by path or by name."""

    source: str


@attrs.frozen
class Restart(Replacing[None]):
    """Start the same seed again, with the settings now in force."""
