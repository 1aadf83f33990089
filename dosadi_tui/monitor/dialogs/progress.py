"""A bar of progress for work that the user can cancel."""

from collections.abc import Awaitable, Callable

from textual.app import ComposeResult

from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.wire import WorkerGoneError
from dosadi_tui.text.meters import meter
from dosadi_tui.text.spans import Line, line
from dosadi_tui.ui.dialogs.dialog import Dialog, Paragraph
from dosadi_tui.ui.widgets.drawing import Drawing


class _Bar(Drawing):
    DEFAULT_CSS = "_Bar { height: 1; margin-top: 1; }"
    share = 0.0

    def draw(self, width: int, height: int) -> list[Line]:
        return [line(meter(self.share, max(0, width - 5)), f" {self.share:4.0%}")]


class _Progress(Dialog[None]):
    def __init__(self, heading: str, text: str) -> None:
        super().__init__(heading, accept="")
        self.submitted = True
        self._text = text
        self.bar = _Bar()

    def fields(self) -> ComposeResult:
        yield Paragraph(self._text)
        yield self.bar


async def show_progress(
    monitor: Monitor,
    heading: str,
    text: str,
    step: Callable[[], Awaitable[float | None]],
    cancel: Callable[[], Awaitable[object]],
) -> None:
    """Show the share that each `step` answers with, until that is None or the user cancels."""
    dialog = _Progress(heading, text)
    await monitor.push_screen(dialog)
    try:
        while (share := await step()) is not None:
            if monitor.screen is not dialog:
                await cancel()
                return
            dialog.bar.share = share
            dialog.bar.redraw()
    except WorkerGoneError:
        pass  # The app says so, and offers the autosave.
    finally:
        dialog.close(None)
