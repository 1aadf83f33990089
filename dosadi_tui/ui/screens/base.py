"""What whole screens and dialogs have in common."""

from typing import Generic, TypeVar

from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from dosadi_tui.ui.actions import Responder
from dosadi_tui.ui.host import Host, host_of
from dosadi_tui.ui.widgets.messages import Messages

T = TypeVar("T")


class BaseScreen(Screen[T], Responder, Generic[T]):
    DEFAULT_CSS = "BaseScreen { overflow: hidden hidden; layers: default messages; }"
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    # Widgets repaint themselves when the focus moves, so the whole screen need not.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def __init__(self) -> None:
        super().__init__()
        self.compose_add_child(Messages())

    @property
    def host(self) -> Host:
        return host_of(self)

    def on_screen_resume(self) -> None:
        self.host.show_messages()
        self.host.redraw_footer()

    def own_key(self, key: str) -> bool:
        """Take a key before the table of actions sees it, and return True."""
        return False

    def own_paste(self, text: str) -> None:
        """Take text that was pasted while no field had the focus."""

    def on_screen_suspend(self) -> None:
        # Textual holds on to the painted lines of its last thousand widgets, closed or not.
        # Marking them as out of date frees them, or memory would grow with every dialog.
        if self not in self.app.screen_stack:
            for widget in self.walk_children(Widget, with_self=True):
                widget.refresh()
