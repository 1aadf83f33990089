"""The switch, what it would cost, and while it is on: since when, by whom, and what it holds."""

from collections.abc import Callable

from dosadi_tui.protocol.frames import LockdownRow
from dosadi_tui.text.page import Entry, entry
from dosadi_tui.text.spans import Line, Span, cut, fit, join, line, width_of, wrap
from dosadi_tui.ui import actions
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.widgets.pane import Pane
from sim.commands import Halt

_LOWEST = 3
_GAP = "  "
_AROUND_NOTES = 8


class LockdownPane(Pane):
    """A click on the switch runs the app's `lockdown` action, and enter calls `opened`."""

    DEFAULT_CSS = "LockdownPane { height: 3; }"

    def __init__(
        self,
        *,
        number: int = 0,
        halts: str = "all work, votes and reports",
        opened: Callable[[], object] | None = None,
        more_handlers: Handlers | None = None,
    ) -> None:
        super().__init__("Lockdown", number=number, id="lockdown")
        self.state = LockdownRow()
        self._halts = halts
        self._handlers = {actions.OPEN: opened, **(more_handlers or {})}

    def show(self, state: LockdownRow) -> None:
        if state != self.state:
            self.state = state
            self.redraw()

    def height_wanted(self, width: int) -> int:
        """The lines that it needs, frame and all, to show the prices at a surge. Else 0."""
        return _LOWEST + len(self._prices(width - 2)) if self.state.prices else 0

    def frame_tone(self) -> str:
        if self.state.active:
            return "bad"
        return "warn" if self.state.quarantined or self.state.prices else super().frame_tone()

    def status(self) -> Line:
        state = self.state
        since = f"since {state.since}" if state.since else ""
        switch = [since, f"by {state.by}" if state.by else "", state.reason] if state.active else []
        quarantine = Span(f"{state.quarantined} in quarantine", "warn strong")
        return join(
            [
                Span("▲ Surge", "bad strong") if state.surging else "",
                Span(state.countdown, "warn strong") if state.countdown else "",
                *switch,
                quarantine if state.quarantined else "",
                state.quarantine_countdown,
            ]
        )

    def notes(self) -> tuple[Line, Line]:
        """With only one line inside the frame, the outlook stands on its edge."""
        state = self.state
        if state.prices:
            hint = self.key_hint("answer", "answers")
            return cut(state.findings, self.size.width - width_of(hint) - _AROUND_NOTES), hint
        outlook = state.outlook if self.size.height <= _LOWEST else ()
        if state.active:
            does = "keeps it on, or lifts it" if state.countdown else "lifts it"
            return outlook, self.key_hint("lockdown", does)
        if state.quarantined:
            return outlook, self.key_hint("answer", "lifts or prolongs it")
        looping = any(isinstance(each.command, Halt) for each in state.remedies)
        return outlook, self.key_hint("answer", "halts it") if looping else ()

    def body(self, width: int, height: int) -> list[Line]:
        if self.state.prices and not self.state.pending:
            return [line(" ", self._switch(), "  ", self.state.outlook), *self._prices(width)]
        lines = [line(" ", self._switch(), "  ", self._words())]
        if height == 1:
            return lines
        lines += [line(" ", self.state.outlook)] if self.state.outlook else []
        if height == len(lines):
            return lines
        return [part for whole in lines for part in wrap(whole, width, hang=1)]

    def _prices(self, width: int) -> list[Line]:
        """In as few lines as hold them, in columns."""
        cells = [line(Span(name, "strong"), ": ", price) for name, price in self.state.prices]
        for across in (len(cells), 2, 1):
            widths = [max(map(width_of, cells[at::across])) for at in range(across)]
            if 1 + sum(widths) + len(_GAP) * (across - 1) <= width:
                break
        rows = [cells[at : at + across] for at in range(0, len(cells), across)]
        return [line(" ", join(list(map(fit, row, widths)), _GAP)) for row in rows]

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
        return self._handlers
