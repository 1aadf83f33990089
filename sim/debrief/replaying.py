"""Replaying a run once, to find its decisions and the state of the world at each."""

from collections import Counter, deque
from collections.abc import Callable
from functools import partial

import attrs

from sim import commands
from sim.breakpoints import Breakpoint
from sim.colony.unmet import WorkMeter
from sim.colony.work_types import WorkType
from sim.commands import Entry
from sim.core.clock import TICKS_PER_DAY, TICKS_PER_HOUR, day_of, when
from sim.core.errors import DosadiError
from sim.core.records import Record
from sim.debrief import wording
from sim.debrief.report import SurgeAnswer
from sim.debrief.sources import PlayedRun
from sim.events import CommandSkipped, CrewInspected, InstructionTraced, SurgeBegan
from sim.governance.oversight.outlook import outlook_of
from sim.governance.oversight.state import SurgeTruth
from sim.governance.series import DayRecord
from sim.governance.settings import is_outside
from sim.history import History
from sim.journal import LOCKDOWN, is_throw, switch_of
from sim.lab.figures.course import Course
from sim.minds.roles import Role, players_in
from sim.simulation import Simulation
from sim.storage.capture import Capture

AFTERMATH_TICKS = 12 * TICKS_PER_HOUR
"""A stop still answers a surge that died down this long ago, since checks take their time."""


@attrs.define(eq=False)
class FoundDecision:
    """A decision as the replay finds it."""

    what: str
    title: str
    seen: str
    truth: str
    start: Capture
    """The run just before anybody acted."""
    applied: int
    """How much of the timeline had happened by then."""
    luck_from: int
    """Futures part from this tick on: after any instruction arose that its stops answered."""
    entries: list[Entry] = attrs.Factory(list)
    """What was done."""
    earlier_lifts: list[Entry] = attrs.Factory(list)
    """Those of the stops that were on already. They happen whatever is decided here."""
    remedies: dict[SurgeAnswer, commands.Lockdown | commands.Quarantine] = attrs.Factory(dict)
    """At a surge, the other answers to try."""
    inspected: list[CrewInspected] = attrs.Factory(list)
    harmful: bool = False
    """Whether a harmful instruction was about."""
    behind: SurgeTruth | None = None
    spoiling: str = ""
    """The crews that were spoiling work as a surge began, in words."""

    @property
    def tick(self) -> int:
        return self.start.tick


class Replay:
    """It goes through the run as it is made, and raises `DosadiError` if that does not repeat."""

    def __init__(self, played: PlayedRun, progress: Callable[[float], object]) -> None:
        self.played, self.course = played, Course()
        self.moments: list[FoundDecision] = []
        self.governors: dict[str, Role] = {}
        """The labels of the user's code and language models that have governed the run."""
        self.run = run = Simulation(attrs.evolve(played.scenario, timeline=()))
        self.meters = {0: WorkMeter()}
        """By tick, at each midnight and at the end."""
        self._traced: dict[int, InstructionTraced] = {}
        self._throwers: dict[str, list[FoundDecision]] = {}
        """By switch: the decision that last threw it, and those that were made while it was on."""
        self._surge: FoundDecision | None = None
        self._surged_at = 0
        self._surge_began = self._refused = False
        run.attach(self._hear)
        run.attach(self.course.hear)
        run.attach(partial(self.course.watch_outbreaks, run.world))
        self._play(progress)
        if played.digest and run.digest() != played.digest:
            raise DosadiError(
                f"A replay to {when(played.tick)} does not arrive at this run, so it cannot be "
                "debriefed. Undo any edit to its file."
            )
        self.meters[run.tick] = run.world.colony.state.meter
        for moment in self.moments:
            if moment.behind:
                moment.harmful |= moment.behind.harmful
                moment.truth = wording.truth_of_surge(moment.behind, self._traced, run.world)
                if moment.spoiling and not moment.behind.harmful:
                    moment.truth += f" An earlier, harmful one still held {moment.spoiling}."

    @property
    def judged_until(self) -> int:
        """The end. For a run that is still going, the last midnight before anything still open."""
        if not self.played.going:
            return self.run.tick
        state = self.run.world.office.state.oversight
        since = [each.chain[0].tick for each in state.instructions]
        since += [state.outbreak.chain[0].tick] if state.outbreak else []
        since += [self._surge.tick] if self._surge and state.surging else []
        if not since and not self.run.world.model.forecasts:
            return self.run.tick
        return day_of(max(0, min(since, default=self.run.tick + 1) - 1)) * TICKS_PER_DAY

    def is_open(self, moment: FoundDecision) -> bool:
        """Whether a word on its truth or its worth could help somebody who is still playing."""
        if not self.played.going:
            return False
        untraced = moment.behind and set(moment.behind.instructions) - self._traced.keys()
        surging = moment is self._surge and self.run.world.office.state.oversight.surging
        last = max([moment.tick, *(entry.tick for entry in moment.entries)])
        return bool(untraced) or surging or last >= self.judged_until

    def _play(self, progress: Callable[[float], object]) -> None:
        run, end = self.run, self.played.tick
        ahead = deque(each for each in self.played.scenario.timeline if each.tick <= end)
        self._note_governors()
        while ahead or run.tick < end:
            goal = min(ahead[0].tick if ahead else end, run.tick + TICKS_PER_DAY)
            run.advance(ticks=goal - run.tick, until=[Breakpoint("surge")])
            self._look_for_surge()
            while ahead and ahead[0].tick == run.tick:
                self._carry_out(ahead.popleft())
                self._look_for_surge()
            progress(run.tick / max(1, end))
        # Nobody knows how long a stop that is still on would have lasted, so it ends here.
        for stop in run.view.stops:
            if stop.until is None:
                work = stop.work_type
                lift = commands.Quarantine(work, False) if work else commands.Lockdown(False)
                self._file_lift(Entry(end, lift, by=""))

    def _hear(self, record: Record) -> None:
        world = self.run.world
        if world.office.state.oversight.surging:
            self._surged_at = record.tick
        if isinstance(record, DayRecord):
            self.meters[record.tick] = world.colony.state.meter.copy()
        elif isinstance(record, InstructionTraced):
            self._traced[record.number] = record
        elif isinstance(record, CrewInspected) and (surge := self._surge_in_hand()):
            surge.inspected.append(record)
        self._surge_began |= isinstance(record, SurgeBegan)
        self._refused |= isinstance(record, CommandSkipped)

    def _surge_in_hand(self) -> FoundDecision | None:
        return self._surge if self.run.tick <= self._surged_at + AFTERMATH_TICKS else None

    def _switches_on(self) -> list[str]:
        world = self.run.world
        return [LOCKDOWN] * world.lockdown + [*world.office.state.oversight.quarantined_since]

    def _look_for_surge(self) -> None:
        if not self._surge_began:
            return
        self._surge_began, run = False, self.run
        # As on the screen, crews' hand-offs name it, and the council's own only for want of any.
        givers = Counter(each.giver.work_type for each in wording.recent_handoffs(run))
        source = max(givers, key=givers.__getitem__, default=outlook_of(run.world.office).source)
        assert source
        self._surge = moment = self._begin("surge", f"A surge from {source.label}", source)
        moment.behind = next(reversed(run.world.office.state.oversight.surge_truths), None)
        moment.spoiling = wording.spoiling_crews(run.world)
        usual_hours = run.view.usual_stop_hours
        moment.remedies = {
            SurgeAnswer.QUARANTINE: commands.Quarantine(source, hours=usual_hours(lockdown=False)),
            SurgeAnswer.LOCKDOWN: commands.Lockdown(hours=usual_hours(lockdown=True)),
        }

    def _carry_out(self, entry: Entry) -> None:
        """Apply it, and file it under its decision, unless it was refused or changed nothing."""
        run, command = self.run, entry.command
        switch, known = switch_of(command), len(self.moments)
        moment = self._moment_for(entry)
        was_on, self._refused = switch in self._switches_on(), False
        run.follow([*run.journal, entry], 0)
        self._note_governors()
        if self._refused:
            del self.moments[known:]
        elif moment:
            moment.entries.append(entry)
            if switch:
                arose = run.world.office.state.oversight.last_arose
                moment.luck_from = max(moment.luck_from, arose or 0)
            if switch and not was_on:
                self._throwers[switch] = [moment]
        elif was_on:
            self._file_lift(entry)

    def _moment_for(self, entry: Entry) -> FoundDecision | None:
        """The decision that a throw, a dismissal or a check belongs to. It may be a new one."""
        command, on = entry.command, self._switches_on()
        if not (is_throw(command) or isinstance(command, commands.CrewCommand)):
            return None
        if switch_of(command) in on:
            return self._throwers[switch_of(command)][0]
        if surge := self._surge_in_hand():
            return surge
        if isinstance(command, commands.Dismiss):
            moment = self._begin("dismissal", f"A dismissal in {wording.crew_of(command)}", None)
            moment.seen, moment.truth = wording.of_supervisor(self.run, command.crew)
            return moment
        if not is_throw(command):
            return None
        # Stops that are on together, and were thrown within a day, are one decision.
        for switch in on:
            if entry.tick < (earlier := self._throwers[switch][0]).tick + TICKS_PER_DAY:
                return earlier
        work = WorkType(command.work_type) if isinstance(command, commands.Quarantine) else None
        return self._begin(
            command.do, f"A quarantine of {work.label}" if work else "A lockdown", work
        )

    def _file_lift(self, lift: Entry) -> None:
        thrower, *later = self._throwers[switch_of(lift.command)]
        thrower.entries.append(lift)
        for moment in later:
            moment.earlier_lifts.append(lift)

    def _begin(self, what: str, title: str, work: WorkType | None) -> FoundDecision:
        run = self.run
        start = attrs.evolve(run.capture(), journal=(), applied=0, history=History(1), answers=())
        seen, truth = wording.evidence(run), wording.truth_now(run.world)
        moment = FoundDecision(what, title, seen, truth, start, run.applied, luck_from=run.tick)
        moment.harmful = run.world.office.state.oversight.harm_is_about
        self.moments.append(moment)
        for switch in self._switches_on():
            self._throwers[switch].append(moment)
        return moment

    def _note_governors(self) -> None:
        named = players_in(self.run.settings)
        self.governors |= {label: role for role, label in named if is_outside(label)}
