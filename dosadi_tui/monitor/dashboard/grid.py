"""How the four tables share their room: Staffing over Reports, and Councillors over Alerts."""

from textual.containers import Container

_WORK_TYPES = 6
_STAFFING_HEIGHT = _WORK_TYPES + 3
_MOST_VOTE_LINES = 6
_LEAST_ALERTS_HEIGHT = 5


class Grid(Container):
    """Councillors reaches below Staffing by the lines of the vote, and by any extra members."""

    DEFAULT_CSS = """
    Grid { layout: grid; grid-size: 2 3; grid-columns: 45fr 55fr; }
    Grid.around-zoomed { layout: vertical; }
    Grid #councillors, Grid #reports { row-span: 2; }
    """

    _members = 0

    def make_room_for(self, members: int) -> None:
        if members != self._members:
            self._members = members
            self._share_height()

    def on_resize(self) -> None:
        self._share_height()

    def _share_height(self) -> None:
        below = self.size.height - _STAFFING_HEIGHT
        wanted = max(0, self._members - _WORK_TYPES) + min(_MOST_VOTE_LINES, below * 2 // 5)
        reach = max(1, min(wanted, below - max(_LEAST_ALERTS_HEIGHT, below // 3)))
        self.styles.grid_rows = f"{_STAFFING_HEIGHT} {reach} 1fr"
