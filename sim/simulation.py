"""The public handle on a run: start or load one, advance it, command it, read it, save it."""

import bisect
import secrets
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import attrs

from sim import commands, effects
from sim.breakpoints import Breakpoint
from sim.commands import Command, Entry
from sim.core.clock import LAST_DAY, TICKS_PER_DAY, day_of, timestamp
from sim.core.errors import InputError, quote
from sim.core.files import user_path
from sim.core.records import Record
from sim.core.text import printable
from sim.history import History, order_of
from sim.settings.scenario import Scenario
from sim.settings.schema import Settings
from sim.storage import savefile, snapshot
from sim.storage.capture import Capture, digest_of
from sim.storage.opening import resolve
from sim.storage.start import Start
from sim.summary import Summary, summarise
from sim.world import World

FRESH_SEEDS = 100_000
"""Few enough digits to read off the screen and type again."""

_NEVER = 2**62
_BREAKPOINT = "breakpoint"

Sink = Callable[[Record], object]
AnyPath = str | PathLike[str]


class Simulation:
    """Its state is a function of the scenario and the journal, however it is advanced or read.

    Make one with `new` or `load`. `world` and `history` are for reading: change a run with `apply`.
    """

    scenario: Scenario
    world: World
    history: History
    journal: list[Entry]
    applied: int
    """How much of the journal has happened. After a rewind, the rest lies ahead."""
    frontier: int
    """The furthest tick that the run has reached."""
    breakpoints: list[Breakpoint]
    """Saved with the run, for the monitor. `advance` heeds only those that it is given."""

    def __init__(self, origin: Scenario | Capture | None = None) -> None:
        self.warnings: tuple[str, ...] = ()
        """About the settings that it was opened with."""
        self.opened_save: Path | None = None
        """The save that `open` read, unless flags have changed its settings."""
        self.last_entry: Entry | None = None
        self.on_branch: Callable[[], object] = lambda: None
        """Called when a command has started a branch, before the sinks get its records."""
        self._sinks: list[tuple[Sink, bool]] = []
        self._fresh: list[Record] = []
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
        policy: str | None = None,
        rule: str | None = None,
        seats: Mapping[str, str] | None = None,
    ) -> "Simulation":
        """Start a scenario, by name or path. `settings` maps dotted keys to values."""
        source = None if scenario is None else fspath(scenario)
        presets, configs = [preset] if preset else [], [user_path(config)] if config else []
        start = Start(source, seed, population, presets, configs, settings=settings or {})
        return cls.open(
            attrs.evolve(start, model=model, policy=policy, rule=rule, seats=seats or {})
        )

    @classmethod
    def load(cls, path: AnyPath) -> "Simulation":
        file = user_path(path)
        return cls._revive(file, savefile.read_save(file))

    @classmethod
    def open(cls, start: Start) -> "Simulation":
        """A scenario or a save, as the command line names it."""
        opening = resolve(start)
        sim = (
            cls._revive(opening.path, opening.capture) if opening.capture else cls(opening.scenario)
        )
        sim.warnings = opening.scenario.warnings
        sim.opened_save = opening.path if opening.capture and not opening.change else None
        if opening.change:
            sim.apply(opening.change, by=start.by)
        known = {point.condition for point in sim.breakpoints}
        sim.breakpoints += [Breakpoint(text) for text in start.breakpoints if text not in known]
        return sim

    @property
    def seed(self) -> int:
        return self.world.seed

    @property
    def tick(self) -> int:
        return self.world.tick

    @property
    def day(self) -> int:
        return day_of(self.world.tick)

    @property
    def settings(self) -> Settings:
        return self.world.settings

    @property
    def model(self) -> int:
        return self.settings.model

    @property
    def replaying(self) -> bool:
        """Whether it was rewound, and so has a known future ahead."""
        return self.tick < self.frontier or self.applied < len(self.journal)

    def entries(self) -> list[Entry]:
        """The timeline's and the journal's commands so far, in the order in which they acted."""
        past = [*self.scenario.timeline[: self._scripted], *self.journal[: self.applied]]
        return sorted(past, key=lambda entry: entry.tick)

    def lockdown_entry(self) -> Entry | None:
        """The command that began the present lockdown: when, by whom and why."""
        began = None
        for entry in self.entries() if self.world.lockdown else ():
            if isinstance(entry.command, commands.Lockdown):
                began = (began or entry) if entry.command.on else None
        return began

    def advance(
        self, days: float = 0, *, ticks: int = 0, until: Sequence[Breakpoint] | str = ()
    ) -> Breakpoint | None:
        """Run on. If one of `until` trips first, stop at that tick and return it."""
        if not 0 <= days + ticks / TICKS_PER_DAY <= LAST_DAY:
            raise InputError(
                f"A run advances by 0 to {LAST_DAY:,} days, not by {quote(days or ticks)}."
            )
        world, goal = self.world, self.tick + round(days * TICKS_PER_DAY) + ticks
        points = [Breakpoint(until)] if isinstance(until, str) else until
        tripped = None
        while not tripped and world.tick < goal:
            due = min(world.schedule.next_tick, self._next_command_tick())
            world.run_to(min(due, goal))
            self._fresh.clear()
            if due <= goal:  # a slice may end anywhere, so only ticks with events are checked
                self._collect()
                self._apply_due()
                tripped = self.check(points)
            self.frontier = max(self.frontier, world.tick)
        return tripped

    def check(self, points: Sequence[Breakpoint]) -> Breakpoint | None:
        """The first of `points` that has become true. Any of them may throw the lockdown."""
        tripped = [point for point in points if point.trips(self.world, self._fresh)]
        self._fresh.clear()
        for point in tripped:
            throw = commands.Lockdown(True, point.condition)
            if point.lockdown and not self._has_thrown(throw):
                self.apply(throw, by=_BREAKPOINT)
        return tripped[0] if tripped else None

    def apply(
        self, command: Command | Mapping[str, Any] | str, by: str = "operator", **fields: Any
    ) -> None:
        """Carry out a command now and journal it, or raise `InputError` and change nothing.

        `apply(Praise("Ada"))`, `apply("praise", councillor="Ada")` and a timeline's table are all
        the same. After a rewind, it starts a branch: the journal's later commands are dropped.
        """
        if isinstance(command, Command):
            command = commands.to_table(command)
        table = {"do": command, **fields} if isinstance(command, str) else command
        entry = Entry(
            self.tick, commands.from_table(table), printable(by, 100), timestamp(datetime.now(UTC))
        )
        if effects.changes_nothing(self.world, entry.command):
            return
        effects.carry_out(self.world, entry.command)
        branched = self.replaying
        self.journal[self.applied :] = [entry]
        self.applied, self.frontier = len(self.journal), self.tick
        self.last_entry = entry
        if branched:
            self.on_branch()
        self._collect(new=True)

    def attach(self, sink: Sink, *, replays: bool = False, past: bool = True) -> None:
        """Pass `sink` each new record; with `replays`, also those repeated after a rewind.

        With `past`, a sink attached at tick 0 first gets what has been recorded so far.
        """
        if past and self.tick == 0:
            for record in sorted(self.history.records(), key=order_of):
                sink(record)
        self._sinks.append((sink, replays))

    def detach(self, sink: Sink) -> None:
        self._sinks = [each for each in self._sinks if each[0] != sink]

    def digest(self) -> str:
        """A hash of the world alone: equal digests and equal settings mean equal futures."""
        return digest_of(snapshot.encode_world(self.world))

    def summary(self) -> Summary:
        """The first summary of a save that never measured unmet work replays the run to do so."""
        colony = self.world.colony.state
        if colony.meter.counted_from:
            replay = Simulation(self.scenario)
            replay.follow(self.journal[: self.applied], frontier=0)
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
        )

    def save(self, path: AnyPath) -> None:
        """Write the run to `path` in one step, or raise `StorageError`."""
        savefile.write_save(user_path(path), self.capture())

    def follow(self, journal: Sequence[Entry], frontier: int) -> None:
        """Take on a known future: `journal` must begin with what has been applied so far."""
        self.journal, self.frontier = list(journal), frontier
        self._apply_due()

    @classmethod
    def _revive(cls, path: Path, capture: Capture) -> "Simulation":
        try:
            return cls(capture)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise savefile.damaged(path, error) from None

    def _found(self, scenario: Scenario) -> None:
        seed = secrets.randbelow(FRESH_SEEDS) if scenario.seed is None else scenario.seed
        self.scenario = attrs.evolve(scenario, seed=seed)
        self.world = World.found(seed, scenario.settings)
        self.history = History(scenario.settings.history.records)
        self.journal, self.breakpoints = [], []
        self.applied = self.frontier = self._scripted = 0
        self._collect()
        self._apply_due()

    def _restore(self, capture: Capture) -> None:
        self.scenario = capture.scenario
        self.world = snapshot.decode_world(capture.world, capture.settings, capture.meter.copy())
        self.history = capture.history.copy()
        self.journal = list(capture.journal)
        self.breakpoints = list(map(attrs.evolve, capture.breakpoints))
        self.applied, self.frontier = capture.applied, capture.frontier
        self._scripted = bisect.bisect(self.scenario.timeline, self.tick, key=lambda e: e.tick)

    def _has_thrown(self, throw: Command) -> bool:
        """Whether this is a replay of a breakpoint's own doing, which must not start a branch."""
        since = (entry for entry in self.journal if entry.tick >= self.tick)
        return any(entry.by == _BREAKPOINT and entry.command == throw for entry in since)

    def _next_command_tick(self) -> int:
        timeline, journal = self.scenario.timeline, self.journal
        scripted = timeline[self._scripted].tick if self._scripted < len(timeline) else _NEVER
        return min(scripted, journal[self.applied].tick if self.applied < len(journal) else _NEVER)

    def _apply_due(self) -> None:
        """At one tick the timeline acts first: the operator only ever sees a finished tick."""
        timeline = self.scenario.timeline
        while self._scripted < len(timeline) and timeline[self._scripted].tick <= self.tick:
            self._scripted += 1
            self._replay(timeline[self._scripted - 1])
        while self.applied < len(self.journal) and self.journal[self.applied].tick <= self.tick:
            self.applied += 1
            self._replay(self.journal[self.applied - 1])

    def _replay(self, entry: Entry) -> None:
        self.last_entry = entry
        try:
            if not effects.changes_nothing(self.world, entry.command):
                effects.carry_out(self.world, entry.command)
        except InputError as error:
            text = f"Skipped {commands.describe(entry.command)}. {error}"
            self.world.recorder.note("skipped", text, risk="medium")
        self._collect()

    def _collect(self, new: bool = False) -> None:
        """Pass the world's records on. Up to the frontier they are repeats, unless `new`."""
        outbox = self.world.recorder.outbox
        if not outbox:
            return
        new = new or self.tick > self.frontier
        sinks = [sink for sink, replays in self._sinks if new or replays]
        self.history.limit = self.settings.history.records
        while outbox:
            record = outbox.popleft()
            self.history.add(record)
            self._fresh.append(record)
            for sink in sinks:
                sink(record)
