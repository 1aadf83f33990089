"""A run frozen at one tick. Saves, autosaves and checkpoints are all made of these."""

import hashlib
from datetime import UTC, datetime

import attrs

from sim.breakpoints import Breakpoint
from sim.colony.unmet import WorkMeter
from sim.commands import Entry
from sim.governance.outside import RecordedAnswer
from sim.history import History
from sim.settings.scenario import Scenario
from sim.settings.schema import Settings

NEVER_SAVED = datetime.fromtimestamp(0, UTC)


@attrs.frozen(eq=False)
class Capture:
    """A run at one moment. It shares nothing that changes, so another thread may write it out."""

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
    saved_at: datetime = NEVER_SAVED
    """When the run was last saved, or is being saved now."""
    truth_revealed: bool = False
    rewound: bool = False

    @property
    def model(self) -> int:
        return self.settings.model

    @property
    def digest(self) -> str:
        return digest_of(self.world)

    def continues(self, earlier: "Capture") -> bool:
        """Whether this is the same run, no less far on, and so can be rewound to `earlier`."""
        known = len(earlier.journal)
        return (
            self.scenario == earlier.scenario
            and self.tick >= earlier.tick
            and self.frontier >= earlier.frontier
            and self.journal[:known] == earlier.journal
            and all(entry.tick >= earlier.frontier for entry in self.journal[known:])
            and self.answers[: len(earlier.answers)] == earlier.answers
        )


def digest_of(encoded_world: bytes) -> str:
    return hashlib.sha256(encoded_world).hexdigest()
