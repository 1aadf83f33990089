"""The two plain questions: yes or no, and one line of text."""

from collections.abc import Callable
from typing import TypeVar

from textual.app import ComposeResult

from dosadi_tui.text.spans import Text
from dosadi_tui.ui.dialogs.dialog import Dialog, Paragraph, refusal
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
        if key in ("y", "n"):
            self.close(key == "y" or None)
        return key in ("y", "n")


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
