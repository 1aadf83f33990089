"""Where the map's districts, towers and lines go in the room that there is."""

import math
from itertools import accumulate
from typing import NamedTuple

from dosadi_tui.protocol.map import ColonyMap, CrewAddress, district_widths

_LINES_AROUND_TOWERS = 6
_FEWEST_FLOORS = 3


class Shape(NamedTuple):
    """How a tower is built."""

    across: int
    """The glyphs on each floor."""
    spaced: bool
    gap: int
    """The columns between towers."""

    @property
    def width(self) -> int:
        return 2 * self.across + 1 if self.spaced else self.across

    @property
    def pitch(self) -> int:
        return self.width + self.gap


_ROOMY = Shape(3, True, 1), Shape(2, True, 1), Shape(3, False, 2)
_COMPACT = Shape(3, False, 1), Shape(2, False, 1)


class Layout:
    """From the top: sky, hand-offs, roofs, towers, ground, queues, and the street.

    In a low pane, the sky and then the street give their lines to the towers.
    """

    def __init__(self, colony: ColonyMap, width: int, height: int) -> None:
        self.districts, self.width, self._per_tower = colony.districts, width, colony.per_tower
        left_out = min(2, max(0, _LINES_AROUND_TOWERS + _FEWEST_FLOORS - 1 - height))
        room = max(1, height - _LINES_AROUND_TOWERS + left_out)
        largest = max(sum(tower.people) for each in self.districts for tower in each.towers)

        def scale(shape: Shape) -> int:
            return math.ceil(largest / (shape.across * room))

        self.shape = min(self._shapes_that_fit(), key=scale)
        self.scale = scale(self.shape)
        """The colonists that one glyph stands for."""
        floors = self._floors(largest)
        spare = room - floors
        self.street = height - 1 - spare // 6 + (left_out > 1)
        self.queues, self.ground = self.street - 1, self.street - 2
        self.near_wire = self.ground - floors - 2
        self.far_wire = self.near_wire - (spare > 0)
        self.signs = self.far_wire - 1
        widths = _evened_out(self._needs(self.shape), width)
        ends = list(accumulate(widths))
        self.plots = [range(end - size, end) for end, size in zip(ends, widths, strict=True)]
        """The columns of each district."""

    def _needs(self, shape: Shape) -> list[int]:
        crews = [each.crews for each in self.districts]
        return district_widths(crews, self._per_tower, shape.pitch, self.width)

    def _shapes_that_fit(self) -> list[Shape]:
        """A roomy one must fit however the workers move, or the towers would keep changing."""
        most_towers = sum(each.staff for each in self.districts) // 10 + len(self.districts)
        shapes = [*(s for s in _ROOMY if most_towers * s.pitch <= self.width), *_COMPACT]
        return [s for s in shapes if sum(self._needs(s)) <= self.width] or [_COMPACT[-1]]

    def left_of(self, district: int, tower: int) -> int:
        return self.plots[district].start + 1 + tower * self.shape.pitch

    def glyphs_for(self, people: int) -> int:
        return max(1, round(people / self.scale))

    def _floors(self, people: int) -> int:
        return math.ceil(self.glyphs_for(people) / self.shape.across)

    def roof_of(self, crew: CrewAddress) -> int:
        """The line of the marks on the tower that holds that crew."""
        district = self.districts[crew.district]
        tower = district.towers[district.tower_of(crew.number)]
        return self.ground - self._floors(sum(tower.people)) - 1

    def columns_of(self, crew: CrewAddress) -> range:
        """Those of the tower that holds that crew."""
        left = self.left_of(crew.district, self.districts[crew.district].tower_of(crew.number))
        return range(left + self.shape.spaced, left + self.shape.width - self.shape.spaced)

    def crew_at(self, x: int) -> CrewAddress | None:
        """The notable crew of the tower that is nearest to that column, within its district."""
        for at, (district, plot) in enumerate(zip(self.districts, self.plots, strict=True)):
            if x in plot:
                tower = max(0, x - plot.start - 1) // self.shape.pitch
                return CrewAddress(at, district.towers[: tower + 1][-1].notable)
        return None


def _evened_out(needs: list[int], width: int) -> list[int]:
    """Spare columns go to the narrowest, so that a district moves only for one that outgrows it."""
    widths = list(needs)
    for _ in range(width - sum(needs)):
        widths[widths.index(min(widths))] += 1
    return widths
