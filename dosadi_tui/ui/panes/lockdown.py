"""The switch, and while it is on: since when, by whom, and what is being held up."""

from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.text.page import Entry, entry
from dosadi_tui.text.spans import Line, Span, join, line, wrap
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.pane import Pane


class LockdownPane(Pane):
    """A click on the switch, or enter, runs the app's `lockdown` action."""

    DEFAULT_CSS = "LockdownPane { height: 3; }"

    def __init__(self, *, number: int = 0, halts: str = "all work, votes and reports") -> None:
        super().__init__("Lockdown", number=number, id="lockdown")
        self.state = LockdownRow()
        self._halts = halts

    def show(self, state: LockdownRow) -> None:
        if state != self.state:
            self.state = state
            self.redraw()

    def frame_tone(self) -> str:
        return "bad" if self.state.active else super().frame_tone()

    def status(self) -> Line:
        state = self.state
        if not state.active:
            return ()
        since = f"since {state.since}" if state.since else ""
        return join([since, f"by {state.by}" if state.by else "", state.reason])

    def notes(self) -> tuple[Line, Line]:
        key = Span(self.host.key_for("lockdown"), "accent strong", "lockdown")
        return (), line(key, Span(" lifts it", "", "lockdown")) if self.state.active else ()

    def body(self, width: int, height: int) -> list[Line]:
        state = self.state
        if state.pending:
            switch = Span("(  ···  )", "warn strong", "lockdown")
            words = line(Span("Lifting: pending" if state.active else "Engaging: pending", "warn"))
        elif state.active:
            switch = Span("( ON  ● )", "alarm", "lockdown")
            held = f"  Holding {', '.join(state.held)}" if state.held else ""
            words = line(Span("LOCKDOWN ACTIVE", "bad strong"), held)
        else:
            switch = Span("( ○ OFF )", "good strong", "lockdown")
            key = Span(self.host.key_for("lockdown"), "accent strong")
            words = line("All agents active.  ", key, Span(f" halts {self._halts}.", "dim"))
        whole = line(" ", switch, "  ", words)
        return wrap(whole, width, hang=1) if height > 1 else [whole]

    def explain(self) -> list[Entry]:
        return [entry(f"The emergency switch. It halts {self._halts} until it is lifted.")]

    def handlers(self) -> Handlers:
        return {actions.OPEN: lambda: self.host.perform("lockdown")}
