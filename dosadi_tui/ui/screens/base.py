"""What whole screens and dialogs have in common."""

from typing import TYPE_CHECKING, Generic, TypeVar, cast

from textual._styles_cache import StylesCache
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from dosadi_tui.ui.widgets.messages import Messages

if TYPE_CHECKING:
    from dosadi_tui.ui.base_app import Shell

T = TypeVar("T")


class BaseScreen(Screen[T], Generic[T]):
    DEFAULT_CSS = "BaseScreen { overflow: hidden hidden; layers: default messages; }"
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    # Widgets repaint themselves when the focus moves, so the whole screen need not.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def __init__(self) -> None:
        super().__init__()
        self.compose_add_child(Messages())

    @property
    def shell(self) -> "Shell":
        return cast("Shell", self.app)

    def on_screen_resume(self) -> None:
        self.shell.show_messages()
        self.shell.redraw_footer()

    def on_unmount(self) -> None:
        # This cache is keyed on each widget's painted lines, and so would keep those of the last
        # thousand closed widgets alive: the memory of a long day would grow with every dialog.
        getattr(StylesCache.get_inner_outer, "cache_clear", lambda: None)()
