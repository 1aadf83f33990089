"""The colony's alerts."""

from dosadi_tui.protocol.frames import AlertRow
from dosadi_tui.ui.panes.alerts import AlertsPane


class ColonyAlerts(AlertsPane):
    """What still goes on stays above what is over, or a month's drought would scroll away."""

    def place(self, row: AlertRow) -> tuple[int, ...]:
        return not row.over, *row.began
