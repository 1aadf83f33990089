"""The worker's desk: the live run, its pace, and what the screen has yet to hear of."""

import gc
from collections.abc import Generator
from time import monotonic
from typing import TypeAlias, TypeVar

from dosadi_tui.text.page import Link, Page
from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.worker import framing
from dosadi_tui.worker.frames.feeds import Feeds
from dosadi_tui.protocol.frames import Frame, Mark, Notice, Pace
from dosadi_tui.worker.pacing import Pacer
from dosadi_tui.worker.pages import page_for
from dosadi_tui.worker.frames.headline import verdict
from sim.breakpoints import Breakpoint
from sim.commands import Command
from sim.core.clock import when
from sim.core.errors import StorageError
from sim.live.live_run import LiveRun
from sim.simulation import Simulation

T = TypeVar("T")
Later: TypeAlias = Generator[None, None, T]
"""A request that takes a while: it yields between pieces of work, and returns its answer."""

_SLICE_SECONDS = 0.005
_TEND_SECONDS = 0.1


class Desk:
    def __init__(self, run: LiveRun, pacer: Pacer) -> None:
        self.run = run
        self.pacer = pacer
        self.urgent = False
        """The operator did something, so the next frame does not wait for its turn."""
        self._notices: list[Notice] = []
        self._tended_at = 0.0
        self._framed: object = None
        self._shown = run.sim
        self._epoch = 0
        self._feeds = Feeds()
        self._future_marks: tuple[Mark, ...] = ()

    @property
    def sim(self) -> Simulation:
        return self.run.sim

    def apply(self, command: Command) -> None:
        """Carry out and journal an operator's command, or raise `InputError`."""
        self.run.apply(command)
        self.urgent = True
        self._tend()

    def tell(self, text: str) -> None:
        self._notices.append(Notice(text))

    def work(self) -> bool:
        """One slice of whatever is due. True if more is due at once."""
        run, now = self.run, monotonic()
        if now - self._tended_at >= _TEND_SECONDS:
            self._tended_at = now
            self._tend()
        if run.rewind:
            run.continue_rewind(_SLICE_SECONDS)
            self.urgent |= run.rewind is None
            return True
        self._notice_new_run()
        goal = self.pacer.goal(now, run.sim.tick)
        if goal <= run.sim.tick:
            return False
        self._stop_at(run.advance(goal, _SLICE_SECONDS))
        return run.sim.tick < goal

    def _tend(self) -> None:
        self._stop_at(self.run.tend())

    def _stop_at(self, tripped: Breakpoint | None) -> None:
        if tripped:
            self.pacer.pause(True)
            self.urgent = True
            text = f"Paused at {when(self.sim.tick)} by the breakpoint {tripped.condition}"
            self._notices.append(Notice(text, "warning"))

    def _notice_new_run(self) -> None:
        before, sim = self._shown, self.sim
        if sim is before:
            return
        rewound = sim.scenario == before.scenario and sim.journal == before.journal
        self._future_marks = self._marks(before) if rewound else ()
        self._shown, self._feeds, self.urgent = sim, Feeds(), True
        self._epoch += 1
        self.pacer.restart()
        del before
        gc.collect()  # The run that was replaced is full of cycles, and may be large.

    def _marks(self, sim: Simulation) -> tuple[Mark, ...]:
        """What has happened and, after a rewind, what is known to lie ahead."""
        if not sim.replaying:
            self._future_marks = ()
        ahead = [mark for mark in self._future_marks if sim.tick < mark.until <= sim.frontier]
        return (*framing.marks(sim.history.marks, sim.tick), *ahead)

    def _state(self) -> object:
        run, pacer = self.run, self.pacer
        moment = run.generation, run.sim.tick, run.sim.applied, run.writer.last_autosave
        return moment, pacer.paused, pacer.speed, run.rewind and run.rewind.progress

    @property
    def changed(self) -> bool:
        return bool(self._notices or self.run.notices) or self._state() != self._framed

    def frame(self) -> Frame:
        self._notice_new_run()
        run, sim, pacer = self.run, self.sim, self.pacer
        history, staffing = sim.history, framing.staffing(sim)
        told = [Notice(n.text, "error" if n.error else "information") for n in run.take_notices()]
        notices, self._notices = (*self._notices, *told), []
        self._framed, self.urgent = self._state(), False
        replay = run.rewind.progress if run.rewind else None
        return Frame(
            epoch=self._epoch,
            name=sim.scenario.name,
            seed=sim.seed,
            tick=sim.tick,
            last_tick=sim.frontier,
            population=sim.settings.colony.population,
            reserve=len(sim.world.colony.state.reserve),
            pace=Pace(pacer.paused, pacer.speed, pacer.achieved, replay),
            verdict=verdict(sim, staffing),
            vitals=framing.vitals(sim),
            staffing=staffing,
            councillors=framing.councillors(sim),
            lockdown=self.lockdown(),
            marks=self._marks(sim),
            reports=self._feeds.reports(history),
            alerts=self._feeds.alerts(history),
            oldest_report=history.reports[0].tick if history.reports else 0,
            oldest_alert=history.alerts[0].tick if history.alerts else 0,
            notices=notices,
            shaded=sim.settings.reports.shading > 0,
            folder=str(run.folder.path),
            autosave=run.writer.last_autosave,
        )

    def lockdown(self) -> LockdownRow:
        return framing.lockdown(self.sim)

    def page(self, link: Link) -> Page:
        return page_for(self.sim, link)

    def close(self) -> None:
        """Autosave, and wait for every write. Raises `StorageError` if the run was not kept."""
        self.run.close()
        problems = [notice.text for notice in self.run.take_notices() if notice.error]
        if problems or self.run.writer.autosave_failing:
            unsaved = f"The run could not be autosaved in {self.run.folder.path}."
            raise StorageError(" ".join(problems) or unsaved)
