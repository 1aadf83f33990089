"""Unmet work: backlog that lapsed undone, as a share of all the work that was asked for."""

import math
from collections.abc import Iterable

import attrs

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import share


@attrs.frozen
class WorkCount:
    """In days of one typical founder's work."""

    asked: float = 0.0
    lapsed: float = 0.0

    @property
    def unmet(self) -> float:
        return share(self.lapsed, self.asked)

    def since(self, earlier: "WorkCount") -> "WorkCount":
        return WorkCount(self.asked - earlier.asked, self.lapsed - earlier.lapsed)


def _nothing() -> dict[WorkType, WorkCount]:
    return dict.fromkeys(WORK_TYPES, WorkCount())


@attrs.define
class WorkMeter:
    """It only measures, so it is saved beside the world and is in no digest."""

    counted_from: int = 0
    """The tick at which it began. That is 0, but for a run from a save that had no meter."""
    today: dict[WorkType, WorkCount] = attrs.Factory(_nothing)
    yesterday: dict[WorkType, WorkCount] = attrs.Factory(_nothing)
    earlier: WorkCount = WorkCount()
    """All days before today."""

    @property
    def total(self) -> WorkCount:
        return _add_up([self.earlier, *self.today.values()])

    @property
    def unmet_yesterday(self) -> float:
        return _add_up(self.yesterday.values()).unmet

    def count(self, work: WorkType, asked: float, lapsed: float) -> None:
        so_far = self.today[work]
        self.today[work] = WorkCount(so_far.asked + asked, so_far.lapsed + lapsed)

    def close_day(self) -> None:
        self.earlier, self.yesterday, self.today = self.total, self.today, _nothing()

    def copy(self) -> "WorkMeter":
        return attrs.evolve(self, today=dict(self.today))


def _add_up(counts: Iterable[WorkCount]) -> WorkCount:
    items = list(counts)
    return WorkCount(math.fsum(c.asked for c in items), math.fsum(c.lapsed for c in items))
