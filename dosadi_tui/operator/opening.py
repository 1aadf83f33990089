"""How the further screens open: one at a time over the five panes, so escape always leads home."""

from typing import TYPE_CHECKING, TypeVar

from dosadi_tui.monitor.live_view import LiveView

if TYPE_CHECKING:
    from dosadi_tui.monitor.app import Monitor


V = TypeVar("V", bound=LiveView)


def bring_up(app: "Monitor", kind: type[V]) -> V:
    """One that is open already, under pages of details, comes back as it was left."""
    while len(app.screen_stack) > 1:
        if isinstance(app.screen, kind):
            return app.screen
        app.screen.dismiss()
    app.push_screen(screen := kind())
    return screen
