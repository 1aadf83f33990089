"""How the four tables share their room: Staffing over Reports, and Councillors over Alerts."""

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from dosadi_tui.ui.widgets.listing import height_to_pin

_WORK_TYPES = 6
_FRAME = 2
_STAFFING_HEIGHT = _WORK_TYPES + 1 + _FRAME
_MOST_VOTE_LINES = 6
_LEAST_HEIGHT = 5
_LEVEL_FROM_WIDTH = 118


class Grid(Horizontal):
    """Councillors reaches below Staffing by the lines of the vote, and by any extra members.

    Where the vote has room beside the members, the two are level. Urgent alerts come before either.
    """

    def __init__(self, staffing: Widget, council: Widget, reports: Widget, alerts: Widget) -> None:
        self._left = Vertical(staffing, reports)
        super().__init__(self._left, Vertical(council, alerts))
        self._staffing, self._council = staffing, council
        self._members = self._urgent = 0

    def make_room_for(self, members: int, urgent: int) -> None:
        if (members, urgent) != (self._members, self._urgent):
            self._members, self._urgent = members, urgent
            self.on_resize()

    def on_resize(self) -> None:
        width, height = self.size
        below, level = height - _STAFFING_HEIGHT, width >= _LEVEL_FROM_WIDTH
        vote = 0 if level else min(_MOST_VOTE_LINES, below * 2 // 5)
        wrapped = _FRAME + self._urgent * (1 if level else 2)
        spare = below - max(_LEAST_HEIGHT, below // 3, wrapped)
        reach = max(0 if level else 1, min(max(0, self._members - _WORK_TYPES) + vote, spare))
        above_alerts = max(_LEAST_HEIGHT, height - height_to_pin(self._urgent) - _FRAME)
        self._left.styles.width = "35%" if level else "45%"
        self._staffing.styles.height = _STAFFING_HEIGHT + reach * level
        self._council.styles.height = min(_STAFFING_HEIGHT + reach, above_alerts)
