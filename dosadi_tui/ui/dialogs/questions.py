"""The plain questions: yes or no, and one line of text."""

from collections.abc import Callable
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.message import Message

from dosadi_tui.text.spans import Span, Text
from dosadi_tui.ui.actions import OPEN, YES, Handlers
from dosadi_tui.ui.dialogs.dialog import Dialog, Paragraph, refusal
from dosadi_tui.ui.keyboard import BurstKey
from dosadi_tui.ui.widgets.field import Field
from sim.core.errors import InputError

T = TypeVar("T")


class Confirm(Dialog[bool]):
    """Answers True for enter or `y`."""

    def __init__(
        self, heading: str, question: Text, accept: str = "Yes", cancel: str = "Cancel"
    ) -> None:
        super().__init__(heading, accept, cancel)
        self._question = question

    def fields(self) -> ComposeResult:
        yield Paragraph(self._question)

    def do_open(self) -> None:
        self.close(True)

    def own_key(self, key: str) -> bool:
        if answered := key.lower() in ("y", "n"):
            self.close(key in YES or None)
        return answered


class ConfirmByKey(Dialog[bool]):
    """Answers True only for a `y` pressed by itself once it is open: not for enter or a click.

    Whatever lifts a lockdown, a quarantine or a halt asks with this.
    """

    def __init__(self, heading: str, question: Text, accept: str, cancel: str = "Cancel") -> None:
        super().__init__(heading, "", cancel)
        self.buttons.insert(0, ("", accept))
        self._question = question
        self._opened_at = Message().time  # By the clock that stamps the keys.
        self._advice = Paragraph()

    def fields(self) -> ComposeResult:
        yield Paragraph(self._question)
        yield self._advice

    def take_key(self, event: events.Key) -> bool:
        if event.key in YES and not isinstance(event, BurstKey) and event.time > self._opened_at:
            self.close(True)
        elif event.key in (*YES, "enter"):
            self._advice.show(Span("To confirm, press y by itself.", "warn"))
        elif event.key in ("n", "N", "escape"):
            self.close(None)
        else:
            return False
        return True


class ConfirmLoss(ConfirmByKey):
    """The question before anything is destroyed. It takes a click too, which no paste can make."""

    def __init__(self, heading: str, question: Text, accept: str, cancel: str = "Cancel") -> None:
        super().__init__(heading, question, accept, cancel)
        self.buttons[0] = (OPEN.name, accept)
        self.shown_keys = {OPEN.name: YES[0]}

    def handlers(self) -> Handlers:
        return super().handlers() | {OPEN: lambda: self.close(True)}

    def own_key(self, key: str) -> bool:
        return key in self.host.keymap[OPEN]


class Prompt(Dialog[T]):
    """Answers `parse(text)`. If that raises `InputError`, the dialog says why and stays open."""

    def __init__(
        self,
        heading: str,
        question: Text,
        parse: Callable[[str], T],
        *,
        value: str = "",
        placeholder: str = "",
        accept: str = "OK",
    ) -> None:
        super().__init__(heading, accept)
        self._question, self._parse = question, parse
        self.field = Field(value, placeholder)
        self._problem = Paragraph()

    def fields(self) -> ComposeResult:
        yield Paragraph(self._question)
        yield self.field
        yield self._problem

    def do_open(self) -> None:
        try:
            answer = self._parse(self.field.value.strip())
        except InputError as error:
            self._problem.show(refusal(error))
        else:
            self.close(answer)
