"""The monitor: it routes frames from the worker to the screens, and links to their details."""

import asyncio
import gc
import math
from functools import partial

import attrs
from textual.screen import Screen

from dosadi_tui import controls
from dosadi_tui.ui.keymap import Action
from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.text.page import Entry, Link, Page, entry, section
from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.monitor.dashboard.screen import Dashboard
from dosadi_tui.monitor.details import Details
from dosadi_tui.monitor.live_view import LiveView
from dosadi_tui.monitor.dialogs.saves import recover
from dosadi_tui.ui.base_app import Shell
from dosadi_tui.worker import requests
from dosadi_tui.client.connection import Worker, WorkerGoneError
from dosadi_tui.protocol.frames import Frame

_FRAME_SECONDS = 0.1
_FRAME_SECONDS_AT_MAX = 0.2
"""Whoever asks for max speed wants the processor spent on the colony."""
_FRAME_SECONDS_BEHIND_DIALOG = 0.5
_DEEPEST_CHAIN = 30


class Monitor(Shell):
    TITLE = "Dosadi"
    dashboard: Dashboard

    def __init__(self, worker: Worker, frame: Frame, *, theme: str | None = None) -> None:
        super().__init__(ACTIONS, theme=theme)
        self.worker = worker
        self.frame = frame
        self.lockdowns_asked: list[bool] = []
        """Throws of the switch that the worker has yet to confirm."""

    def get_default_screen(self) -> Screen[None]:
        self.dashboard = Dashboard()
        return self.dashboard

    def on_ready(self) -> None:
        if not self.is_headless:
            # What exists by now lasts as long as the app, and scanning it again delays keys.
            gc.freeze()
        self._announce(self.frame)
        self.run_worker(self._follow_worker)  # type: ignore[arg-type]

    async def _follow_worker(self) -> None:
        while True:
            try:
                await self.worker.listen(self.show)
            except WorkerGoneError as gone:
                if not await recover(self, str(gone)):
                    self.exit(1, message=str(gone))
                    return

    async def show(self, frame: Frame) -> float:
        """Paint a frame, and say how long the worker should leave before the next."""
        before = self.frame
        self.frame = attrs.evolve(frame, autosave=frame.autosave or before.autosave)
        self.dashboard.show(frame)
        if self.lockdowns_asked:
            self.show_lockdown(frame.lockdown)
        for screen in self.screen_stack[1:][-2:]:
            if isinstance(screen, LiveView):
                screen.show(frame)
        if frame.epoch != before.epoch:
            self.forget(*self.messages)  # They were about another run, or another time.
        elif before.pace.paused and not frame.pace.paused:
            self.forget(*(old for old in self.messages if old.severity == "warning"))
        self._announce(frame)
        if before.pace.paused != frame.pace.paused or before.pace.replay != frame.pace.replay:
            self.redraw_footer()
        await asyncio.sleep(0)
        if self.screen.is_modal:
            return _FRAME_SECONDS_BEHIND_DIALOG
        racing = not frame.pace.paused and frame.pace.speed == math.inf
        return _FRAME_SECONDS_AT_MAX if racing else _FRAME_SECONDS

    def _announce(self, frame: Frame) -> None:
        for notice in frame.notices:
            self.say(notice.text, notice.severity)

    def show_lockdown(self, state: LockdownRow) -> None:
        self.frame = attrs.evolve(self.frame, lockdown=state)
        self.dashboard.lockdown.show(attrs.evolve(state, pending=bool(self.lockdowns_asked)))

    @property
    def link(self) -> Link | None:
        """The record that the reader is on: the selected row, or the open page."""
        views = [screen for screen in self.screen_stack if not screen.is_modal]
        return getattr(views[-1], "link", None)

    async def page(self, link: Link) -> Page:
        return await self.worker.call(requests.page, link)

    def open(self, link: Link, *, raw: bool = False) -> None:
        """Show a record's details. One that has aged out offers a rewind instead."""
        if link.kind == "rewind" and link.tick is not None:
            self.offer_rewind(link.tick)
        elif len(self.screen_stack) > _DEEPEST_CHAIN:
            self.switch_screen(Details(link, raw=raw))
        else:
            self.push_screen(Details(link, raw=raw))

    def offer_rewind(self, tick: int) -> None:
        self.carry_out(partial(controls.offer_rewind, self, tick))

    def mark_seen(self, ids: list[str]) -> None:
        self.carry_out(partial(self.worker.call, requests.mark_seen, ids))

    def more_help(self) -> list[Entry]:
        how = "From another terminal, dosadi watch and dosadi lockdown take this folder:"
        return section("This run", [entry(how), entry(self.frame.folder)])

    def label(self, action: Action) -> str:
        if action.name == "pause" and self.frame.pace.paused:
            return "Play"
        if action.name == "back" and self.may_back():
            return "Cancel"
        return action.label

    def may_back(self) -> bool:
        return self.frame.pace.replay is not None

    async def do_back(self) -> None:
        await self.worker.call(requests.cancel_rewind)
