"""A live run as all its clients share it: the run, its pace, its notices and who is there."""

from collections import deque
from collections.abc import Set
from time import monotonic
from typing import Any

from dosadi_tui.protocol.lifecycle import Open
from dosadi_tui.protocol.request import Replacing
from dosadi_tui.worker.conditions import condition_in_words
from dosadi_tui.worker.pacing import Pacer
from dosadi_tui.worker.pauses import cause_of_pause
from dosadi_tui.worker.registration import Registration
from dosadi_tui.worker.wording import and_list
from sim import MindError
from sim.breakpoints import Breakpoint, names_in
from sim.commands import Command, Halt, Lockdown, Resume
from sim.core.clock import when
from sim.core.errors import DosadiError, StorageError, WouldLiftError
from sim.core.notices import Notice
from sim.core.text import printable
from sim.journal import LOCKDOWN, is_throw, switch_of
from sim.live.forward_run import ForwardRun, LiftCheck
from sim.live.latch import taking
from sim.live.live_run import LiveRun
from sim.live.rescue import rescue
from sim.minds.answers import Waiting
from sim.simulation import Simulation
from sim.views import WorkType

_SLICE_SECONDS = 0.005
_REST_RUNNING_SECONDS = 0.025
_REST_PAUSED_SECONDS = 0.2
_NOTICES_KEPT = 20


class Session:
    def __init__(self, run: ForwardRun, pacer: Pacer) -> None:
        self.run = run
        self.pacer = pacer
        self.registration = Registration(run)
        self.screens: dict[object, str] = {}
        """Who is watching, by their screen's cursor."""
        self.theme: str | None = None
        self.ending = ""
        """Why the run is ending, once it is."""
        self.failure: MindError | None = None
        """What the user's code or language model has paused the run with, until it goes on."""
        self.urgent_changes = 0
        """How often something has happened that every screen should show at once."""
        self.notices_made = 0
        self.notices_shown = 0
        """How many some screen has been sent. One that joins later begins with the rest."""
        self._notices: deque[tuple[Notice, object]] = deque(maxlen=_NOTICES_KEPT)
        self._followed = run.sim
        self._thrown_at: dict[str, float] = {}
        self._last_throw: tuple[float, bool] | None = None
        self._replaced_by = ""

    @classmethod
    def open(cls, request: Open) -> "Session":
        """Raises `InputError`. A save that was made while paused reopens so."""
        run = LiveRun.open(request.start)
        return cls(
            run, Pacer(request.speed or run.sim.scenario.speed, request.paused or run.sim.paused)
        )

    @property
    def sim(self) -> Simulation:
        return self.run.sim

    @property
    def waiting(self) -> Waiting | None:
        """Whom the clock has been waiting for, if that has taken a second or more."""
        waiting = self.sim.answers.waiting
        return waiting if waiting and waiting.seconds else None

    def work(self) -> float:
        """Do one slice of whatever is due. Returns the seconds until more may be due."""
        run = self.run
        self.catch_up()
        if run.rewind:
            run.continue_rewind(_SLICE_SECONDS)
            return 0
        tick = run.sim.tick
        goal = self.pacer.goal(monotonic(), tick)
        if goal > tick:
            self._advance(goal)
            if self.pacer.paused and run.sim.tick == goal:
                self.show_at_once()  # A step has arrived.
        # A slice that got nowhere is waiting for something, and must not be repeated at once.
        if tick < run.sim.tick < goal:
            return 0
        at_rest = self.pacer.paused and run.sim.tick >= goal and not run.writer.backlog
        return _REST_PAUSED_SECONDS if at_rest else _REST_RUNNING_SECONDS

    def catch_up(self) -> None:
        """Take in what has happened to the run outside a slice: a command, a save, a load."""
        if self.sim is not self._followed:
            self._follow_new_run()
        self.sim.paused = self.pacer.paused  # An autosave may be due.
        self.take_latch()
        self._pause_for(self.run.do_upkeep())
        for notice in self.run.take_notices():
            self.announce(notice)

    def apply(self, command: Command, by: str, made: float | None = None) -> None:
        """Carry out and journal a command, or raise `DosadiError`. It was asked for at `made`."""
        if not (made and is_throw(command) and self._is_second_copy(made, latched=False)):
            self._apply(command, by, made)
        self.catch_up()

    def take_latch(self) -> None:
        """Carry out a lockdown that was confirmed by the latch, while the run was busy."""
        with taking(self.run.latch) as throw:
            if throw and not self._is_second_copy(throw.made, latched=True):
                self._apply(Lockdown(True, throw.reason, throw.hours), throw.by, throw.made)
                text = f"At {when(self.sim.tick)}, by {printable(throw.by, 40)}: lockdown on"
                self.announce(Notice(text))

    def lift_check(self, request: Replacing[Any], by: str) -> LiftCheck:
        """It refuses the request if that would lift a switch which its user has not agreed to."""

        def check(switches: Set[str]) -> None:
            if switches and (not request.confirmed or self._thrown_since(request.made, switches)):
                raise WouldLiftError(f"This would lift {_in_words(switches)}.")
            self._replaced_by = by

        return check

    def pause(self, paused: bool = True) -> None:
        self.pacer.pause(paused)
        self.show_at_once()

    def show_at_once(self) -> None:
        """The next frame does not wait for its turn."""
        self.urgent_changes += 1

    def announce(self, notice: Notice, but: object = None) -> None:
        """Tell every screen but the one with that cursor."""
        self._notices.append((notice, but))
        self.notices_made += 1

    def notices_after(self, count: int, reader: object) -> list[Notice]:
        self.notices_shown = self.notices_made
        new = list(self._notices)[max(0, len(self._notices) - (self.notices_made - count)) :]
        return [notice for notice, but in new if but is not reader]

    def state(self) -> object:
        """A value that changes whenever a frame would."""
        run, pacer = self.run, self.pacer
        moment = run.generation, run.sim.tick, run.sim.applied, run.last_autosave
        pace = pacer.paused, pacer.speed, run.rewind and run.rewind.progress
        named = run.named and (run.named.name, run.named.there)
        return moment, pace, named, self.waiting, self.notices_made, list(self.screens)

    def close(self) -> None:
        """Autosave, and wait for every write. Raises `StorageError` if the run was not kept."""
        run = self.run
        run.sim.paused = self.pacer.paused
        self.take_latch()
        run.close()
        if run.autosave_problem and not run.kept_in:
            raise StorageError(f"{run.autosave_problem} {rescue(run.sim, run.saves)}")

    def _apply(self, command: Command, by: str, made: float | None) -> None:
        switch, made = switch_of(command), made or monotonic()
        if isinstance(command, Halt | Resume):
            switch = f"the halt of {command.target}"
        if is_throw(command) or isinstance(command, Halt):
            self._thrown_at[switch] = max(made, self._thrown_at.get(switch, 0))
        elif self._thrown_since(made, {switch}):
            words = switch if isinstance(command, Resume) else _in_words({switch})
            raise DosadiError(f"Somebody has thrown {words} since you asked, so it stays on.")
        self.run.apply(command, by)
        self.show_at_once()

    def _is_second_copy(self, made: float, latched: bool) -> bool:
        """One throw may come both as a request and by the latch, with a lift between the two."""
        second = self._last_throw == (made, not latched)
        self._last_throw = None if second else (made, latched)
        return second

    def _thrown_since(self, made: float, switches: Set[str]) -> bool:
        return any(self._thrown_at.get(switch, 0) > made for switch in switches)

    def _advance(self, goal: int) -> None:
        self.failure, applied, replaying = None, self.sim.applied, self.sim.replaying
        end = self.run.pauses_at
        try:
            self._pause_for(self.run.advance(min(goal, end or goal), _SLICE_SECONDS))
        except MindError as error:
            self.failure = error
            self.pause()
            self.announce(Notice(f"Paused at {when(self.sim.tick)}. {error}", "error"))
        if self.sim.tick == end:
            self.pause()
            self.announce(Notice(f"{self.sim.scenario.name} has come to its end, at {when(end)}."))
        for entry in self.sim.journal[applied : self.sim.applied] if replaying else ():
            if (switch := switch_of(entry.command)) and not is_throw(entry.command):
                text = f"Replayed: at {when(entry.tick)}, {entry.by} lifted {_in_words({switch})}."
                self.announce(Notice(text, "warning"))

    def _pause_for(self, tripped: Breakpoint | None) -> None:
        if tripped:
            self.pause()
            if not self.sim.view.veil.names.isdisjoint(names_in(tripped.condition)):
                self.sim.truth_revealed = True
            cause = cause_of_pause(self.sim.view, tripped.condition)
            why = cause or condition_in_words(tripped.condition)
            paused = f"Paused at {when(self.sim.tick)}{'' if cause else ' by a breakpoint'}"
            self.announce(Notice(f"{paused}: {why}", "warning"))

    def _follow_new_run(self) -> None:
        if lifted := self._followed.switches_on() - self.sim.switches_on():
            text = f"{self._replaced_by} has gone to {when(self.sim.tick)}, and so lifted"
            self.announce(Notice(f"{text} {_in_words(lifted)}.", "warning"))
        if (scenario := self.sim.scenario).speed and scenario.name != self._followed.scenario.name:
            self.pacer.speed = scenario.speed
        self._followed = self.sim
        self.failure = None
        self.pacer.restart()
        self.show_at_once()


def _in_words(switches: Set[str]) -> str:
    """Such as `the lockdown and the quarantine of Water`."""
    works = and_list([WorkType(work).label for work in sorted(switches - {LOCKDOWN})])
    named = {"the lockdown": LOCKDOWN in switches, f"the quarantine of {works}": works}
    return " and ".join(words for words, applies in named.items() if applies)
