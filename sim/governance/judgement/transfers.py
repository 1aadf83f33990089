"""From an estimate of the hands needed to the transfer that it calls for, and to its order."""

import bisect
from collections.abc import Collection, Iterable, Sequence

from sim.colony.work_types import WORK_TYPES, WorkType
from sim.core.clock import ticks
from sim.governance.evidence import Evidence
from sim.governance.judgement.state import Transfer
from sim.governance.motions import Motion, floor_of
from sim.governance.office import Office
from sim.governance.state import Choice
from sim.policy import Hands

Place = WorkType | None
"""None is the reserve."""

IDLE_COST = 0.35
"""What too many hands cost, against as many too few."""
ORDER_PRICE = 0.001
"""What any order costs, for each colonist: it takes a councillor's day, however few it moves."""
COOLING_PRICE = 8.0
"""How many times dearer a move is that undoes a recent one."""


class Staffing:
    """What every estimate starts from: staff once the open orders are done, and what may move."""

    def __init__(self, office: Office) -> None:
        self.expected = expected_staff(office)
        self.movable = [work for work in WORK_TYPES if not office.is_fixed(work)]
        self.order_price = ORDER_PRICE * len(office.colony.state.colonists)
        self._office = office
        state = office.state.judgement
        cutoff = office.recorder.tick - ticks(office.staffing.cooling_days)
        self._just_given = {work for work, tick in state.last_given.items() if tick > cutoff}
        self._just_taken = {work for work, tick in state.last_taken.items() if tick > cutoff}

    def price(self, source: Place, goal: Place) -> float:
        """Of moving one worker."""
        undoes = source in self._just_given or goal in self._just_taken
        return self._office.staffing.move_price * (COOLING_PRICE if undoes else 1)

    def floor(self, source: Place, goal: Place) -> int:
        """The reserve gives all; a work type down to its floor, or to founding for the reserve."""
        if source is None:
            return 0
        if goal is None:
            return self._office.colony.departments[source].founding
        return floor_of(self._office, source, judged=True)


class StaffingView:
    """Staffing as one estimate sees it."""

    def __init__(self, staffing: Staffing, hands: Hands) -> None:
        self._staffing = staffing
        self.hands = {work: hands[work] if hands[work] > 1.0 else 1.0 for work in WORK_TYPES}
        self._staff = dict(staffing.expected)

    def gain(self, transfer: Transfer) -> float:
        """What it is worth, after its price. Holding is worth 0."""
        source, goal, count = transfer.source, transfer.goal, transfer.count
        before = self._cost(source, 0) + self._cost(goal, 0)
        after = self._cost(source, -count) + self._cost(goal, count)
        staffing = self._staffing
        return before - after - count * staffing.price(source, goal) - staffing.order_price

    def gain_of_plan(self, transfers: Sequence[Transfer]) -> float:
        if len(transfers) <= 1:  # as most motions are, which spares the copy below
            return self.gain(transfers[0]) if transfers else 0.0
        staff, total = dict(self._staff), 0.0
        for transfer in transfers:
            total += self.gain(transfer)
            self.suppose(transfer)
        self._staff = staff
        return total

    def best(
        self, own: Collection[WorkType] = WORK_TYPES, donors: Collection[WorkType] = WORK_TYPES
    ) -> Transfer | None:
        """The best transfer for the work types `own`, if any is worth its price."""
        movable = self._staffing.movable
        ours = [work for work in movable if work in own]
        if not ours:
            return None
        shortest, idlest = max(ours, key=self._shortage), min(ours, key=self._shortage)
        sources = [None, *[work for work in movable if work in donors and work is not shortest]]
        transfers = [self._sized(source, shortest) for source in sources]
        best, most = None, 0.0
        for transfer in filter(None, [*transfers, self._sized(idlest, None)]):
            if (gain := self.gain(transfer)) > most:
                best, most = transfer, gain
        return best

    def plan(self, most: int) -> tuple[Transfer, ...]:
        """Up to `most` transfers, each the best after those before it."""
        transfers: list[Transfer] = []
        while len(transfers) < most and (transfer := self.best()):
            transfers.append(transfer)
            self.suppose(transfer)
        return tuple(transfers)

    def plan_for(self, goal: WorkType, donors: Collection[WorkType]) -> tuple[Transfer, ...]:
        """Every transfer to `goal` that is worth its price, the best first, one for each source."""
        staff, left, transfers = dict(self._staff), list(donors), list[Transfer]()
        while (transfer := self.best([goal], left)) and transfer.goal:
            if any(transfer.source is earlier.source for earlier in transfers):
                break
            transfers.append(transfer)
            self.suppose(transfer)
            left = [work for work in left if work is not transfer.source]
        self._staff = staff
        return tuple(transfers)

    def suppose(self, transfer: Transfer) -> None:
        self._staff[transfer.source] -= transfer.count
        self._staff[transfer.goal] += transfer.count

    def _sized(self, source: Place, goal: Place) -> Transfer | None:
        """Workers move for as long as one more is worth the price."""
        price = self._staffing.price(source, goal)

        def not_worth_it(moved: int) -> bool:
            pull = self._pull(goal, moved + 0.5) - self._pull(source, -moved - 0.5)
            return pull <= price

        if not_worth_it(0):  # as most routes are, which spares the search
            return None
        to_spare = self._staff[source] - self._staffing.floor(source, goal)
        count = bisect.bisect_left(range(to_spare), True, key=not_worth_it)
        return Transfer(source, goal, count) if count else None

    def _shortage(self, work: WorkType, change: float = 0) -> float:
        """The share of the hands needed that it lacks. Below 0, it has too many."""
        return 1 - (self._staff[work] + change) / self.hands[work]

    def _pull(self, place: Place, change: float) -> float:
        """What one more worker is worth there: the slope of `_cost`."""
        return _weighed(self._shortage(place, change)) if place else 0.0

    def _cost(self, place: Place, change: int) -> float:
        """It grows with the square of the gap, so no work type is ever given up for lost."""
        if place is None:
            return 0.0
        shortage = self._shortage(place, change)
        return self.hands[place] * shortage * _weighed(shortage) / 2


def _weighed(shortage: float) -> float:
    return shortage if shortage > 0 else IDLE_COST * shortage


def expected_staff(office: Office) -> dict[Place, int]:
    """Once the open orders have been carried out. Nobody counts on one that is held up."""
    staff: dict[Place, int] = {work: d.staff for work, d in office.colony.departments.items()}
    staff[None] = len(office.colony.state.reserve)
    for task in office.state.tasks.values():
        if task.under_way and task.choice is not Choice.HOLD and not task.held:
            still = (task.wanted - task.found) * (1 if task.choice is Choice.RAISE else -1)
            staff[task.work_type] += still
            staff[None if task.reserve_first else task.donors[0]] -= still
    return staff


def as_transfers(office: Office, motions: Iterable[Motion]) -> list[Transfer]:
    """The rulebook's motions, each from the first source that it would ask."""
    transfers, reserve = [], expected_staff(office)[None]
    for motion in motions:
        if motion.proposal is Choice.LOWER:
            transfers.append(Transfer(motion.work_type, None, motion.size))
        else:
            source = motion.donors[0] if motion.donors and reserve <= 0 else None
            transfers.append(Transfer(source, motion.work_type, motion.size))
    return transfers


def as_motion(office: Office, transfer: Transfer, evidence: dict[WorkType, Evidence]) -> Motion:
    """The transfer in the form from which an order is made. It starts the cooling-off."""
    source, goal, state = transfer.source, transfer.goal, office.state.judgement
    if source:
        state.last_taken[source] = office.recorder.tick
    if goal:
        state.last_given[goal] = office.recorder.tick
    donors = (source,) if source and goal else ()
    choice = Choice.RAISE if goal else Choice.LOWER
    return Motion(evidence[transfer.subject], choice, transfer.count, 0.0, "", donors, not donors)
