"""The public handle on a run: start or load one, sum it up, and save it."""

import contextlib
import logging
import secrets
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import attrs

from sim.breakpoints import Breakpoint
from sim.core.errors import InputError
from sim.core.files import user_path
from sim.driver import Driver
from sim.history import History
from sim.journal import Journal
from sim.minds.answers import Answers
from sim.minds.binding import Minds, open_with_code
from sim.minds.budget import Budget
from sim.overseeing import NOBODY, overseer_named
from sim.policy import Overseer, Policy, Rule
from sim.settings.scenario import Scenario
from sim.storage import places, savefile, snapshot
from sim.storage.capture import NEVER_SAVED, Capture, digest_of
from sim.storage.folders import saves_folder
from sim.storage.opening import ResolvedStart, resolve, resolve_over_save
from sim.storage.start import StartOptions
from sim.summary import Summary, summarise
from sim.world import World

FRESH_SEEDS = 100_000
"""Few enough digits to read off the screen and type again."""

AnyPath = str | PathLike[str]


class Simulation(Driver):
    """Its state is a function of the scenario, the journal and the record of outside answers.

    Make one with `new` or `load`. `world` and `history` are for reading: change a run with `apply`.
    Running and commanding are its `Driver`'s.
    """

    scenario: Scenario

    def __init__(
        self, origin: Scenario | Capture | None = None, minds: Minds | None = None
    ) -> None:
        self.minds = minds or Minds()
        self.warnings: tuple[str, ...] = ()
        """About the settings that it was opened with."""
        self.opened_save: Path | None = None
        """The save that it was read from, unless flags have changed its settings."""
        self.breakpoints: list[Breakpoint] = []
        """Saved with the run, for the monitor. `advance` heeds only those that it is given."""
        self.paused = False
        """Saved with the run, for the monitor. `advance` pays it no heed."""
        self.truth_revealed = False
        """Whether a screen has been shown its hidden truth. It is saved, and outlasts a rewind."""
        self.rewound = False
        """Whether it has been taken back to an earlier moment, or restarted. It is saved."""
        self.saved_at = NEVER_SAVED
        """When it was last saved, in this process or before it was loaded."""
        if isinstance(origin, Capture):
            self._restore(origin)
        else:
            self._found(origin or Scenario())

    @classmethod
    def new(
        cls,
        scenario: AnyPath | None = None,
        *,
        seed: int | None = None,
        population: int | None = None,
        preset: str | None = None,
        config: AnyPath | None = None,
        settings: Mapping[str, Any] | None = None,
        model: int | None = None,
        policy: Policy | str | None = None,
        rule: Rule | str | None = None,
        seats: Mapping[str, Policy | str] | None = None,
        overseer: Overseer | str | None = None,
    ) -> "Simulation":
        """Start a scenario, by name or path. `settings` maps dotted keys to values."""
        source = None if scenario is None else fspath(scenario)
        presets, configs = [preset] if preset else [], [user_path(config)] if config else []
        start = StartOptions(
            source, seed, population, presets, configs, settings=settings or {}, model=model
        )
        minds = Minds()
        return cls.open(
            minds.adopt(start, policy=policy, rule=rule, seats=seats, overseer=overseer), minds
        )

    @classmethod
    def load(
        cls,
        path: AnyPath,
        *,
        policy: Policy | str | None = None,
        rule: Rule | str | None = None,
        seats: Mapping[str, Policy | str] | None = None,
        overseer: Overseer | str | None = None,
    ) -> "Simulation":
        """A save holds answers and no code. To go on past them, give the code again."""
        file, minds = user_path(path), Minds()
        start = minds.adopt(
            StartOptions(by="operator"), policy=policy, rule=rule, seats=seats, overseer=overseer
        )
        return cls._begin(partial(resolve_over_save, file, savefile.read_save(file)), start, minds)

    @classmethod
    def open(cls, start: StartOptions, minds: Minds | None = None) -> "Simulation":
        """A scenario or a save, as the command line names it."""
        return cls._begin(resolve, start, minds or Minds(Budget.of(start)))

    @classmethod
    def _begin(
        cls, read: Callable[[StartOptions], ResolvedStart], start: StartOptions, minds: Minds
    ) -> "Simulation":
        resolved, code = open_with_code(read, start, minds)
        minds.bind(code)
        with savefile.blamed(resolved.path) if resolved.capture else contextlib.nullcontext():
            sim = cls(resolved.capture or resolved.scenario, minds)
        if resolved.overseer is not None:
            sim.overseer = overseer_named(resolved.overseer, sim.world.model)
        minds.prepare(code, sim.world.streams.seed)
        sim.warnings = resolved.scenario.warnings
        sim.opened_save = resolved.path if resolved.capture and not resolved.change else None
        if resolved.change:
            sim.apply(resolved.change, by=start.by)
        if not resolved.capture:  # A save has them among its own breakpoints.
            try:
                pauses = list(map(Breakpoint, resolved.scenario.pause_at))
            except InputError as error:
                raise InputError(f"{resolved.path}: pause_at is refused. {error}") from None
            sim.breakpoints = pauses if sim.overseer == NOBODY else []
        known = {point.condition for point in sim.breakpoints}
        sim.breakpoints += [Breakpoint(text) for text in start.breakpoints if text not in known]
        return sim

    @property
    def ends_at(self) -> int | None:
        """The tick at which its scenario ends, if it does. `advance` pays it no heed."""
        return self.scenario.ends_at

    def digest(self) -> str:
        """A hash of the world alone: equal digests and equal settings mean equal futures."""
        return digest_of(snapshot.encode_world(self.world))

    def summary(self) -> Summary:
        """The first summary of a save that never measured unmet work replays the run to do so."""
        colony = self.world.colony.state
        if colony.meter.counted_from:
            replay = Simulation(self.scenario)
            replay.follow(self.journal[: self.applied], 0, self.answers.recorded)
            replay.advance(ticks=self.tick)
            colony.meter = replay.world.colony.state.meter
        return summarise(self.world, self.digest())

    def capture(self, world: bytes | None = None) -> Capture:
        """Encoding the world is the slow part. A caller that does it elsewhere passes `world`."""
        return Capture(
            self.scenario,
            tuple(self.journal),
            self.applied,
            self.tick,
            self.frontier,
            self.world.lockdown,
            self.settings,
            snapshot.encode_world(self.world) if world is None else world,
            self.history.copy(),
            tuple(map(attrs.evolve, self.breakpoints)),
            self.world.colony.state.meter.copy(),
            self.answers.recorded,
            self.paused,
            self.saved_at,
            self.truth_revealed,
            self.rewound,
        )

    def save(self, path: AnyPath) -> None:
        """Write the run to `path` in one step, or raise `StorageError`.

        Another run's save goes to the trash first, and a warning is logged. A file that Dosadi did
        not write, or that is read-only, is never replaced.
        """
        self.date_next_save()
        if replaced := places.store_save(user_path(path), self.capture(), saves_folder()):
            logging.getLogger("sim").warning("Saved as %s. %s", path, replaced)

    def date_next_save(self) -> datetime:
        """Move `saved_at` on to now. A later save is always newer, even if the clock steps back."""
        self.saved_at = max(datetime.now(UTC), self.saved_at + timedelta(milliseconds=1))
        return self.saved_at

    def _found(self, scenario: Scenario) -> None:
        seed = secrets.randbelow(FRESH_SEEDS) if scenario.seed is None else scenario.seed
        self.scenario = attrs.evolve(scenario, seed=seed, answers=())
        # Whoever names code for a new run wants to hear it afresh, for it may have been edited.
        recorded = [each for each in scenario.answers if each.source not in self.minds]
        super().__init__(
            World.found(seed, scenario.settings),
            History(scenario.settings.history.records),
            Journal(scenario.timeline),
            Answers(self.minds, recorded),
        )
        self._settle()

    def _restore(self, capture: Capture) -> None:
        self.scenario, self.paused, self.rewound = capture.scenario, capture.paused, capture.rewound
        self.saved_at, self.truth_revealed = capture.saved_at, capture.truth_revealed
        self.breakpoints = list(map(attrs.evolve, capture.breakpoints))
        super().__init__(
            snapshot.decode_world(capture.world, capture.settings, capture.meter.copy()),
            capture.history.copy(),
            Journal.at(capture.tick, capture.scenario.timeline, capture.journal, capture.applied),
            Answers(self.minds, capture.answers),
            capture.frontier,
        )
        self.world.colony.shocks.recall_names(self.history.get)
