"""The colony as the map draws it: a district for each kind of work, and towers of crews."""

import math
from typing import NamedTuple

import attrs

from dosadi_tui.protocol.request import Query
from dosadi_tui.text.spans import Line


class Tower(NamedTuple):
    """One crew or, in a large colony, several with consecutive numbers."""

    first: int
    last: int
    people: tuple[int, int, int, int]
    """Those who work, queue, rest and are stopped."""
    notable: int
    """The crew in it that most deserves a look."""
    trouble: bool = False
    """Whether the latest reports of most of its crews flag strain or queues."""
    check: str = ""
    """`checking`, or what an inspection found: `spoilt` or `sound`."""
    check_is_old: bool = False
    hidden: str = ""
    """Only after `v`: `spoilt` or `lies`."""


class District(NamedTuple):
    work: str
    label: str
    staff: int
    towers: tuple[Tower, ...]
    queue: tuple[int, int] = (0, 0)
    """Those who are being served at its places, and those who wait behind them."""
    quarantine_in: int | None = None
    """Hours until its quarantine is in force: 0 once it is, and None without one."""
    lifts_in: int | None = None
    """Hours until that lifts itself."""

    @property
    def crews(self) -> int:
        return self.towers[-1].last

    def tower_of(self, crew: int) -> int:
        """The place of the tower that holds that crew, or the last for one that is no more."""
        return min((crew - 1) // self.towers[0].last, len(self.towers) - 1)


class CrewAddress(NamedTuple):
    district: int
    """Its place among the districts."""
    number: int


class HandoffArc(NamedTuple):
    giver: CrewAddress
    taker: CrewAddress
    fresh: bool


class WorkersOnTheMove(NamedTuple):
    source: int | None
    """A district's place, or None for the reserve, as is `goal`."""
    goal: int | None
    workers: int
    age: float
    """From 0, as they set out, to 1, when the map stops showing them."""


class ColonyMap(NamedTuple):
    districts: tuple[District, ...]
    handoffs: tuple[HandoffArc, ...] = ()
    moves: tuple[WorkersOnTheMove, ...] = ()
    about: tuple[Line, ...] = ()
    """What is known of the selected crew, most telling first."""

    @property
    def per_tower(self) -> int:
        """The crews that a full tower stands for."""
        return max(district.towers[0].last for district in self.districts)


@attrs.frozen
class GetMap(Query[ColonyMap]):
    """Crews share towers as far as they must for the districts to fit in `width`."""

    width: int
    selected: CrewAddress


NARROWEST_TOWER = 3
"""In columns, with the gap beside it."""
_NAME_WIDTH, _TEXT_WIDTH = 9, 15


def district_widths(crews: list[int], per_tower: int, pitch: int, width: int) -> list[int]:
    """The columns that each district needs for its towers, and for the words beneath them.

    The words give way, down to the name, as long as that lets each crew have its own tower.
    """
    least = min(_NAME_WIDTH if per_tower == 1 else _TEXT_WIDTH, width // len(crews))
    return [max(least, math.ceil(count / per_tower) * pitch + 1) for count in crews]
