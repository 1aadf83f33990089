"""What each task has spent, added up across threads, processes and restarts."""

import contextlib
import functools
import hashlib
import os
import struct
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import attrs

from sim.core.files import reason
from sim.supervision import disk, layout

IDLE_DAYS = 90
"""A task that has not reported for this long may lose its account to a new one."""
ACCOUNTS_ALWAYS_KEPT = 64
"""In each of the 256 files. No account is given up before its file has this many."""

_ACCOUNT = struct.Struct("<16sQdqQ8sq")
"""The hash of a task's id, its `Spending`, the hash of its `Terms`, and when it last reported."""
_NO_TERMS = bytes(8)
_REMEMBERED = 256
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
    calls: int = 0

    def __add__(self, other: "Spending") -> "Spending":
        # A float holds 15 decimal digits exactly, so rounding to them gives the sum as on paper.
        cost = float(f"{self.cost + other.cost:.15g}")
        started_ns = min(self.started_ns, other.started_ns)
        return Spending(self.tokens + other.tokens, cost, started_ns, self.calls + other.calls)


class Terms(NamedTuple):
    """Whose child a task is, and its own caps, which its children's processes cannot know."""

    parent: str | None = None
    caps: tuple[float | None, ...] | None = None
    """The budget that its supervisor was given as arguments. None until it reports itself."""

    def updated(self, news: "Terms") -> "Terms":
        return Terms(news.parent or self.parent, news.caps or self.caps)


_NO_NEWS = Terms()


class Accounts:
    """Each task's `Spending`, in one of 256 files of fixed-size accounts, chosen by its id.

    Many tasks have the same `Terms`, so each lies once in a file that is named by its hash.
    What cannot be written counts in this process alone, until it can.
    """

    def __init__(self, folder: Path, on_failure: Callable[[str], object]) -> None:
        self._folder = str(folder / layout.SPENDING)
        self._terms_folder = str(folder / layout.TERMS)
        self._has_children = str(folder / layout.HAS_CHILDREN)
        self._on_failure = on_failure
        self._unshared: dict[str, tuple[Spending, Terms]] = {}

    def charge(
        self, task_id: str, amount: Spending, news: Terms = _NO_NEWS
    ) -> tuple[Spending, Terms]:
        """Add `amount`, spent at its `started_ns`, to a task's account, and return the account."""
        key = _key_of(task_id)
        name = self._file_of(key)
        try:
            with disk.LockedFile(name) as file:
                accounts = file.read()
                if (offset := accounts.find(key)) >= 0:
                    total, mark = _account_at(accounts, offset)
                else:
                    offset = self._room_in(name, accounts, amount.started_ns)
                    total, mark = None, _NO_TERMS
                total = (total or self._opening(task_id, amount)) + amount
                if unshared := self._unshared.get(task_id):
                    total, news = total + unshared[0], unshared[1].updated(news)
                terms = self._terms(mark)
                if terms != news and terms != (terms := terms.updated(news)):
                    mark = self._store_terms(terms)
                figures = min(total.tokens, _MOST_TOKENS), total.cost, total.started_ns, total.calls
                file.write_at(offset, _ACCOUNT.pack(key, *figures, mark, amount.started_ns))
                self._unshared.pop(task_id, None)
                return total, terms
        except OSError as error:
            kept = self._keep(task_id, amount, news, error)
        total = self._saved(task_id)[0] or self._opening(task_id, amount)
        return total + kept, self.terms_of(task_id)

    def is_open(self, task_id: str) -> bool:
        """Whether this id has an account, which makes it a task's."""
        return task_id in self._unshared or bool(self._saved(task_id)[0] or self._migrated(task_id))

    def is_shared(self, task_id: str) -> bool:
        """Whether all that this process has charged to the task is written down."""
        return task_id not in self._unshared

    def terms_of(self, task_id: str) -> Terms:
        terms = self._terms(self._saved(task_id)[1])
        return terms.updated(self._unshared[task_id][1]) if task_id in self._unshared else terms

    def ancestors_of(self, task_id: str) -> list[str]:
        """The task's parent, then that one's parent, and so on."""
        if not (self._unshared or os.access(self._has_children, os.F_OK)):
            return []  # Every monitor asks, and this is much quicker than reading an account.
        line = {task_id: None}
        while (parent := self.terms_of(task_id).parent) and parent not in line:
            line[task_id := parent] = None
        return list(line)[1:]

    def _file_of(self, key: bytes) -> str:
        return f"{self._folder}/{key[:1].hex()}.accounts"

    def _saved(self, task_id: str) -> tuple[Spending | None, bytes]:
        key = _key_of(task_id)
        accounts = _contents(self._file_of(key))
        return _account_at(accounts, accounts.find(key)) if key in accounts else (None, _NO_TERMS)

    def _terms(self, mark: bytes) -> Terms:
        try:
            return _NO_NEWS if mark == _NO_TERMS else _read_terms(self._terms_folder, mark)
        except (KeyError, TypeError):
            self._on_failure(
                f"{self._terms_folder}/{mark.hex()} is damaged, so a task may have lost its parent."
            )
            return _NO_NEWS

    def _store_terms(self, terms: Terms) -> bytes:
        mark = _key_of(repr(terms))[: len(_NO_TERMS)]
        if not disk.read_note(path := Path(self._terms_folder, mark.hex())):
            if terms.parent:
                os.close(disk.create(self._has_children, os.O_WRONLY | os.O_CREAT))
            disk.write_note(path, terms._asdict())
        return mark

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

    def _keep(self, task_id: str, amount: Spending, news: Terms, error: OSError) -> Spending:
        with _BOOKKEEPING:
            known = bool(self._unshared)
            if earlier := self._unshared.get(task_id):
                amount, news = amount + earlier[0], earlier[1].updated(news)
            self._unshared[task_id] = amount, news
        if not known:
            self._on_failure(
                f"Cannot write in {self._folder}: {reason(error)}. Budgets still hold in this "
                "process, but others will not see what it spends until that is mended."
            )
        return amount


@functools.lru_cache(_REMEMBERED)
def _key_of(text: str) -> bytes:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).digest()


@functools.lru_cache(_REMEMBERED)
def _read_terms(folder: str, mark: bytes) -> Terms:
    note = disk.read_note(Path(folder, mark.hex())) or {}
    return Terms(note["parent"], note["caps"] and tuple(note["caps"]))


def _account_at(accounts: bytes, offset: int) -> tuple[Spending | None, bytes]:
    try:
        _, tokens, cost, started_ns, calls, mark, _ = _ACCOUNT.unpack_from(accounts, offset)
    except struct.error:  # A full disk cut it short, and what it was to hold is still unshared.
        return None, _NO_TERMS
    return Spending(tokens, cost, started_ns, calls), mark


def _contents(name: str) -> bytes:
    with contextlib.suppress(OSError), disk.open_regular(Path(name)) as file:
        return file.read()
    return b""
