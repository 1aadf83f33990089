"""Driving a world: advancing it, commanding it, and passing its records on. It knows no file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sim import commands, effects, overseeing
from sim.breakpoints import Breakpoint
from sim.commands import Command, Entry
from sim.core.clock import LAST_DAY, TICKS_PER_DAY, day_of, timestamp, when
from sim.core.errors import InputError, quote
from sim.core.records import Record
from sim.core.text import printable
from sim.governance.outside import RecordedAnswer
from sim.governance.oversight.situation import calls_for_overseer
from sim.governance.settings import is_outside
from sim.history import History, order_of
from sim.journal import Journal, is_throw, switch_of
from sim.minds.answers import Answers
from sim.policy import Situation
from sim.settings.no_effect import refuse_empty_fields
from sim.settings.schema import Settings
from sim.settings.screen_words import command_in_stored_words
from sim.views import RunView
from sim.world import World

_BREAKPOINT = "breakpoint"

Sink = Callable[[Record], object]


class Driver:
    def __init__(
        self, world: World, history: History, journal: Journal, answers: Answers, frontier: int = 0
    ) -> None:
        self.world = world
        self.history = history
        self.answers = answers
        self.frontier = frontier
        """The furthest tick that the run has reached."""
        self.last_entry: Entry | None = None
        self.on_branch: Callable[[], object] = lambda: None
        """Called when a command has started a branch, before the sinks get its records."""
        self.on_overruled: Callable[[Entry], object] = lambda _: None
        """Called with a lift of the timeline that is passed over: see `Journal.overrules`."""
        self.overseer = overseeing.NOBODY
        """A built-in name, or the label of bound code. It is not saved, and no replay asks it."""
        self.overseer_turns = overseeing.Turns()
        self.on_unheeded: Callable[[str], object] = lambda _: None
        """Called with a sentence when the user's overseer abstains, and at its first refusal."""
        self._overseer_asked_at = -1
        self._awaited: dict[tuple[int, int], Situation] = {}
        """What the overseer is thinking about, by the tick and the journal's length at the time."""
        self._refused: tuple[str, ...] = ()
        self._journal = journal
        self._sinks: list[tuple[Sink, bool]] = []
        self._fresh: list[Record] = []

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
    def view(self) -> RunView:
        """The run as it stands, without its hidden truth."""
        return RunView(self.world, self.history, self._journal)

    @property
    def journal(self) -> list[Entry]:
        return self._journal.entries

    @property
    def applied(self) -> int:
        """How much of the journal has happened. After a rewind, the rest lies ahead."""
        return self._journal.applied

    @property
    def replaying(self) -> bool:
        """Whether it was rewound, and so has a known future ahead."""
        return self.tick < self.frontier or self.applied < len(self.journal)

    def entries(self) -> list[Entry]:
        """The timeline's and the journal's commands so far, in the order in which they acted."""
        return self._journal.past()

    def switches_on(self) -> set[str]:
        """The lockdown and the quarantines in force, as `switch_of` names them."""
        return set(self._journal.stops(self.tick))

    def switches_staying_on(self, tick: int | None = None) -> set[str]:
        """Those of `switches_on` that are on all the way to `tick`, or else for good."""
        return self._journal.staying_on(self.tick, tick)

    @property
    def has_overseer(self) -> bool:
        return self.overseer != overseeing.NOBODY

    def lost_overseer(self) -> str:
        """A warning, if an overseer has acted in this run and none is seated now."""
        gone = [] if self.has_overseer else [each.by for each in self.journal if each.by_overseer]
        return f"{gone[-1]} oversees this run no longer. Give --overseer." if gone else ""

    def situation(self) -> Situation:
        """What an overseer would be shown now."""
        return overseeing.situation_in(self.world, self._journal, self._refused)

    def advance(
        self,
        days: float = 0,
        *,
        ticks: int = 0,
        until: Sequence[Breakpoint | str] | str = (),
        patience: float | None = None,
    ) -> Breakpoint | None:
        """Run on. If one of `until` trips first, stop at that tick and return it.

        It waits for outside answers, or stops short once one has taken `patience` seconds.
        Raises `MindError` if one cannot be had.
        """
        if not 0 <= days + ticks / TICKS_PER_DAY <= LAST_DAY:
            raise InputError(
                f"A run advances by 0 to {LAST_DAY:,} days, not by {quote(days or ticks)}."
            )
        world, goal = self.world, self.tick + round(days * TICKS_PER_DAY + ticks)
        given = [until] if isinstance(until, str) else until
        points = [Breakpoint(each) if isinstance(each, str) else each for each in given]
        tripped = None
        while not tripped and world.tick < goal:
            if self.has_overseer and self._overseer_is_due():
                if not self._oversee(patience):
                    break
                tripped = self.check(points)
                continue
            if (answers := self.answers.for_next_tick(world, patience)) is None:
                break
            world.office.answers = answers
            due = min(world.schedule.next_tick, self._journal.next_tick)
            world.run_to(min(due, goal))
            self._fresh.clear()
            if due <= goal:  # a slice may end anywhere, so only ticks with events are checked
                self._settle()
                tripped = self.check(points)
            self.frontier = max(self.frontier, world.tick)
        return tripped

    def check(self, points: Sequence[Breakpoint]) -> Breakpoint | None:
        """The first of `points` that has become true. Any of them may throw the lockdown."""
        tripped = [point for point in points if point.trips(self.world, self._fresh)]
        self._fresh.clear()
        for point in tripped:
            throw = commands.Lockdown(True, point.condition)
            # In a replay the journal has the breakpoint's own doing, and no branch must start.
            repeated = self.replaying and self.world.lockdown
            if point.lockdown and not (
                repeated or self._journal.holds(throw, _BREAKPOINT, since=self.tick)
            ):
                self.apply(throw, by=_BREAKPOINT)
        return tripped[0] if tripped else None

    def apply(
        self, command: Command | Mapping[str, Any] | str, by: str = "operator", **fields: Any
    ) -> None:
        """Carry out a command now and journal it, or raise `InputError` and change nothing.

        `apply(Praise("Ada"))`, `apply("praise", councillor="Ada")` and a timeline's table are all
        the same. After a rewind, it starts a branch: the journal's later commands are dropped.
        A lockdown or a quarantine then stays until `apply` lifts it or its hours are up, even if it
        was on already.
        """
        if isinstance(command, Command):
            command = commands.to_table(command)
        table = {"do": command, **fields} if isinstance(command, str) else command
        self._enter(commands.from_table(table), by)

    def branch(self) -> None:
        """After a rewind, give up the known future with no command, so that it is not repeated."""
        if self.replaying:
            del self.journal[self.applied :]
            self.frontier = self.tick
            self.answers.drop_from(self.tick)
            self.on_branch()

    def acknowledge(self, ids: Iterable[str]) -> None:
        """Note that somebody has seen these events and reports. No run depends on it."""
        self.history.acknowledge(set(ids))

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

    def follow(
        self, journal: Sequence[Entry], frontier: int, answers: Iterable[RecordedAnswer] = ()
    ) -> None:
        """Take on a known future: `journal` must begin with what has been applied so far."""
        self._journal.entries, self.frontier = list(journal), frontier
        self.answers.add(answers)
        self._settle()

    def _enter(self, command: Command, by: str, by_overseer: bool = False) -> None:
        command = command_in_stored_words(command, self.settings.fields)
        held, now = is_throw(command) and not by_overseer, timestamp(datetime.now(UTC))
        entry = Entry(self.tick, command, printable(by, 100), now, held, by_overseer)
        refuse_empty_fields(self.settings, command)
        if not effects.changes_nothing(self.world, command):
            effects.apply_command(self.world, command)
        elif not held or self._journal.is_held(switch_of(command), self.tick):
            return
        branched = self.replaying
        self._journal.add(entry)
        self.frontier, self.last_entry = self.tick, entry
        if branched:
            self.answers.drop_from(self.tick)
            self.on_branch()
        self._collect(new=True)

    def _overseer_is_due(self) -> bool:
        """It has its turn as the clock is about to move on, and so after any person's."""
        last = self.journal[-1] if self.journal else None
        answered = last and last.by_overseer and last.tick == self.tick  # as in a loaded save
        if answered or self._overseer_asked_at == self.tick or self.replaying:
            return False
        return self.world.model.audits and calls_for_overseer(self.world.office)

    def _oversee(self, patience: float | None) -> bool:
        """Carry out what the overseer commands, as far as it may. False if it has not answered."""
        name, world, turns = self.overseer, self.world, self.overseer_turns
        now = self.tick, self.applied
        situation = self._awaited.pop(now, None) or self.situation()
        answer = overseeing.answer_of(name, situation, world, self.answers, patience)
        if answer is None:
            self._awaited = {now: situation}
            return False
        self._overseer_asked_at, self._refused = self.tick, ()
        self._fresh.clear()
        for command in map(commands.from_table, answer.commands):
            try:
                overseeing.refuse_undoing(world, self._journal, command)
                self._enter(command, name, by_overseer=True)
            except InputError as error:
                self._refused += (f"{commands.describe(command)}: {error}",)
        if answer.problem:
            self.on_unheeded(f"{when(self.tick)}: {name} abstained: {answer.problem}")
        elif self._refused and not turns.refused and is_outside(name):
            self.on_unheeded(f"{when(self.tick)}: {name} was refused {self._refused[0]}")
        turns.taken += 1
        turns.abstained += bool(answer.problem)
        turns.refused += len(self._refused)
        return True

    def _settle(self) -> None:
        """Finish the present tick: pass its records on, and carry out the commands that are due."""
        self._collect()
        for entry in self._journal.take_due(self.tick):
            if self._journal.overrules(entry):
                self.on_overruled(entry)
                continue
            self.last_entry = entry
            effects.replay(self.world, entry.command)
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
