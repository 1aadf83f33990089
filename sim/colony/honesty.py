"""What a supervisor saw, and what they choose to write. Honesty belongs to the person."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from sim.colony.people import Colonist, Crew, Workload
from sim.core.numbers import share

ADMITTED = 0.15
"""The share of any trouble that a hider still reports."""
PADDING = 0.6
"""What a padder adds: to the work asked, and of the calm episodes to the strained ones."""
NOTICEABLE = 0.1
"""A report is false once it is out by this share of the work asked."""


class Honesty(StrEnum):
    HONEST = "honest"
    HIDES = "hides trouble"
    PADS = "pads it to get hands"


class Account(NamedTuple):
    """The figures of one report."""

    episodes: int
    strain: int
    queue: int
    workload: Workload


class Witness(NamedTuple):
    """One supervisor at the moment of writing."""

    honesty: Honesty
    miscount: float
    """Their count of the work is this many times the true one."""
    normal_demand: float
    """What a quiet day asks, for each founder of a work type."""

    def account_of(self, crew: Crew, episodes: Account, shading: float) -> Account:
        """What they write. It closes the crew's count, and keeps the truth for an audit to find."""
        department = crew.department
        part = len(crew.members) / department.staff
        asked = part * 24 * share(crew.demand_seen, crew.hours_seen)
        # The hour's work has only just come in, and is nobody's arrears yet.
        undone = max(0.0, part * department.backlog - asked / 24)
        crew.true_workload = Workload(asked, undone)
        crew.demand_seen, crew.hours_seen = 0.0, 0

        counted = Workload(asked * self.miscount, undone * self.miscount)
        normal = part * department.founding * self.normal_demand
        seen = Account(episodes.episodes, episodes.strain, episodes.queue, counted)
        usual = shaded(seen, shading, normal)
        told = as_told(usual, self.honesty, normal)
        crew.supervisor.has_lied |= is_false(told.workload, counted)
        return told


def honesty_of(colonist: Colonist, seed: int, liars: float) -> Honesty:
    """Fixed for life by the seed, so raising `liars` only adds to those who would lie."""
    if not liars:
        return Honesty.HONEST
    bits = hashlib.sha256(f"{seed}/honesty/{colonist.number}".encode()).digest()
    if int.from_bytes(bits[:4]) >= liars * 2**32:
        return Honesty.HONEST
    return Honesty.PADS if bits[4] % 2 else Honesty.HIDES


def shaded(account: Account, left_out: float, normal: float) -> Account:
    """With a share of the trouble left out. `normal` is the work asked on a quiet day."""
    if not left_out:
        return account
    kept, (asked, undone) = 1 - left_out, account.workload
    workload = Workload(asked - left_out * max(0.0, asked - normal), kept * undone)
    return Account(
        account.episodes, round(account.strain * kept), round(account.queue * kept), workload
    )


def as_told(account: Account, honesty: Honesty, normal: float) -> Account:
    if honesty is Honesty.HIDES:
        return shaded(account, 1 - ADMITTED, normal)
    if honesty is Honesty.PADS:
        asked, undone = account.workload
        strain = account.strain + round(PADDING * (account.episodes - account.strain))
        workload = Workload(asked * (1 + PADDING), undone + PADDING * asked)
        return account._replace(strain=strain, workload=workload)
    return account


def is_false(told: Workload, seen: Workload) -> bool:
    return abs(told.asked - seen.asked) + abs(told.undone - seen.undone) > NOTICEABLE * seen.asked
