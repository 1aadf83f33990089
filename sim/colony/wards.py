"""Wards: each few dozen colonists share two taps, two canteens, a suit locker and a counter."""

from collections.abc import Sequence

from sim.colony.people import Department, Facility
from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import TICKS_PER_DAY

WARD_SIZE = 48
EAST_TAP, WEST_TAP, EAST_CANTEEN, WEST_CANTEEN, LOCKER, COUNTER = range(6)

# Name, who staffs it, and a colonist's visits a day when the load is shared evenly. The western
# tap and canteen are built for fewer, so they serve more slowly: something worth learning.
_LAYOUT = (
    ("east tap", WorkType.WATER_HANDLING, 1.4),
    ("west tap", WorkType.WATER_HANDLING, 1.2),
    ("east canteen", WorkType.FOOD_PROCESSING, 2.15),
    ("west canteen", WorkType.FOOD_PROCESSING, 1.85),
    ("suit locker", WorkType.SUIT_INSPECTION, 1.0),
    ("stores counter", WorkType.INVENTORY_STORES, 1.0),
)
PLACES = tuple(name for name, _, _ in _LAYOUT)
STAFFED_PLACES = tuple(
    tuple(place for place, (_, staff, _) in enumerate(_LAYOUT) if staff is work)
    for work in WORK_TYPES
)
"""By work type, the places whose queue its workers face. Climate and scouting have none."""


def build_wards(population: int, departments: Sequence[Department]) -> list[list[Facility]]:
    count = max(1, round(population / WARD_SIZE))
    users = population / count
    return [
        [
            Facility(place, departments[WORK_TYPES.index(work)], TICKS_PER_DAY / (visits * users))
            for place, (_, work, visits) in enumerate(_LAYOUT)
        ]
        for _ in range(count)
    ]
