"""The colony's alerts, and what can be done about each."""

from collections.abc import Callable

from dosadi_tui.monitor.dialogs.remedies import offer_remedies
from dosadi_tui.monitor.dialogs.row_actions import ACT
from dosadi_tui.monitor.host import Monitor
from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.text.spans import Line
from dosadi_tui.ui.actions import Handlers
from dosadi_tui.ui.panes.alerts import AlertsPane
from sim.core.records import risk_rank


class ColonyAlerts(AlertsPane):
    """What still goes on stays above what is over, or a month's drought would scroll away."""

    def __init__(self, monitor: Monitor, opened: Callable[[AlertRow], object]) -> None:
        super().__init__(
            number=4,
            empty="No alerts. Waiting for a surge, a shortage or trouble in the council.",
            opened=opened,
            acknowledged=monitor.acknowledge,
            terms={"day": lambda row: row.when},
        )
        self._monitor = monitor

    def place(self, row: AlertRow) -> tuple[int, ...]:
        return not row.over, self.waits(row), risk_rank(row.risk) * self.waits(row), *row.began

    def notes(self) -> tuple[Line, Line]:
        """A narrow footer has no room for the key that acts on an alert."""
        left, right = super().notes()
        if not left and self.active and self.selected and self.selected.remedies:
            left = self.key_hint(ACT.name, "acts on it")
        return left, right

    def handlers(self) -> Handlers:
        return super().handlers() | {ACT: self.do_act if self.selected else None}

    async def do_act(self) -> None:
        if row := self.selected:
            if row.remedies:
                await offer_remedies(self._monitor, row.text, row.remedies)
            else:
                why = "It is over, so there is nothing to do" if row.over else "Nothing can be done"
                self._monitor.say(f"{why} about this. Open it to read more.")
