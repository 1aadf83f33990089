"""A run frozen at one tick. Saves, autosaves and checkpoints are all made of these."""

import hashlib

import attrs

from sim.breakpoints import Breakpoint
from sim.colony.unmet import WorkMeter
from sim.commands import Entry
from sim.governance.outside import RecordedAnswer
from sim.history import History
from sim.settings.scenario import Scenario
from sim.settings.schema import Settings


@attrs.frozen(eq=False)
class Capture:
    """It shares nothing that changes with the run, so another thread may write it out."""

    scenario: Scenario
    """The seed, the settings at tick 0, and the timeline."""
    journal: tuple[Entry, ...]
    applied: int
    """How much of the journal has happened. The rest lies ahead, after a rewind."""
    tick: int
    frontier: int
    """The furthest tick that the run has reached."""
    lockdown: bool
    settings: Settings
    """Those in force now."""
    world: bytes = attrs.field(repr=False)
    history: History = attrs.field(repr=False)
    breakpoints: tuple[Breakpoint, ...]
    meter: WorkMeter = attrs.field(repr=False)
    answers: tuple[RecordedAnswer, ...] = attrs.field(default=(), repr=False)
    """Of outside policies and rules, up to the frontier."""
    paused: bool = False

    @property
    def model(self) -> int:
        return self.settings.model

    @property
    def digest(self) -> str:
        return digest_of(self.world)


def digest_of(encoded_world: bytes) -> str:
    return hashlib.sha256(encoded_world).hexdigest()
