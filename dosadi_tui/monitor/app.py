"""The monitor: it routes frames from the worker to the screens, and links to their details."""

import asyncio
import gc
import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import attrs
from textual.screen import Screen

from dosadi_tui.client.connection import Connection
from dosadi_tui.client.process import WorkerProcess
from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.monitor.dashboard.screen import Dashboard
from dosadi_tui.monitor.debrief import DebriefScreen
from dosadi_tui.monitor.details import Details
from dosadi_tui.monitor.dialogs.go_to_day import offer_rewind
from dosadi_tui.monitor.dialogs.recovery import offer_reopening, stop_again
from dosadi_tui.monitor.dialogs.row_actions import INSPECT, inspect_label
from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.monitor.map.screen import MapView
from dosadi_tui.protocol.clock import CancelRewind
from dosadi_tui.protocol.commands import Give
from dosadi_tui.protocol.debrief import RunText
from dosadi_tui.protocol.frames import Frame, LockdownRow
from dosadi_tui.protocol.lifecycle import Detach, Stop
from dosadi_tui.protocol.request import Replacing, Request
from dosadi_tui.protocol.watching import Acknowledge, NextFrame, Reveal
from dosadi_tui.protocol.wire import RunEndedError, WorkerGoneError
from dosadi_tui.text.page import Entry, Link, entry, section
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action, Handlers
from dosadi_tui.ui.base_app import BaseApp, DeclinedError
from dosadi_tui.ui.dialogs.page_dialog import PageDialog
from dosadi_tui.ui.dialogs.questions import ConfirmByKey, ConfirmLoss
from sim.commands import Lockdown
from sim.core.clock import day_of
from sim.core.errors import DosadiError, StorageError, WouldLiftError
from sim.debrief.report import Debrief

_FRAME_SECONDS = 0.1
_FRAME_SECONDS_AT_MAX = 0.2
"""Whoever asks for max speed wants the processor spent on the colony."""
_FRAME_SECONDS_BEHIND_DIALOG = 0.5
_DEEPEST_CHAIN = 30

T = TypeVar("T")
S = TypeVar("S", bound=Screen[None])


def _footer_state(frame: Frame) -> object:
    return frame.pace.paused, frame.pace.rewinding, frame.lockdown.active, frame.checks_left


class MonitorApp(BaseApp):
    TITLE = "Dosadi"
    dashboard: Dashboard

    def __init__(
        self,
        worker: Connection,
        frame: Frame,
        *,
        theme: str | None = None,
        process: WorkerProcess | None = None,
    ) -> None:
        super().__init__(ACTIONS, theme=theme)
        self.worker = worker
        self.process = process
        """The worker's process, while this monitor owns the run, which then ends with it."""
        self.frame = frame
        self.reveals = False
        """Whether to show what the council cannot know."""
        self.farewell = ""
        """Why the run has ended, if this monitor did not end it."""
        self._quitting = False
        self.plotted: dict[str, str] | None = None
        """The series that each letter draws in Trends, kept for the next visit."""
        self.debriefed: tuple[RunText, Debrief] | None = None
        """The last debrief, with the run that it is of."""
        self._lockdowns_asked: list[bool] = []
        """Throws of the switch that the worker has yet to confirm."""
        self._lockdown_owed = False
        """Whether one was thrown while there was no worker to take it."""

    def get_default_screen(self) -> Screen[None]:
        self.dashboard = Dashboard()
        return self.dashboard

    def on_ready(self) -> None:
        if not self.is_headless:
            # What exists by now lasts as long as the app, and scanning it again delays keys.
            gc.freeze()
        gc.enable()
        self._announce(self.frame)
        self._show_failure(self.frame)
        self.run_worker(self._follow_worker())

    async def call(self, request: Request[T]) -> T:
        """Ask the worker. Raises the `DosadiError` with which it refuses.

        A request that would lift a lockdown or a quarantine is first put to the user.
        """
        while True:
            try:
                return await self.worker.call(request)
            except WouldLiftError as lifts:
                if not isinstance(request, Replacing):
                    raise
                request = request.confirm()  # Now, so that a stop thrown meanwhile outlasts it.
                text = f"{lifts} Go on?"
                if isinstance(self.screen, ConfirmByKey) or not await self.ask(
                    ConfirmByKey("Work is stopped", text, "Lift and go on")
                ):
                    raise DeclinedError("Nothing was lifted, and the run is as it was.") from None

    async def _follow_worker(self) -> None:
        gap = 0.0
        while True:
            try:
                gap = await self.show(await self.call(NextFrame(gap)))
            except RunEndedError as ended:
                self.farewell = "" if self._quitting else str(ended)
                self.exit(0)
                return
            except WorkerGoneError as gone:
                why = await asyncio.to_thread(self.process.why_gone) if self.process else str(gone)
                if not await self._recover(why):
                    self.exit(1, message=why)
                    return

    async def _recover(self, why: str) -> bool:
        """Offer to go on with a new worker. False if the user would rather quit."""
        while self.process and (opening := await offer_reopening(self, self.process, why)):
            self.process = WorkerProcess(opening)
            try:
                first = await asyncio.to_thread(self.process.first_frame)
                locked = self.lockdown_on or self._lockdown_owed
                await stop_again(self.process.connection, self.frame, first, locked=locked)
            except DosadiError as error:
                why = str(error)
                continue
            self.worker = self.process.connection
            self._lockdown_owed = False
            self.reveals = False  # The new worker has not been asked for the truth.
            self.dashboard.start_afresh()
            await self.show(first)
            self.say(f"Reopened at day {day_of(first.tick)}, paused.")
            return True
        return False

    async def show(self, frame: Frame) -> float:
        """Paint a frame, and say how long the worker should leave before the next."""
        before = self.frame
        self.frame = attrs.evolve(frame, autosave=frame.autosave or before.autosave)
        if frame.generation != before.generation:
            self.reveals = frame.reveals
        self.dashboard.show(frame)
        if self._lockdowns_asked:
            self._show_lockdown(frame.lockdown)
        for screen in self.screen_stack[1:][-2:]:
            if isinstance(screen, LiveView):
                screen.show(frame)
        if frame.generation != before.generation:
            self.forget(*self.messages)  # They were about another run, or another time.
        elif before.pace.paused and not frame.pace.paused:
            self.forget(*(old for old in self.messages if old.severity == "warning"))
        self._announce(frame)
        if frame.pace.at_end and not before.pace.at_end and frame.generation == before.generation:
            self._offer_debrief()
        if frame.failure != before.failure:
            self._show_failure(frame)
        if _footer_state(before) != _footer_state(frame):
            self.redraw_footer()
        await asyncio.sleep(0)
        if self.screen.is_modal:
            return _FRAME_SECONDS_BEHIND_DIALOG
        racing = not frame.pace.paused and frame.pace.speed == math.inf
        return _FRAME_SECONDS_AT_MAX if racing else _FRAME_SECONDS

    async def toggle_reveals(self) -> None:
        self.reveals = not self.reveals
        await self.call(Reveal(self.reveals))
        await self.show(attrs.evolve(self.frame, reports=(), alerts=(), notices=()))

    def _announce(self, frame: Frame) -> None:
        for notice in frame.notices:
            self.say(notice.text, notice.severity)

    def _offer_debrief(self) -> None:
        """It opens by itself, but never over a dialog that somebody is filling in."""
        if self.screen.is_modal:
            self.say(f"{self.key_for('debrief')} opens the debrief.")
        else:
            self.bring_up(DebriefScreen)

    def _show_failure(self, frame: Frame) -> None:
        if frame.failure:
            self.push_screen(PageDialog(frame.failure))

    @property
    def lockdown_on(self) -> bool:
        return self._lockdowns_asked[-1] if self._lockdowns_asked else self.frame.lockdown.active

    @property
    def lockdown_is_timed(self) -> bool:
        return bool(self.frame.lockdown.countdown) and not self.frame.read_only

    def prepare_throw(self, on: bool) -> Callable[[], Awaitable[None]]:
        return partial(self._throw, on, Give(Lockdown(on)))

    async def _throw(self, on: bool, request: Give) -> None:
        asked = self._lockdowns_asked
        asked.append(on)
        self._show_lockdown(self.frame.lockdown)
        state = None
        try:
            state = await self.call(request)
        except WorkerGoneError:
            if not (on and self.process):
                raise
            self._lockdown_owed = True
            self.say("The run will be locked down as it reopens.")
        finally:
            asked.pop(0)
            self._show_lockdown(state or self.frame.lockdown)

    def _show_lockdown(self, state: LockdownRow) -> None:
        self.frame = attrs.evolve(self.frame, lockdown=state)
        self.dashboard.lockdown.show(attrs.evolve(state, pending=bool(self._lockdowns_asked)))
        self.redraw_footer()

    @property
    def link(self) -> Link | None:
        """The record that the reader is on: the selected row, or the open page."""
        views = [screen for screen in self.screen_stack if isinstance(screen, LiveView)]
        return views[-1].link if views else None

    def bring_up(self, kind: type[S]) -> S:
        """Show one screen over the dashboard, so that escape always leads home.

        One that is open already, under pages of details, comes back as it was left.
        """
        while len(self.screen_stack) > 1:
            if isinstance(self.screen, kind):
                return self.screen
            self.screen.dismiss()
        self.push_screen(screen := kind())
        return screen

    def open(self, link: Link, *, raw: bool = False) -> None:
        """Show a record's details. One that has aged out offers a rewind instead."""
        if link.kind == "rewind" and link.tick is not None:
            self.offer_rewind(link.tick)
        elif len(self.screen_stack) > _DEEPEST_CHAIN:
            self.switch_screen(Details(link, raw=raw))
        else:
            self.push_screen(Details(link, raw=raw))

    def offer_rewind(self, tick: int) -> None:
        self.run_handler(partial(offer_rewind, self, tick))

    def acknowledge(self, ids: list[str]) -> None:
        if not self.frame.read_only:  # A read-only viewer's marks stay on its own screen.
            self.run_handler(partial(self.call, Acknowledge(tuple(ids))))

    def more_help(self) -> list[Entry]:
        how = f"From another terminal: dosadi attach {self.frame.run_name}. Its files are in:"
        story = [entry(self.frame.description), entry()] if self.frame.description else []
        return section("This run", [*story, entry(how), entry(self.frame.folder or "no folder")])

    def label(self, action: Action) -> str:
        if action.name == "pause" and self.frame.pace.paused:
            return "Play"
        if action is actions.BACK and self.frame.pace.rewinding:
            return "Cancel"
        if action.name == "map" and isinstance(self.screen, MapView) and self.screen.map.can_focus:
            return ""  # It is in plain sight.
        if action is actions.OPEN and isinstance(self.screen, DebriefScreen):
            return "Try again"
        return inspect_label(self) if action is INSPECT else super().label(action)

    def handlers(self) -> Handlers:
        cancel_rewind = partial(self.call, CancelRewind())
        return super().handlers() | {
            actions.BACK: cancel_rewind if self.frame.pace.rewinding else None,
        }

    async def do_quit(self) -> None:
        """The run ends with the monitor that owns it, but not unasked if it cannot be saved."""
        if self._quitting:
            return
        self._quitting = True
        try:
            if self.process:
                self.say("Saving…")
                await self.call(Stop())
        except StorageError as error:
            question = f"{error} {self.key_for('save')} also takes a path, such as ~/run.toml."
            if not await self.ask(
                ConfirmLoss("The run is not saved", question, "Quit anyway", "Stay")
            ):
                self._quitting = False
                return
        except WorkerGoneError:  # The user is offered a new one, and may quit that in turn.
            self._quitting = False
            raise
        self.exit(0)

    async def detach(self) -> None:
        if self.process:
            await self.call(Detach())
            self.process = None
        self.exit(0)
