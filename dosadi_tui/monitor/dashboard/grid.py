"""How the four tables share their room: Staffing over Reports, and Councillors over Alerts."""

from textual.containers import Container

_WORK_TYPES = 6
_STAFFING_HEIGHT = _WORK_TYPES + 3
_MOST_VOTE_LINES = 6
_LEAST_ALERTS_HEIGHT = 5
_LEVEL_FROM_WIDTH = 118


class Grid(Container):
    """Councillors reaches below Staffing by the lines of the vote, and by any extra members.

    Where the vote has room beside the members, the two rows are level.
    """

    DEFAULT_CSS = """
    Grid { layout: grid; grid-size: 2 3; grid-columns: 45fr 55fr; }
    Grid #councillors, Grid #reports { row-span: 2; }
    Grid.level { grid-size: 2 2; grid-columns: 35fr 65fr; }
    Grid.level #councillors, Grid.level #reports { row-span: 1; }
    Grid.around-zoomed { layout: vertical; }
    """

    _members = 0

    def make_room_for(self, members: int) -> None:
        if members != self._members:
            self._members = members
            self._share_height()

    def on_resize(self) -> None:
        self._share_height()

    def _share_height(self) -> None:
        below, level = self.size.height - _STAFFING_HEIGHT, self.size.width >= _LEVEL_FROM_WIDTH
        spare = below - max(_LEAST_ALERTS_HEIGHT, below // 3)
        extra = max(0, self._members - _WORK_TYPES)
        self.set_class(level, "level")
        if level:
            self.styles.grid_rows = f"{_STAFFING_HEIGHT + max(0, min(extra, spare))} 1fr"
        else:
            reach = max(1, min(extra + min(_MOST_VOTE_LINES, below * 2 // 5), spare))
            self.styles.grid_rows = f"{_STAFFING_HEIGHT} {reach} 1fr"
