"""What every Dosadi app shares: one route for keys, themes, messages, help and signals."""

import asyncio
import inspect
import os
import signal
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.screen import Screen
from textual.widget import AwaitMount

from dosadi_tui.ui.palette import Ink, textual_theme
from dosadi_tui.ui.keymap import ALWAYS_QUITS, Action, key_label, rebind
from dosadi_tui.text.page import Entry
from dosadi_tui.ui.dialogs.help import Sheet, help_page, pick_theme, run_palette
from dosadi_tui.ui.screens.view import View
from dosadi_tui.ui.themes import Theme, choose_theme
from dosadi_tui.ui.widgets.footer import Footer
from dosadi_tui.ui.widgets.messages import Message, Messages, Severity
from sim.core.errors import DosadiError, InputError
from sim.core.text import printable

T = TypeVar("T")

_LONGEST_MESSAGE = 500
_MOST_MESSAGES = 3
_SECONDS_SHOWN = {"information": 4, "warning": 8, "error": 15}


class Shell(App[int], inherit_bindings=False):
    """Give it a table of actions and a `View` from `get_default_screen`.

    Raises `InputError` for an unknown theme, before the terminal is touched.
    """

    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self, actions: Sequence[Action], *, theme: str | None = None, keys_section: str = ""
    ) -> None:
        chosen, complaint = choose_theme(theme)
        super().__init__()
        self.animation_level = "none"
        self._complaints = [complaint] if complaint else []
        self.messages: list[Message] = []
        try:
            self.actions = rebind(actions, keys_section)
        except InputError as error:
            self.actions = tuple(actions)
            self._complaints.append(f"{error} Using the default keys.")
        self.use_theme(chosen)

    def on_mount(self) -> None:
        for complaint in self._complaints:
            self.say(complaint, "warning")
        if not self.is_headless:
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, self.exit, 0)
            loop.add_signal_handler(signal.SIGINT, self.exit, 0)
            # Painting to a closed terminal can hang for good, so there is no tidy way out.
            signal.signal(signal.SIGHUP, lambda number, _: os._exit(128 + number))

    def use_theme(self, theme: Theme) -> None:
        if hasattr(self, "ink") and self.ink.theme == theme:
            return
        few = self.console.color_system in (None, "standard") and not self.is_headless
        self.ink: Ink = Ink(theme, plain=few, colorless=self.no_color)
        # Named by its content, since a file's name may hold anything and the file may be edited.
        name = f"dosadi-{abs(hash(theme))}"
        self.register_theme(textual_theme(theme, name))
        self.theme = name
        for screen in self.screen_stack if self.is_running else ():
            for widget in screen.query("*"):
                widget.refresh()

    async def on_event(self, event: events.Event) -> None:
        """Route each key to its end before the next, so typing ahead cannot outrun a dialog."""
        is_input = isinstance(event, events.InputEvent | events.Paste)
        if is_input and not self.screen_stack:
            return  # It was still on its way when the app closed.
        if is_input and not event.is_forwarded:
            if not self.screen.is_mounted:
                await AwaitMount(self.screen, [self.screen])
            if isinstance(event, events.Key) and await self._route(event):
                self.redraw_footer()
                # A coroutine that the key started gets as far as opening its dialog.
                await asyncio.sleep(0)
                return
        await super().on_event(event)

    async def _route(self, event: events.Key) -> bool:
        self.app_focus = True
        chord = event.key.startswith(("alt+", "ctrl+", "meta+", "super+")) or event.key == "space"
        key = event.character if event.is_printable and not chord else event.key
        focused: Any = self.focused
        if key == ALWAYS_QUITS:
            self.exit(0)
        elif getattr(focused, "typing", False):
            await focused.type_key(event)
        elif focused is not None and focused.check_consume_key(event.key, event.character):
            return False
        elif not getattr(self.screen, "own_key", lambda _: False)(key):
            for action in self.actions:
                if key in action.keys and (handler := self.handler(action)):
                    self.carry_out(handler)
                    return True
            return False
        return True

    def handler(
        self, action: Action, screen: Screen[Any] | None = None
    ) -> Callable[[], object] | None:
        """What would carry out the action now, if anything."""
        screen = screen or self.screen
        chain = (screen.focused or screen).ancestors_with_self
        if action.scope and all(getattr(node, "scope", "") != action.scope for node in chain):
            return None
        if action.when and not action.when(self):
            return None
        shielded = screen.is_modal and not action.in_dialogs
        if action.run:
            return None if shielded and not action.scope else partial(action.run, self)
        for node in chain:
            method: Callable[[], object] | None = getattr(node, f"do_{action.name}", None)
            reachable = method and not (shielded and node is self)
            if reachable and getattr(node, f"may_{action.name}", lambda: True)():
                return method
        return None

    def perform(self, name: str) -> None:
        """Carry out an action by name, as its key would."""
        for action in self.actions:
            if action.name == name and (handler := self.handler(action)):
                self.carry_out(handler)
                self.redraw_footer()
                return

    def carry_out(self, work: Callable[[], object]) -> None:
        """Call `work`, in the background if it is a coroutine. A refusal becomes a message."""
        try:
            result = work()
        except DosadiError as error:
            self.say(str(error), "error")
        else:
            if inspect.iscoroutine(result):
                self.run_worker(self._finish(result))

    async def _finish(self, work: Awaitable[object]) -> None:
        try:
            await work
        except DosadiError as error:
            self.say(str(error), "error")

    async def ask(self, dialog: Screen[T | None]) -> T | None:
        """Open a dialog and wait for its answer. For coroutines run by `carry_out`."""
        return await self.push_screen(dialog, wait_for_dismiss=True)

    def say(self, text: str, severity: Severity = "information") -> None:
        """Show a message as plain text. News replaces older news, but never a complaint."""
        message = Message(printable(text, _LONGEST_MESSAGE), severity)
        kept = [old for old in self.messages if old.severity != "information" and old != message]
        self.messages = [*kept, message][-_MOST_MESSAGES:]
        self.set_timer(_SECONDS_SHOWN[severity], partial(self.forget, message))
        self.show_messages()

    def forget(self, *messages: Message) -> None:
        self.messages = [m for m in self.messages if all(m is not gone for gone in messages)]
        self.show_messages()

    def show_messages(self) -> None:
        for screen in self.screen_stack[-2:]:
            for child in screen.children:
                if isinstance(child, Messages):
                    child.update()

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text.encode("utf-8", "replace").decode())
        self.say("Copied the raw record.")

    def label(self, action: Action) -> str:
        """The action's word in the footer. Override it for one that toggles."""
        return action.label

    def more_help(self) -> list[Entry]:
        return []

    def key_for(self, name: str) -> str:
        """The key to name in a hint, after the user's rebinding."""
        keys = next((action.keys for action in self.actions if action.name == name), ())
        return key_label(keys[0]) if keys else "click"

    def redraw_footer(self) -> None:
        for child in self.screen.children if self.screen_stack else ():
            if isinstance(child, Footer):
                child.redraw()

    def on_descendant_focus(self) -> None:
        self.redraw_footer()

    def on_rows_selected(self) -> None:
        self.redraw_footer()

    def go_home(self) -> None:
        """Close every screen above the first."""
        while len(self.screen_stack) > 1:
            self.screen.dismiss()

    def go_to_pane(self, at: int) -> None:
        self.go_home()
        if isinstance(self.screen, View):
            self.screen.focus_pane(self.screen.panes[at])

    def do_help(self) -> None:
        self.push_screen(Sheet(help_page(self)))

    async def do_palette(self) -> None:
        await run_palette(self)

    async def do_theme(self) -> None:
        await pick_theme(self)

    def do_suspend_app(self) -> None:
        self.action_suspend_process()

    def do_quit(self) -> None:
        self.exit(0)
