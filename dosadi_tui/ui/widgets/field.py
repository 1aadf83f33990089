"""A one-line text field that takes its keys in the order they were typed."""

from textual import events
from textual.binding import Binding
from textual.widgets import Input

from dosadi_tui.ui.actions import TextEntry
from dosadi_tui.ui.host import host_of
from sim.core.text import printable

_LONGEST = 1000


class Field(Input, TextEntry):
    """Textual queues a key at the focused widget, so `enter` could overtake the text before it."""

    DEFAULT_CSS = """
    Field, Field:focus { height: 1; border: none; padding: 0 1; background: $panel; }
    Field:focus { background-tint: $foreground 0%; }
    """
    typing = True

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value, _LONGEST), printable(placeholder))
        self.cursor_blink = False
        # Focus arrives as a message, by when the user may have typed: select before that.
        self.select_on_focus = False

    def on_mount(self) -> None:
        self.select_all()

    def replace(self, text: str, start: int, end: int) -> None:
        room = max(0, _LONGEST - len(self.value) + abs(end - start))
        super().replace(printable(text[:room]), start, end)

    def paste_text(self, text: str) -> None:
        self.replace("".join(text.strip("\r\n").splitlines()[:1]), *self.selection)

    async def type_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            self.replace(event.character, *self.selection)
        elif action := _SCREEN_KEYS.get(event.key):
            host_of(self).perform(action)
        else:
            for binding in Binding.make_bindings(Input.BINDINGS):
                if binding.key == event.key:
                    await self.run_action(binding.action)
                    break


_SCREEN_KEYS = {
    "enter": "open",
    "escape": "back",
    "tab": "next_pane",
    "shift+tab": "previous_pane",
    "up": "up",
    "down": "down",
    "pageup": "page_up",
    "pagedown": "page_down",
}
