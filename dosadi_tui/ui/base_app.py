"""What every Dosadi app shares: one route for keys, themes, messages, help and signals."""

import asyncio
import inspect
import os
import signal
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.screen import Screen
from textual.widget import AwaitMount

from dosadi_tui.text.page import Entry
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Action, AppAction, Handler, Handlers, Responder, TextEntry
from dosadi_tui.ui.dialogs.dialog import Dialog
from dosadi_tui.ui.dialogs.help import help_page
from dosadi_tui.ui.dialogs.menu import run_menu
from dosadi_tui.ui.dialogs.page_dialog import PageDialog
from dosadi_tui.ui.dialogs.questions import ConfirmByKey
from dosadi_tui.ui.dialogs.theme_picker import pick_theme
from dosadi_tui.ui.driver import TerminalDriver
from dosadi_tui.ui.keymap import ALWAYS_QUITS, default_keymap, key_label, rebind, stray_key_hint
from dosadi_tui.ui.palette import Palette, textual_theme
from dosadi_tui.ui.screens.base import BaseScreen
from dosadi_tui.ui.screens.view import View
from dosadi_tui.ui.themes import Theme, choose_theme
from dosadi_tui.ui.widgets.footer import Footer
from dosadi_tui.ui.widgets.messages import Messages
from sim.core.errors import DosadiError, InputError
from sim.core.notices import Notice, Severity
from sim.core.text import printable

T = TypeVar("T")

_LONGEST_MESSAGE = 500
_MOST_MESSAGES = 3
_SECONDS_SHOWN = {"information": 4, "warning": 8, "error": 15}


class DeclinedError(DosadiError):
    """The user answered no, so the work that asked ends. It is shown as news, not as a fault."""


class BaseApp(App[int], Responder, inherit_bindings=False):
    """Give it a table of actions and a `View` from `get_default_screen`.

    Raises `InputError` for an unknown theme, before the terminal is touched.
    """

    ENABLE_COMMAND_PALETTE = False
    LIFTING = "All work will go on at once."
    """What the user is told before they lift the lockdown."""

    def __init__(
        self, table: Sequence[Action], *, theme: str | None = None, keys_section: str = ""
    ) -> None:
        chosen, complaint = choose_theme(theme)
        super().__init__(driver_class=TerminalDriver)
        self.crashed = False
        self.animation_level = "none"
        self._complaints = [complaint] if complaint else []
        self.messages: list[Notice] = []
        try:
            self.keymap = rebind(table, keys_section)
        except InputError as error:
            self.keymap = default_keymap(table)
            self._complaints.append(f"{error} Using the default keys.")
        self._by_name = {action.name: action for action in table}
        self._set_theme(chosen)

    def on_mount(self) -> None:
        for complaint in self._complaints:
            self.say(complaint, "warning")
        if not self.is_headless:
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, self.exit, 0)
            loop.add_signal_handler(signal.SIGINT, self.exit, 0)
            # Painting to a closed terminal can hang for good, so there is no tidy way out.
            signal.signal(signal.SIGHUP, lambda number, _: os._exit(128 + number))

    def run_to_exit_code(self) -> int:
        code = self.run()
        return 1 if self.crashed else code or self.return_code or 0

    def panic(self, *renderables: RenderableType) -> None:
        # Textual comes here when its input thread has crashed, and would then exit with 0.
        self.crashed = True
        super().panic(*renderables)

    def use_theme(self, theme: Theme) -> None:
        if theme != self.palette.theme:
            self._set_theme(theme)
            for screen in self.screen_stack:
                for widget in screen.query("*"):
                    widget.refresh()

    def _set_theme(self, theme: Theme) -> None:
        few = self.console.color_system in (None, "standard") and not self.is_headless
        self.palette = Palette(theme, plain=few, colorless=self.no_color)
        # Named by its content, since a file's name may hold anything and the file may be edited.
        name = f"dosadi-{abs(hash(theme))}"
        self.register_theme(textual_theme(theme, name))
        self.theme = name

    async def on_event(self, event: events.Event) -> None:
        """Route each key to its end before the next, so typing ahead cannot outrun a dialog."""
        is_input = isinstance(event, events.InputEvent | events.Paste)
        if is_input and not self.screen_stack:
            return  # It was still on its way when the app closed.
        if is_input and not event.is_forwarded:
            if not self.screen.is_mounted:
                await AwaitMount(self.screen, [self.screen])
            if isinstance(event, events.Paste):
                if entry := self._typing_into():
                    entry.paste_text(event.text)
                elif isinstance(self.screen, BaseScreen):
                    self.screen.own_paste(event.text)
                return
            if isinstance(event, events.Key) and await self._route(event):
                self.redraw_footer()
                # A coroutine that the key started gets as far as opening its dialog.
                await asyncio.sleep(0)
                return
        await super().on_event(event)

    async def _route(self, event: events.Key) -> bool:
        """True if the key has been dealt with, and False to leave it to Textual."""
        self.app_focus = True
        chord = event.key.startswith(("alt+", "ctrl+", "meta+", "super+")) or event.key == "space"
        key = event.character if event.character and event.is_printable and not chord else event.key
        action = next((action for action, keys in self.keymap.items() if key in keys), None)
        entry, screen = self._typing_into(), self.screen
        if key == ALWAYS_QUITS:
            self.exit(0)
        elif action is actions.LOCKDOWN and (self._waiting or not (entry and event.is_printable)):
            self.run_handler(self._throw_lockdown)
        elif entry and not (action and action.in_dialogs and not event.is_printable):
            await entry.type_key(event)
        elif (isinstance(screen, ConfirmByKey) and screen.take_key(event)) or (
            isinstance(screen, BaseScreen) and screen.own_key(key)
        ):
            pass
        elif action is not None:
            return self._perform(action, by_capital=key.isupper())
        elif hint := stray_key_hint(key, self.keymap):
            self.say(hint)
        else:
            return False
        return True

    def _typing_into(self) -> TextEntry | None:
        focused = self.focused
        return focused if isinstance(focused, TextEntry) and focused.typing else None

    @property
    def _waiting(self) -> bool:
        """Whether a dialog only waits for the worker, so that no key is text for it."""
        return isinstance(self.screen, Dialog) and self.screen.submitted

    def _throw_lockdown(self) -> Awaitable[None] | None:
        """Lock at once. While it is locked, only ask, and only where no question waits already."""
        if not self.lockdown_on:
            if isinstance(self.screen, ConfirmByKey):
                self.screen.close(None)  # It was asked of a colony that was not locked down.
            return self.prepare_throw(True)()
        if self._waiting:
            self.say("The lockdown is on already.")
        elif not isinstance(self.screen, ConfirmByKey):
            return self._ask_to_lift()
        return None

    async def _ask_to_lift(self) -> None:
        """A lockdown that would lift itself is first thrown again, which makes it stay."""
        question = self.LIFTING
        if self.lockdown_is_timed:
            await self.prepare_throw(True)()
            question = f"Its countdown is cancelled, so it stays on unless you lift it. {question}"
            if isinstance(self.screen, ConfirmByKey):  # The key was held down.
                return
        lift = self.prepare_throw(False)
        if await self.ask(ConfirmByKey("Lift the lockdown?", question, "Lift")):
            await lift()

    @property
    def lockdown_on(self) -> bool:
        """How the switch will stand once every throw from this screen has been confirmed."""
        raise NotImplementedError

    @property
    def lockdown_is_timed(self) -> bool:
        return False

    def prepare_throw(self, on: bool) -> Callable[[], Awaitable[None]]:
        """What throws the switch. It never lifts a lockdown that is thrown after this call."""
        raise NotImplementedError

    def on_offer(self, screen: Screen[Any] | None = None) -> dict[Action, Handler]:
        """The actions that work just now, in the table's order, and what carries each out."""
        screen = screen or self.screen
        found = self.handlers()
        for action in self.keymap:
            if isinstance(action, AppAction) and action.when(self):
                found[action] = partial(action.run, self)
        if screen.is_modal:
            found = {action: handler for action, handler in found.items() if action.in_dialogs}
        for node in reversed((screen.focused or screen).ancestors_with_self):
            if node is not self and isinstance(node, Responder):
                found |= {action: each for action, each in node.handlers().items() if each}
        return {action: handler for action in self.keymap if (handler := found.get(action))}

    def handlers(self) -> Handlers:
        return {
            actions.LOCKDOWN: self._throw_lockdown,
            actions.REPAINT: self._repaint,
            actions.HELP: lambda: self.push_screen(PageDialog(help_page(self))),
            actions.MENU: partial(run_menu, self),
            actions.THEME: partial(pick_theme, self),
            actions.SUSPEND_APP: self.action_suspend_process,
            actions.QUIT: self.do_quit,
        }

    def perform(self, name: str) -> None:
        """Carry out an action by name, as its key would. An unknown name raises `KeyError`."""
        self._perform(self._by_name[name])
        self.redraw_footer()

    def _perform(self, action: Action, *, by_capital: bool = False) -> bool:
        handler = self.on_offer().get(action)
        if handler and by_capital and isinstance(action, AppAction) and action.run_asking:
            handler = partial(action.run_asking, self)
        if handler:
            self.run_handler(handler)
        return handler is not None

    def run_handler(self, work: Handler) -> None:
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
        except DeclinedError as declined:
            self.say(str(declined))
        except DosadiError as error:
            self.say(str(error), "error")

    def ask(self, dialog: Screen[T | None]) -> Awaitable[T | None]:
        """Open a dialog at once, and give its answer to await. For what `run_handler` runs."""
        return self.push_screen(dialog, wait_for_dismiss=True)

    def say(self, text: str, severity: Severity = "information") -> None:
        """Show a message as plain text. News replaces older news, but never a complaint."""
        message = Notice(printable(text, _LONGEST_MESSAGE), severity)
        kept = [old for old in self.messages if old.severity != "information" and old != message]
        self.messages = [*kept, message][-_MOST_MESSAGES:]
        self.set_timer(_SECONDS_SHOWN[severity], partial(self.forget, message))
        self.show_messages()

    def forget(self, *messages: Notice) -> None:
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
        """The action's word in the footer, or none to leave it out. Override it if it varies."""
        return "Lift" if action is actions.LOCKDOWN and self.lockdown_on else action.label

    def more_help(self) -> list[Entry]:
        return []

    def key_for(self, name: str) -> str:
        """The key to name in a hint, after the user's rebinding."""
        keys = self.keymap[self._by_name[name]]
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

    def _repaint(self) -> None:
        self.screen.refresh(layout=True)

    def do_quit(self) -> object:
        self.exit(0)
        return None
