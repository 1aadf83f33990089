"""A form that stays open until the worker has taken what was typed."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal

from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.request import Request
from dosadi_tui.text.spans import Span, Text
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.dialogs.dialog import Dialog, Paragraph, refusal
from dosadi_tui.ui.dialogs.questions import ConfirmLoss
from dosadi_tui.ui.widgets.field import Field
from sim.core.clock import day_of
from sim.core.errors import DosadiError, quote


class Blank(NamedTuple):
    label: str
    value: str = ""


class Form(Dialog[tuple[str, ...]]):
    """Hands what was typed to `submit`, and stays open if that raises or answers False.

    It answers with the texts that were accepted.
    """

    DEFAULT_CSS = """
    Form Horizontal { height: 1; margin-top: 1; }
    Form Horizontal Paragraph { width: 9; height: 1; }
    Form Horizontal Field { width: 1fr; margin: 0; }
    """

    def __init__(
        self,
        heading: str,
        question: Text,
        blanks: Sequence[Blank],
        submit: Callable[..., Awaitable[object]],
        accept: str,
    ) -> None:
        super().__init__(heading, accept)
        self._question, self._submit = question, submit
        self._blanks = [(blank.label, Field(blank.value)) for blank in blanks]
        self._problem = Paragraph()

    def fields(self) -> ComposeResult:
        yield Paragraph(self._question)
        for label, field in self._blanks:
            yield Horizontal(Paragraph(Span(label, "dim")), field) if label else field
        yield self._problem

    def handlers(self) -> Handlers:
        onward, back = partial(self._turn, 1), partial(self._turn, -1)
        return super().handlers() | {
            actions.NEXT_PANE: onward,
            actions.DOWN: onward,
            actions.PREVIOUS_PANE: back,
            actions.UP: back,
        }

    def _turn(self, by: int) -> None:
        fields = [field for _, field in self._blanks]
        at = fields.index(self.focused) + by if isinstance(self.focused, Field) else 0
        self.set_focus(field := fields[at % len(fields)])
        field.select_all()

    async def do_open(self) -> None:
        if self.submitted:  # A second enter must not start a second shock.
            return
        typed = tuple(field.value.strip() for _, field in self._blanks)
        try:
            with self.submitting():
                if await self._submit(*typed) is not False:
                    self.close(typed)
        except DosadiError as error:
            if self.app.screen is not self:
                raise
            self._problem.show(refusal(error))


async def write_or_ask(
    monitor: Monitor, request: Callable[[str, bool], Request[bool]], question: str, name: str
) -> bool:
    """A form's `submit` for a request that answers False where it would overwrite something.

    `question` is asked then, with the name in place of its braces.
    """
    form = monitor.screen
    if await monitor.call(request(name, False)):
        return True
    overwrite = ConfirmLoss("Overwrite", question.format(quote(name, 200)), accept="Overwrite")
    if monitor.screen is form and await monitor.ask(overwrite):
        return await monitor.call(request(name, True))
    return False


def suggested_name(frame: Frame) -> str:
    """For a save or an export of the run as it stands."""
    stem = "".join(c if c.isalnum() else "-" for c in frame.name[:40]).strip("-") or "run"
    return f"{stem}-{frame.seed}-day{day_of(frame.tick)}"
