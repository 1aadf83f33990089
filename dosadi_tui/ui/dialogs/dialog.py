"""The base of every box over a screen. Escape, or a click outside, always answers None."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from dosadi_tui.text.spans import Line, Span, Text, fit, line, wrap
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.screens.base import BaseScreen
from dosadi_tui.ui.widgets.drawing import Drawing
from dosadi_tui.ui.widgets.field import Field
from dosadi_tui.ui.widgets.footer import hint
from sim.core.text import printable

T = TypeVar("T")
_LONGEST_PARAGRAPH = 600


class Paragraph(Drawing):
    """Wrapped text that is as tall as it needs."""

    DEFAULT_CSS = "Paragraph { height: auto; }"

    def __init__(self, text: Text = "") -> None:
        super().__init__()
        self._text = _bounded(text)

    def show(self, text: Text) -> None:
        self._text = _bounded(text)
        self.redraw()
        self.refresh(layout=True)

    def draw(self, width: int, height: int) -> list[Line]:
        return wrap(self._text, width) if any(span.text for span in self._text) else []


def refusal(error: object) -> Span:
    return Span(f"✕ {error}", "bad")


def _bounded(text: Text) -> Line:
    return tuple(s._replace(text=printable(s.text, _LONGEST_PARAGRAPH)) for s in line(text))


class Buttons(Drawing):
    """Each is an action's name and a label. One with no name is for `y`, and takes no click."""

    DEFAULT_CSS = "Buttons { height: 1; margin-top: 1; dock: bottom; }"

    def __init__(self, labels: Sequence[tuple[str, str]], shown_keys: Mapping[str, str]) -> None:
        super().__init__()
        self._labels, self._shown_keys = labels, shown_keys

    def draw(self, width: int, height: int) -> list[Line]:
        host = self.host
        # A field has its own enter and escape, whatever those actions have been rebound to.
        fixed = {"open": "enter", "back": "esc"} if isinstance(self.screen.focused, Field) else {}
        fixed |= self._shown_keys
        hints = [
            hint(fixed.get(name) or host.key_for(name), label, name)
            if name
            else hint(actions.YES[0], label)
            for name, label in self._labels
        ]
        return [fit(line(*hints), width, right=True)]


class Dialog(BaseScreen[T | None], ModalScreen[T | None], Generic[T]):
    """Yield the contents from `fields`, answer in `do_open`, and end with `close`."""

    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 55%; }
    Dialog.-clear { background: transparent; }
    Dialog > #box {
        width: 64; max-width: 100%; height: auto; max-height: 100%; padding: 1 2 0 2;
        background: $background; border: heavy $primary; border-title-style: bold;
    }
    Dialog Field { margin-top: 1; }
    """

    def __init__(self, heading: str, accept: str = "OK", cancel: str = "Cancel") -> None:
        super().__init__()
        self.heading = heading
        self._accepts = bool(accept)
        self.submitted = False
        """Whether it only waits for the worker, so that the user is done typing into it."""
        self.buttons = [pair for pair in (("open", accept), ("back", cancel)) if pair[1]]
        self.shown_keys: dict[str, str] = {}
        """By action, the key that its button names in place of the action's own."""

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Content(printable(self.heading, 120))
            yield from self.fields()
            yield Buttons(self.buttons, self.shown_keys)

    def on_mount(self) -> None:
        # Among 16 colours, a dimmed screen would come out all in the colour of its ground.
        self.set_class(not self.host.palette.blends, "-clear")
        self.set_focus(next((each for each in self.query("*") if each.can_focus), None))

    @contextlib.contextmanager
    def submitting(self) -> Iterator[None]:
        """Around the wait for the worker, in which the lockdown's key is no longer text."""
        self.submitted = True
        try:
            yield
        finally:
            self.submitted = False

    def close(self, answer: T | None) -> None:
        if self.app.screen_stack[-1:] == [self]:  # On quitting, the stack is empty.
            self.dismiss(answer)

    def handlers(self) -> Handlers:
        return {
            actions.OPEN: self.do_open if self._accepts else None,
            actions.BACK: self.do_back,
            actions.NEXT_PANE: self.focus_next,
            actions.PREVIOUS_PANE: self.focus_previous,
        }

    def do_open(self) -> object:
        """Enter was pressed. This may be a coroutine."""
        return None

    def do_back(self) -> None:
        self.close(None)

    def on_click(self, event: events.Click) -> None:
        # The second half of the double click that opened this dialog must not close it.
        if event.widget is self and event.chain == 1:
            self.do_back()
