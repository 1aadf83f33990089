"""Unmet work: backlog that lapsed undone, as a share of all the work that was asked for, and why.

Hands do a work type's ordinary work first. Whatever else adds to its backlog, or keeps hands from
it, is booked on top, where it waits until it is worked off or lapses. So what lapses a week after
a lockdown is still the lockdown's, as is what its hungry crews fail to do. The rest is for want of
hands, be there a shock or not.
"""

import math
from collections.abc import Iterable
from enum import StrEnum

import attrs

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.numbers import share

STOPS_KEPT = 100
"""The latest stops have an account each. Older ones are added up in one."""
_TRIFLE = 1e-3
"""In worker-days. An account with less waiting in it is closed."""
_OWN_HARM_HOURS = 12
"""A backlog of this many hours' work is blamed for half of any loss of output that follows."""


class UnmetCause(StrEnum):
    """Why work went unmet."""

    SHORT_STAFFED = "short_staffed"
    SPOILT = "spoilt"
    STOPPED = "stopped"
    RUNAWAYS = "runaways"
    CHECKS = "checks"
    HANDOVERS = "handovers"


_ORDINARY = UnmetCause.SHORT_STAFFED.value


def stop_account(work: WorkType | None, thrown_at: int) -> str:
    """The account of one quarantine or, with no `work`, one lockdown. Only these have spaces."""
    return f"{UnmetCause.STOPPED} {work or 'all'} {thrown_at}"


@attrs.frozen
class WorkCount:
    """In days of one typical founder's work."""

    asked: float = 0.0
    lapsed: float = 0.0

    @property
    def unmet(self) -> float:
        """At most 1, though a day can see more old work lapse than it asks for."""
        return min(1.0, share(self.lapsed, self.asked))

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
    booked_from: int = 0
    """The tick since which it has known causes. That too is 0, but for an older save."""
    waiting: dict[WorkType, dict[str, float]] = attrs.Factory(dict)
    """By account, a backlog that is not all ordinary work. An account is a cause, or one stop."""
    lapsed: dict[str, float] = attrs.Factory(dict)
    """By account, what has lapsed, but for ordinary work."""
    stopped_today: float = 0.0
    """What has lapsed today in the accounts of stops."""
    stopped_yesterday: float = 0.0

    @property
    def total(self) -> WorkCount:
        return _add_up([self.earlier, *self.today.values()])

    @property
    def unmet_yesterday(self) -> float:
        return _add_up(self.yesterday.values()).unmet

    @property
    def stopped_share_yesterday(self) -> float:
        """The part of `unmet_yesterday` that stops caused."""
        return WorkCount(_add_up(self.yesterday.values()).asked, self.stopped_yesterday).unmet

    def by_cause(self) -> dict[UnmetCause, float]:
        """All that has lapsed, in worker-days. It is only right if `booked_from` is 0."""
        parts = dict.fromkeys(UnmetCause, 0.0)
        for account, lapsed in self.lapsed.items():
            parts[UnmetCause(account.partition(" ")[0])] += lapsed
        parts[UnmetCause.SHORT_STAFFED] = max(0.0, self.total.lapsed - math.fsum(parts.values()))
        return parts

    def book(self, work: WorkType, account: str, worker_days: float) -> None:
        """Note that so much was added to the backlog, or that hands were kept from so much."""
        waiting = self.waiting.setdefault(work, {})
        waiting[str(account)] = waiting.get(account, 0.0) + worker_days

    def count(self, work: WorkType, hour: WorkCount, backlog: float, staff: int) -> None:
        """Count an hour that began with that backlog and staff."""
        so_far = self.today[work]
        self.today[work] = WorkCount(so_far.asked + hour.asked, so_far.lapsed + hour.lapsed)
        if not (waiting := self.waiting.pop(work, None)) or backlog <= 0:
            return
        ordinary = waiting.pop(_ORDINARY, None)
        if (booked := math.fsum(waiting.values())) <= _TRIFLE:
            return
        expected = max(backlog, booked) if ordinary is None else booked + ordinary
        # Less than was expected has been worked off. More comes of the harm that a backlog does.
        doubt, lapsing = _OWN_HARM_HOURS * hour.asked, hour.lapsed / backlog
        scale = min((backlog + doubt) / (expected + doubt), backlog / booked)
        lapsed, kept = self.lapsed, {}
        for account, worker_days in waiting.items():
            if worker_days > _TRIFLE:
                gone = worker_days * scale * lapsing
                kept[account] = worker_days * scale - gone
                lapsed[account] = lapsed.get(account, 0.0) + gone
                if " " in account:
                    self.stopped_today += gone
        left = (backlog - booked * scale) * (1 - lapsing) + hour.asked - staff / 24
        kept[_ORDINARY] = max(0.0, left)
        self.waiting[work] = kept

    def close_day(self) -> None:
        self.earlier, self.yesterday, self.today = self.total, self.today, _nothing()
        self.stopped_yesterday, self.stopped_today = self.stopped_today, 0.0
        for account in [each for each in self.lapsed if " " in each][:-STOPS_KEPT]:
            stopped = UnmetCause.STOPPED.value
            self.lapsed[stopped] = self.lapsed.get(stopped, 0.0) + self.lapsed.pop(account)

    def copy(self) -> "WorkMeter":
        waiting = {work: dict(accounts) for work, accounts in self.waiting.items()}
        return attrs.evolve(self, today=dict(self.today), waiting=waiting, lapsed=dict(self.lapsed))


def _add_up(counts: Iterable[WorkCount]) -> WorkCount:
    items = list(counts)
    return WorkCount(math.fsum(c.asked for c in items), math.fsum(c.lapsed for c in items))
