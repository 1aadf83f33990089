"""The estimates of a task's calls in flight, in this guard and in any other on the same task."""

import contextlib
import fcntl
import itertools
import math
import os
import struct
from collections.abc import Iterator
from pathlib import Path

from sim.supervision import disk, layout
from sim.supervision.events import CALLS, COST, TOKENS

Estimate = dict[str, float]
"""By the name of each budget."""

_NAMES = (CALLS.name, TOKENS.name, COST.name)
_SLOT = struct.Struct("<3d")


class InFlight:
    """For a guard that is alone on its task."""

    def __init__(self) -> None:
        self.own: list[Estimate] = []

    def turn(self) -> contextlib.AbstractContextManager[None]:
        """Between a look at `totals` and `add`, no other guard adds."""
        return contextlib.nullcontext()

    def totals(self) -> Estimate:
        """Read it before the accounts, since a call leaves it only once it is booked."""
        return self._own_totals()

    def add(self, estimate: Estimate) -> None:
        self.own.append(estimate)

    def remove(self, estimate: Estimate) -> None:
        self.own.remove(estimate)

    def _own_totals(self) -> Estimate:
        return {name: math.fsum(each.get(name, 0) for each in self.own) for name in _NAMES}


class SharedInFlight(InFlight):
    """Each guard keeps its totals in a slot of the task's file, and that slot's lock.

    So the slot of a killed guard counts for nothing. It raises `OSError` if it cannot have one.
    """

    def __init__(self, folder: Path, task: str) -> None:
        super().__init__()
        path = folder / layout.IN_FLIGHT / layout.file_stem(task)
        self._file = disk.create(str(path), os.O_RDWR | os.O_CREAT)
        self._place = str(path.parent)
        self._turn = os.open(path.parent, os.O_RDONLY)
        with self.turn():
            self._slot = next(filter(self._take, itertools.count(0, _SLOT.size)))
            self._publish()

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        disk.lock_unless_stuck(self._turn, self._place)
        try:
            yield
        finally:
            fcntl.flock(self._turn, fcntl.LOCK_UN)

    def totals(self) -> Estimate:
        totals = self._own_totals()
        slots = os.pread(self._file, os.fstat(self._file).st_size, 0)
        for offset in range(0, len(slots) - _SLOT.size + 1, _SLOT.size):
            amounts = _SLOT.unpack_from(slots, offset)
            if offset == self._slot or not any(amounts):
                continue
            if self._take(offset):  # Its guard has died.
                fcntl.lockf(self._file, fcntl.LOCK_UN, _SLOT.size, offset)
            else:
                totals = {name: totals[name] + n for name, n in zip(_NAMES, amounts, strict=True)}
        return totals

    def add(self, estimate: Estimate) -> None:
        super().add(estimate)
        self._publish()

    def remove(self, estimate: Estimate) -> None:
        super().remove(estimate)
        self._publish()

    def _take(self, offset: int) -> bool:
        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, _SLOT.size, offset)
        except (BlockingIOError, PermissionError):  # Systems differ in which they raise.
            return False
        return True

    def _publish(self) -> None:
        with contextlib.suppress(OSError):  # Then the accounts fail too, which refuses calls.
            os.pwrite(self._file, _SLOT.pack(*self._own_totals().values()), self._slot)
