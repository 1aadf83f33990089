"""Saving a run, and replacing it with another."""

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
    pass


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
