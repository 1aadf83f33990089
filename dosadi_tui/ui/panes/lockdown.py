"""The switch, what it would cost, and while it is on: since when, by whom, and what it holds."""

from collections.abc import Callable

from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.text.page import Entry, entry
from dosadi_tui.text.spans import Line, Span, join, line, wrap
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.pane import Pane

_LOWEST = 3


class LockdownPane(Pane):
    """A click on the switch runs the app's `lockdown` action, and enter calls `opened`."""

    DEFAULT_CSS = "LockdownPane { height: 3; }"

    def __init__(
        self,
        *,
        number: int = 0,
        halts: str = "all work, votes and reports",
        opened: Callable[[], object] | None = None,
    ) -> None:
        super().__init__("Lockdown", number=number, id="lockdown")
        self.state = LockdownRow()
        self._halts = halts
        self._opened = opened

    def show(self, state: LockdownRow) -> None:
        if state != self.state:
            self.state = state
            self.redraw()

    def frame_tone(self) -> str:
        if self.state.active:
            return "bad"
        return "warn" if self.state.quarantined else super().frame_tone()

    def status(self) -> Line:
        state = self.state
        since = f"since {state.since}" if state.since else ""
        switch = [since, f"by {state.by}" if state.by else "", state.reason] if state.active else []
        quarantine = Span(f"{state.quarantined} in quarantine", "warn strong")
        return join([*switch, quarantine if state.quarantined else ""])

    def notes(self) -> tuple[Line, Line]:
        """With only one line inside the frame, the outlook stands on its edge."""
        return self.state.outlook if self.size.height <= _LOWEST else (), self._hint()

    def _hint(self) -> Line:
        if self.state.active:
            key = Span(self.host.key_for("lockdown"), "accent strong", "lockdown")
            return line(key, Span(" lifts it", "", "lockdown"))
        if not (self.state.quarantined or self.state.surging):
            return ()
        does = "starts or lifts a quarantine" if self.state.quarantined else "quarantines it"
        key = Span(self.host.key_for("quarantine"), "accent strong")
        return line("Select the work in Staffing: ", key, f" {does}")

    def body(self, width: int, height: int) -> list[Line]:
        lines = [line(" ", self._switch(), "  ", self._words())]
        if height == 1:
            return lines
        lines += [line(" ", self.state.outlook)] if self.state.outlook else []
        if height == len(lines):
            return lines
        return [part for whole in lines for part in wrap(whole, width, hang=1)]

    def _switch(self) -> Span:
        if self.state.pending:
            return Span("(  ···  )", "warn strong", "lockdown")
        if self.state.active:
            return Span("( ON  ● )", "alarm", "lockdown")
        return Span("( ○ OFF )", "good strong", "lockdown")

    def _words(self) -> Line:
        state = self.state
        if state.pending:
            return line(Span("Lifting: pending" if state.active else "Engaging: pending", "warn"))
        if state.active:
            held = f"  Holding {', '.join(state.held)}" if state.held else ""
            return line(Span("LOCKDOWN ACTIVE", "bad strong"), held)
        key = Span(self.host.key_for("lockdown"), "accent strong")
        does = f" halts all: {state.cost}." if state.cost else f" halts {self._halts}."
        others = "The others work." if state.quarantined else "All agents active."
        return line(others, "  ", key, Span(does, "dim"))

    def explain(self) -> list[Entry]:
        return [entry(f"The emergency switch. It halts {self._halts} until it is lifted.")]

    def handlers(self) -> Handlers:
        return {actions.OPEN: self._opened}
