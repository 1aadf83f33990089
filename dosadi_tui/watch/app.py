"""The watcher's screen: it feeds the panes from the log, and routes the operator's acts."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from dosadi_tui.client.runs import user_name
from dosadi_tui.client.switch import find_switch
from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.text.spans import Line, Span, join
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action, AppAction, Handlers
from dosadi_tui.ui.base_app import BaseApp
from dosadi_tui.ui.dialogs.questions import ConfirmByKey, Prompt
from dosadi_tui.ui.host import pane_actions
from dosadi_tui.ui.screens.view import View
from dosadi_tui.watch.approval import DENY, ApprovalQuestion
from dosadi_tui.watch.bell import Bell
from dosadi_tui.watch.entries import LONGEST_ID
from dosadi_tui.watch.switch_state import SwitchState, halted_for, look_at
from dosadi_tui.watch.tally import LogTally
from dosadi_tui.watch.view import WatchView
from sim.core.errors import StorageError
from sim.core.text import plural, printable
from sim.supervision.approvals import HeldCall, held_calls
from sim.supervision.control import answer_call
from sim.supervision.follow import Follower
from sim.supervision.state import Intervention

HALT = Action("halt", ("h",), "Halt", "Halt the selected task or agent", "Run", 88)
RESUME = Action("resume", ("u",), "Resume", "Lift the selected one's halt", "Run", 87)
APPROVE = Action("approve", ("a",), "Approve", "See a held tool call, and answer it", "Run", 89)
TASKS: "AppAction[WatchApp]" = AppAction(
    "pane_5",
    ("5",),
    "Tasks",
    "Go to Tasks, once a guard runs or a task has children",
    "Panes",
    run=lambda app: app.go_to_pane(4),
    when=lambda app: app.view.tasks.can_focus,
)
ACTIONS = (
    actions.LOCKDOWN,
    APPROVE,
    DENY,
    HALT,
    RESUME,
    *pane_actions("Alerts", "Caps", "Counts", "Switch"),
    TASKS,
    *actions.LISTS,
    *actions.APP,
)

_POLL_SECONDS = 0.1
_STATE_SECONDS = 0.25
_SLICE_SECONDS = 0.05
_AGEING_SECONDS = 10
"""Tasks turn quiet while nothing at all is logged."""


class WatchApp(BaseApp):
    LIFTING = "Every agent that is not halted will be free to go on at once."

    def __init__(self, follower: Follower, theme: str | None = None) -> None:
        super().__init__(ACTIONS, theme=theme, keys_section="watch")
        self.view: WatchView = WatchView()
        self.tally = LogTally()
        self._follower = follower
        self._later_followers = contextlib.ExitStack()
        self._state = SwitchState()
        self._halted: frozenset[str] = frozenset()
        self._uncounted_bytes = follower.earlier_bytes
        self._throws: list[bool] = []
        """Throws of the switch that are not confirmed yet. They take their turns."""
        self._turn = asyncio.Lock()
        self._held_calls: list[HeldCall] = []
        self._bell = Bell(self)
        self._thrown_at = 0.0
        self._acts = 0

    def get_default_screen(self) -> View:
        return self.view

    def on_mount(self) -> None:
        self._read_slice()
        self._show()
        self.run_worker(self._follow())
        self.run_worker(self._repeat(self._look_at_switch))
        self.run_worker(self._repeat(self._list_halts, slack=10))
        self.run_worker(self._repeat(self._list_held_calls))
        self.set_interval(_AGEING_SECONDS, self._show)
        self.call_after_refresh(lambda: self.run_worker(self._count_earlier()))

    def _read_slice(self) -> bool:
        """Read for a moment. True if anything about the log has changed."""
        follower = self._follower
        problem, changed = follower.problem, False
        deadline = time.monotonic() + _SLICE_SECONDS
        while time.monotonic() < deadline and (batch := follower.poll()) is not None:
            changed = True
            self.tally.take(batch.lines)
            if batch.notice:
                self.say(batch.notice)
        if follower.problem not in ("", problem):
            self.say(follower.problem, "error")
        return changed or follower.problem != problem

    async def _follow(self) -> None:
        while True:
            started = time.monotonic()
            if self._read_slice():
                self._show()
            # Short while catching up, but never nothing: keys and paints need their turn.
            await asyncio.sleep(max(0.01, _POLL_SECONDS - 2 * (time.monotonic() - started)))

    async def _count_earlier(self) -> None:
        shown = time.monotonic()
        for lines, size in self._follower.earlier():
            self.tally.take(lines, earlier=True)
            self._uncounted_bytes -= size
            if time.monotonic() - shown > _STATE_SECONDS:
                shown = time.monotonic()
                self._show()
            await asyncio.sleep(0)
        self._uncounted_bytes = 0
        self.view.alerts.add_earlier(self.tally.take_earlier_alerts())
        self._show()

    async def _repeat(self, look: Callable[[], Awaitable[None]], slack: int = 0) -> None:
        """Between two looks it rests `slack` times as long as the last one took, or more."""
        while True:
            started = time.monotonic()
            await look()
            await asyncio.sleep(max(_STATE_SECONDS, slack * (time.monotonic() - started)))

    async def _look_at_switch(self) -> None:
        acts, before = self._acts, self._state
        state = await asyncio.to_thread(look_at, self._follower.log)
        if state == self._state or acts != self._acts:
            return
        if before.lockdown.on and not state.lockdown.on:
            self.tally.held.clear()  # A marker deleted by hand leaves no event.
        if before.run_folder and state.run_folder not in ("", before.run_folder):
            self._follow_run_to(Path(state.run_folder))
        if state.caps_problem not in ("", before.caps_problem):
            self.say(state.caps_problem, "warning")
        self._state = state
        self._show()

    def _follow_run_to(self, folder: Path) -> None:
        self._read_slice()
        self._follower = self._later_followers.enter_context(contextlib.closing(Follower(folder)))
        self.say(f"The run has branched or was replaced, and now logs in {folder.name}.")

    async def _list_halts(self) -> None:
        acts = self._acts
        halted = await asyncio.to_thread(halted_for, self._follower.log)
        if halted != self._halted and acts == self._acts:
            self._halted = halted
            self._show()

    async def _list_held_calls(self) -> None:
        acts, before = self._acts, self._held_calls
        waits = self.view.alerts.open_waits()  # First, since a call is held before it is logged.
        try:
            calls = await asyncio.to_thread(held_calls, self._follower.log.parent, before)
        except StorageError:  # A log can be watched by somebody who may not see those.
            return
        self.view.alerts.end_waits(waits, but_for={call.task for call in calls})
        if calls != before and acts == self._acts:
            self._held_calls = calls
            self._bell.ring_for_calls([call for call in calls if call not in before])
            self._show()

    def on_unmount(self) -> None:
        self._later_followers.close()

    def _show(self) -> None:
        view, tally, lockdown = self.view, self.tally, self._state.lockdown
        if not self.is_running:
            return
        waiting = "The log does not exist yet. Waiting for it." if self._follower.waiting else ""
        view.alerts.empty = self._follower.problem or waiting or "Nothing above low risk so far."
        view.alerts.add_newer(tally.fresh_alerts)
        view.alerts.redraw()
        self._bell.ring_for_breaches(tally.fresh_alerts)
        tally.fresh_alerts.clear()
        if (standings := tally.standings(self._halted)) != view.caps.records:
            view.caps.show(standings)
        view.show_tree(tally.tasks.rows(self._halted, tally.held, self._held_calls))
        view.counts.show(tally.by_type())
        view.header.show(self._follower.log, self._figures(), locked=lockdown.on)
        held = tuple(printable(subject, 30) for subject in tally.held)
        held = held if len(held) <= 3 else (*held[:2], f"{len(held) - 2} more")
        since = _short(lockdown.since)
        source = printable(f"for all of {lockdown.source}") if lockdown.source else ""
        reason = ": ".join(filter(None, [source, lockdown.reason]))
        row = LockdownRow(lockdown.on, since, lockdown.by, reason, held, bool(self._throws))
        view.switch.show(row)
        self.redraw_footer()

    def _figures(self) -> Line:
        follower, state, skipped = self._follower, self._state, self.tally.skipped
        waiting = len(self._held_calls)
        left = self._uncounted_bytes / max(1, follower.earlier_bytes)
        return join(
            [
                Span(state.run, "good" if state.run == "live run" else "warn") if state.run else "",
                Span(f"{waiting} to approve", "warn strong", APPROVE.name) if waiting else "",
                Span("cannot read", "bad") if follower.problem else "",
                Span("check the caps file", "bad") if state.caps_problem else "",
                Span("half a line", "dim") if follower.unfinished else "",
                Span(f"counting {1 - left:.0%}", "accent") if left > 0 else "",
                plural(self.tally.events, "event"),
                Span(f"{skipped:,} skipped", "warn" if skipped else "dim"),
            ]
        )

    def _selected(self) -> str:
        view = self.view
        if view.focused is view.alerts and (alert := view.alerts.selected):
            return alert.subject
        if view.focused is view.tasks and (task := view.tasks.selected):
            return task.key
        return (
            view.caps.selected.subject if view.focused is view.caps and view.caps.selected else ""
        )

    def handlers(self) -> Handlers:
        target = self._selected()
        halted = target in self._halted
        return super().handlers() | {
            HALT: self.do_halt if 0 < len(target.strip()) <= LONGEST_ID and not halted else None,
            RESUME: self.do_resume if halted else None,
            APPROVE: self.do_approve if self._held_calls else None,
        }

    async def do_approve(self) -> None:
        """Ask about the selected task's oldest call, or else the oldest of all."""
        folder, selected = self._follower.log.parent, self._selected()
        call = min(self._held_calls, key=lambda call: call.task != selected)
        if (approved := await self.ask(ApprovalQuestion(call))) is not None:
            warnings: list[str] = []
            await asyncio.to_thread(
                answer_call, folder, call, approved, user_name(), warnings.append
            )
            self._acts += 1
            await self._list_held_calls()
            self.say(f"{'Approved' if approved else 'Denied'} {printable(call.tool, 60)}.")
            for warning in warnings:
                self.say(warning, "warning")

    async def do_halt(self) -> None:
        target = self._selected()
        name = printable(target, 60)
        question = f"Every monitor will refuse {name} until it is resumed. Why?"
        prompt = Prompt(f"Halt {name}", question, str, placeholder="manual_halt", accept="Halt")
        if (reason := await self.ask(prompt)) is not None:
            await self._act(Intervention("halt", target=target, reason=reason or "manual_halt"))
            self.say(f"Halted {name}.")

    async def do_resume(self) -> None:
        target = self._selected()
        name = printable(target, 60)
        question = "It may go on at once. If it is still over a cap, it will be halted again."
        asked = time.monotonic()
        if await self.ask(ConfirmByKey(f"Resume {name}?", question, "Resume")):
            await self._act(Intervention("resume", target=target), asked)
            self.say(f"Resumed {name}.")

    @property
    def lockdown_on(self) -> bool:
        return self._throws[-1] if self._throws else self._state.lockdown.on

    def prepare_throw(self, on: bool) -> Callable[[], Awaitable[None]]:
        return partial(self._throw, on, time.monotonic())

    async def _throw(self, on: bool, asked_at: float) -> None:
        self._throws.append(on)
        self._show()
        try:
            async with self._turn:
                # Its own earlier throw may still have been on its way when it asked.
                asked = None if on else max(asked_at, self._thrown_at)
                await self._act(Intervention("lockdown", on=on), asked)
                self._thrown_at = time.monotonic() if on else self._thrown_at
        finally:
            self._throws.pop(0)
            self._show()

    async def _act(self, act: Intervention, asked: float | None = None) -> None:
        warnings: list[str] = []
        log, warn = str(self._follower.log), warnings.append
        await asyncio.to_thread(lambda: find_switch(log, warn).intervene(act, warn, asked))
        self._acts += 1  # A look that began before this is out of date.
        await (self._look_at_switch() if act.kind == "lockdown" else self._list_halts())
        for warning in warnings:
            self.say(warning, "warning")


def _short(since: str) -> str:
    try:
        return datetime.fromisoformat(since).strftime("%Y-%m-%d %H:%M %Z").rstrip()
    except ValueError:
        return since
