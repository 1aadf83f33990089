"""Messages to the user, in a strip over the foot of the screen. A click clears them."""

from dosadi_tui.text.spans import Line, Span, fit, line, tinted, wrap
from dosadi_tui.ui.widgets.drawing import Drawing

_SIGNS = {
    "information": Span(" i ", "chip"),
    "warning": Span(" ! ", "alarm"),
    "error": Span(" ✕ ", "alarm"),
}


class Messages(Drawing):
    """The app's messages. Textual's toasts would cover the panes, and stay in memory once shown."""

    DEFAULT_CSS = """
    Messages { layer: messages; dock: bottom; offset-y: -1; height: auto; max-height: 50%; }
    """

    def on_mount(self) -> None:
        self.update()

    def update(self) -> None:
        self.display = bool(self.host.messages) and self.screen.is_active
        self.redraw()
        if self.display:
            self.refresh(layout=True)

    def draw(self, width: int, height: int) -> list[Line]:
        return [
            (
                Span("   ", "selected") if at else _SIGNS[severity],
                *tinted(fit((Span(" "), *spans), width - 3), "selected"),
            )
            for text, severity in self.host.messages
            for at, spans in enumerate(wrap(line(text), width - 5))
        ]

    def clicked(self, x: int, y: int, *, double: bool) -> None:
        self.host.forget(*self.host.messages)
