"""How the watcher's panes share the screen."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget

from dosadi_tui.ui.panes.lockdown import LockdownPane
from dosadi_tui.ui.screens.view import View
from dosadi_tui.ui.widgets.footer import Footer
from dosadi_tui.ui.widgets.pane import Pane
from dosadi_tui.watch.incidents import LogAlerts
from dosadi_tui.watch.panes import WatchHeader, caps_table, counts_table, tasks_table
from dosadi_tui.watch.tasks import TaskRow


class WatchView(View):
    """Tasks joins the other panes once the log has a tree to show."""

    DEFAULT_CSS = """
    WatchView #caps { width: 5fr; }
    WatchView #counts { width: 4fr; }
    WatchView > Horizontal { height: 1fr; max-height: 18; }
    WatchView #tasks { height: 3fr; display: none; }
    WatchView.-tree #tasks { display: block; }
    WatchView.-tree LogAlerts { height: 2fr; }
    WatchView.-tree > Horizontal { height: 2fr; }
    WatchView.-tree > Horizontal.-spare { display: none; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.header = WatchHeader()
        self.alerts = LogAlerts(1)
        self.caps = caps_table(2)
        self.counts = counts_table(3)
        self._lower = Horizontal(self.caps, self.counts)
        self.tasks = tasks_table(5)
        self.tasks.can_focus = False
        self.switch = LockdownPane(number=4, halts="every supervised agent")

    def compose(self) -> ComposeResult:
        yield self.header
        yield self.alerts
        yield self.tasks
        yield self._lower
        yield self.switch
        yield Footer()

    @property
    def panes(self) -> list[Pane]:
        return sorted(super().panes, key=lambda pane: pane is self.tasks)

    def set_focus(
        self, widget: Widget | None, scroll_visible: bool = True, from_app_focus: bool = False
    ) -> None:
        super().set_focus(widget, scroll_visible, from_app_focus)
        self._make_room()

    def _make_room(self) -> None:
        """While every task is in the tree, the two panes below it show only when they are used."""
        is_used = self.caps.records or self.focused in (self.caps, self.counts)
        self._lower.set_class(not is_used, "-spare")

    def show_tree(self, rows: list[TaskRow]) -> None:
        if rows and not self.tasks.can_focus:
            self.tasks.can_focus = True
            self.add_class("-tree")
            self.tasks.set_class(self.zoomed or self.cramped, "aside")
            self.caps.empty = "Nothing besides the tasks above."
        if rows != self.tasks.records:
            self.tasks.show(rows)
        self._make_room()
