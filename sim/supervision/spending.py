"""What each task has spent, added up across threads, processes and restarts."""

import contextlib
import hashlib
import struct
import threading
from collections.abc import Callable
from pathlib import Path

import attrs

from sim.core.files import reason
from sim.supervision import disk, layout

IDLE_DAYS = 90
"""A task that has not reported for this long may lose its account to a new one."""
ACCOUNTS_ALWAYS_KEPT = 64
"""In each of the 256 files. No account is given up before its file has this many."""

_ACCOUNT = struct.Struct("<16sQdqq16x")
"""The hash of a task's id, its tokens and cost, and when it first and last reported."""
_MOST_TOKENS = 2**64 - 1
_DAY_NS = 86_400 * 10**9
_BOOKKEEPING = threading.RLock()


@attrs.define  # Not frozen, which would slow every call that makes one.
class Spending:
    """What a task has used, in one call or in all."""

    tokens: int
    cost: float
    started_ns: int
    """When the task first reported, as `time.time_ns` gives it."""

    def __add__(self, other: "Spending") -> "Spending":
        # A float holds 15 decimal digits exactly, so rounding to them gives the sum as on paper.
        cost = float(f"{self.cost + other.cost:.15g}")
        return Spending(self.tokens + other.tokens, cost, min(self.started_ns, other.started_ns))


class Accounts:
    """Each task's `Spending`, in one of 256 files of fixed-size accounts, chosen by its id.

    What cannot be written there counts in this process alone, until it can.
    """

    def __init__(self, folder: Path, on_failure: Callable[[str], object]) -> None:
        self._folder = str(folder / layout.SPENDING)
        self._on_failure = on_failure
        self._unshared: dict[str, Spending] = {}

    def charge(self, task_id: str, amount: Spending) -> Spending:
        """Add `amount`, spent at its `started_ns`, to a task's account, and return the total."""
        key, name = self._place_of(task_id)
        try:
            with disk.LockedFile(name) as file:
                accounts = file.read()
                if (offset := accounts.find(key)) >= 0:
                    total = _spending_at(accounts, offset)
                else:
                    offset = self._room_in(name, accounts, amount.started_ns)
                    total = None
                total = (total or self._opening(task_id, amount)) + amount
                if unshared := self._unshared.get(task_id):
                    total += unshared
                figures = min(total.tokens, _MOST_TOKENS), total.cost, total.started_ns
                file.write_at(offset, _ACCOUNT.pack(key, *figures, amount.started_ns))
                self._unshared.pop(task_id, None)
                return total
        except OSError as error:
            kept = self._keep(task_id, amount, error)
        return (self._saved(task_id) or self._opening(task_id, amount)) + kept

    def is_open(self, task_id: str) -> bool:
        """Whether this id has an account, which makes it a task's."""
        return task_id in self._unshared or bool(self._saved(task_id) or self._migrated(task_id))

    def _place_of(self, task_id: str) -> tuple[bytes, str]:
        key = hashlib.blake2b(task_id.encode("utf-8", "surrogatepass"), digest_size=16).digest()
        return key, f"{self._folder}/{key[0]:02x}.accounts"

    def _saved(self, task_id: str) -> Spending | None:
        key, name = self._place_of(task_id)
        accounts = _contents(name)
        return _spending_at(accounts, accounts.find(key)) if key in accounts else None

    def _opening(self, task_id: str, amount: Spending) -> Spending:
        return self._migrated(task_id) or Spending(0, 0.0, amount.started_ns)

    def _migrated(self, task_id: str) -> Spending | None:
        """What version 0.2 kept for the task, in a file of its own."""
        name = f"{self._folder}/{layout.file_stem(task_id)}.txt"
        if saved := _contents(name):
            with contextlib.suppress(ValueError):
                tokens, cost, started_ns = saved.split()
                total = Spending(int(tokens), float(cost), int(started_ns))
                if min(total.tokens, total.cost) >= 0 and 0 <= total.started_ns < 2**63:
                    return total
            self._on_failure(f"{name} is damaged, so that task's spending starts again at 0.")
        return None

    def _room_in(self, name: str, accounts: bytes, now_ns: int) -> int:
        """The offset for a new account: that of one long idle, or else the end."""
        count, rest = divmod(len(accounts), _ACCOUNT.size)
        if rest:
            self._on_failure(f"{name} is damaged, so some tasks' spending may start again at 0.")
        elif count >= ACCOUNTS_ALWAYS_KEPT:
            oldest_live = now_ns - IDLE_DAYS * _DAY_NS
            for place, account in enumerate(_ACCOUNT.iter_unpack(accounts)):
                if account[-1] < oldest_live:
                    return place * _ACCOUNT.size
        return count * _ACCOUNT.size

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


def _spending_at(accounts: bytes, offset: int) -> Spending | None:
    try:
        return Spending(*_ACCOUNT.unpack_from(accounts, offset)[1:4])
    except struct.error:  # A full disk cut it short, and what it was to hold is still unshared.
        return None


def _contents(name: str) -> bytes:
    with contextlib.suppress(OSError), disk.open_regular(Path(name)) as file:
        return file.read()
    return b""
