"""What each task has spent, added up across threads, processes and restarts."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path

import attrs

from sim.core.files import reason
from sim.supervision import disk, layout

_BOOKKEEPING = threading.RLock()


@attrs.frozen
class Spending:
    tokens: int
    cost: float
    started_ns: int
    """When the task first reported, as `time.time_ns` gives it."""

    def __add__(self, other: "Spending") -> "Spending":
        # A float holds 15 decimal digits exactly, so rounding to them gives the sum as on paper.
        cost = float(f"{self.cost + other.cost:.15g}")
        return Spending(self.tokens + other.tokens, cost, min(self.started_ns, other.started_ns))


class Accounts:
    """A file for each task, with the three numbers of its `Spending`.

    What cannot be written there counts in this process alone, until it can.
    """

    def __init__(self, folder: Path, on_failure: Callable[[str], object]) -> None:
        self._folder = str(folder / layout.SPENDING)
        self._on_failure = on_failure
        self._unshared: dict[str, Spending] = {}

    def charge(self, task_id: str, amount: Spending) -> Spending:
        """Add `amount` to the task's account, and return its total."""
        name = f"{self._folder}/{layout.file_stem(task_id)}.txt"
        try:
            with disk.LockedFile(name) as file:
                total = self._add(name, file.read(), amount)
                if unshared := self._unshared.get(task_id):
                    total += unshared
                file.write(f"{total.tokens} {total.cost} {total.started_ns}")
                self._unshared.pop(task_id, None)
                return total
        except OSError as error:
            total = self._keep(task_id, amount, error)
        with contextlib.suppress(OSError), disk.open_regular(Path(name)) as readable:
            return self._add(name, readable.read(), total)
        return total

    def _add(self, name: str, saved: bytes, amount: Spending) -> Spending:
        try:
            tokens, cost, started_ns = saved.split()
            return Spending(int(tokens), float(cost), int(started_ns)) + amount
        except ValueError:
            if saved:
                self._on_failure(f"{name} is damaged, so that task's spending starts again at 0.")
            return Spending(0, 0.0, amount.started_ns) + amount

    def _keep(self, task_id: str, amount: Spending, error: OSError) -> Spending:
        with _BOOKKEEPING:
            known = bool(self._unshared)
            if earlier := self._unshared.get(task_id):
                amount += earlier
            self._unshared[task_id] = amount
        if not known:
            self._on_failure(
                f"Cannot write in {self._folder}: {reason(error)}. Budgets still hold in this "
                "process, but others will not see what it spends until that is mended."
            )
        return amount
