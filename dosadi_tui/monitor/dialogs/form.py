"""Dialogs that wait on the worker: a form, a list to pick from, and a bar of progress."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from textual.app import ComposeResult
from textual.containers import Horizontal

from dosadi_tui.ui.dialogs.dialog import Dialog, Paragraph
from dosadi_tui.ui.dialogs.picker import Picker
from dosadi_tui.text.spans import Line, Span, Text, line
from dosadi_tui.ui.widgets.columns import Column
from dosadi_tui.ui.widgets.drawing import Drawing
from dosadi_tui.ui.widgets.field import Field
from dosadi_tui.ui.widgets.listing import R
from dosadi_tui.text.meters import meter
from dosadi_tui.client.connection import Worker, WorkerGoneError
from sim.core.errors import DosadiError

if TYPE_CHECKING:
    from textual.dom import DOMNode

    from dosadi_tui.monitor.app import Monitor


def worker_of(node: "DOMNode") -> Worker:
    return cast("Monitor", node.app).worker


def refusal(error: object) -> Span:
    return Span(f"✕ {error}", "bad")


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
        self._waiting = False

    def fields(self) -> ComposeResult:
        yield Paragraph(self._question)
        for label, field in self._blanks:
            yield Horizontal(Paragraph(Span(label, "dim")), field)
        yield self._problem

    def do_next_pane(self) -> None:
        self._turn(1)

    def do_previous_pane(self) -> None:
        self._turn(-1)

    do_down, do_up = do_next_pane, do_previous_pane

    def _turn(self, by: int) -> None:
        fields = [field for _, field in self._blanks]
        at = fields.index(self.focused) + by if isinstance(self.focused, Field) else 0
        self.set_focus(field := fields[at % len(fields)])
        field.select_all()

    async def do_open(self) -> None:
        if self._waiting:  # A second enter must not start a second shock.
            return
        self._waiting = True
        typed = tuple(field.value.strip() for _, field in self._blanks)
        try:
            if await self._submit(*typed) is not False:
                self.close(typed)
        except DosadiError as error:
            if self.app.screen is not self:
                raise
            self._problem.show(refusal(error))
        finally:
            self._waiting = False


class Choices(Picker[R]):
    """A short list that takes keys at once, while its rows may still be on their way."""

    DEFAULT_CSS = "Choices > #box { width: 72; }"

    def __init__(
        self,
        heading: str,
        columns: Sequence[Column[R]],
        rows: Sequence[R] | Callable[[], Awaitable[Sequence[R]]],
        *,
        accept: str,
        empty: str = "",
        header: bool = True,
    ) -> None:
        known = [] if callable(rows) else rows
        super().__init__(heading, columns, known, accept=accept, empty=empty, header=header)
        self._fetch = rows if callable(rows) else None
        self._listed = asyncio.Event()

    def on_mount(self) -> None:
        self._fit()
        self.shell.carry_out(self._list)

    def _fit(self) -> None:
        around = 6 + self.table.header_lines
        self.query_one("#box").styles.height = around + min(16, len(self.rows) or 5)

    async def _list(self) -> None:
        try:
            if self._fetch:
                self.rows = self.table.records = await self._fetch()
                if self.is_attached:
                    self._fit()
                    self.searched(self.field.value)
        finally:
            self._listed.set()

    def do_open(self) -> object:
        return self._open_when_listed() if self._fetch else super().do_open()

    async def _open_when_listed(self) -> None:
        await self._listed.wait()
        super().do_open()

    def searched(self, text: str) -> None:
        """A row named by what was typed comes before those that only mention it."""
        name, typed = self.table.columns[0].text, text.strip().lower()
        self.table.records = sorted(self.rows, key=lambda r: not name(r).lower().startswith(typed))
        super().searched(text)


class _Bar(Drawing):
    DEFAULT_CSS = "_Bar { height: 1; margin-top: 1; }"
    share = 0.0

    def draw(self, width: int, height: int) -> list[Line]:
        return [line(meter(self.share, max(0, width - 5)), f" {self.share:4.0%}")]


class _Progress(Dialog[None]):
    def __init__(self, heading: str, text: str) -> None:
        super().__init__(heading, accept="")
        self._text = text
        self.bar = _Bar()

    def fields(self) -> ComposeResult:
        yield Paragraph(self._text)
        yield self.bar


async def see_through(
    app: "Monitor",
    heading: str,
    text: str,
    step: Callable[[], Awaitable[float | None]],
    cancel: Callable[[], Awaitable[object]],
) -> None:
    """Show the share that each `step` answers with, until that is None or the user cancels."""
    dialog = _Progress(heading, text)
    await app.push_screen(dialog)
    try:
        while (share := await step()) is not None:
            if dialog not in app.screen_stack:
                await cancel()
                return
            dialog.bar.share = share
            dialog.bar.redraw()
    except WorkerGoneError:
        pass  # The app says so, and offers the autosave.
    finally:
        if dialog in app.screen_stack:  # On quitting, every screen has gone by now.
            dialog.close(None)
