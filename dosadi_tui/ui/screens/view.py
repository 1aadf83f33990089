"""A whole screen of panes: focus, zoom, and one pane at a time when the terminal is small."""

from functools import partial

from textual import events
from textual.widget import Widget

from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.screens.base import BaseScreen
from dosadi_tui.ui.widgets.pane import Pane

ROOMY_WIDTH, ROOMY_HEIGHT = 80, 24


class View(BaseScreen[None]):
    """Compose panes in any containers, and a `Footer`."""

    # A size that code has set beats any rule for the size, but not one for its limits.
    DEFAULT_CSS = """
    View .aside { display: none !important; }
    View .zoomed, View .around-zoomed { min-height: 100% !important; min-width: 100% !important; }
    View .zoomed, View .around-zoomed { max-height: 100% !important; max-width: 100% !important; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.zoomed = False
        self._alone: Widget | None = None

    @property
    def panes(self) -> list[Pane]:
        """Those that take the focus, in the order in which tab goes through them."""
        return [pane for pane in self.walk_children(Pane) if pane.can_focus]

    @property
    def cramped(self) -> bool:
        return self.app.size.width < ROOMY_WIDTH or self.app.size.height < ROOMY_HEIGHT

    def on_mount(self) -> None:
        if self.focused is None and self.panes:
            self.focus_pane(self.panes[0])

    def on_resize(self, _event: events.Resize) -> None:
        self._show_focused()
        self.fit_to_terminal()

    def fit_to_terminal(self) -> None:
        """Called when the size or the zoom has changed."""

    def set_focus(
        self, widget: Widget | None, scroll_visible: bool = True, from_app_focus: bool = False
    ) -> None:
        # The keys always need a pane to act on, also after a click beside every one.
        if (
            widget is not None
            or not self.is_running
            or not (self.focused and self.focused.is_attached)
        ):
            super().set_focus(widget, False, from_app_focus)

    def focus_pane(self, pane: Widget) -> None:
        self._show_alone(pane if (self.zoomed or self.cramped) and self.panes[1:] else None)
        self.set_focus(pane)

    def _show_focused(self) -> None:
        if isinstance(self.focused, Pane):
            self.focus_pane(self.focused)

    def _show_alone(self, alone: Widget | None) -> None:
        if alone is self._alone:
            return
        self._alone = alone
        around = set(alone.ancestors) if alone else set()
        for pane in self.panes:
            for node in pane.ancestors_with_self:
                if node is self:
                    break
                node.set_class(bool(alone) and node is not alone and node not in around, "aside")
                node.set_class(node is alone, "zoomed")
                node.set_class(node in around, "around-zoomed")

    def _turn(self, by: int) -> None:
        if panes := self.panes:
            at = next((at for at, pane in enumerate(panes) if pane.active), -by)
            self.focus_pane(panes[(at + by) % len(panes)])

    def handlers(self) -> Handlers:
        return {
            actions.NEXT_PANE: partial(self._turn, 1),
            actions.PREVIOUS_PANE: partial(self._turn, -1),
            actions.ZOOM: self.do_zoom if len(self.panes) > 1 and not self.cramped else None,
            actions.BACK: self.do_back
            if self.zoomed or self is not self.app.screen_stack[0]
            else None,
        }

    def do_zoom(self) -> None:
        self.zoomed = not self.zoomed
        self._show_focused()
        self.fit_to_terminal()

    def do_back(self) -> None:
        if self.zoomed:
            self.do_zoom()
        elif self.app.screen is self:
            self.app.pop_screen()
