"""What a supervisor saw, and what they choose to write. Honesty belongs to the person."""

import hashlib
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from sim.colony.people import Colonist, Crew, Department, Workload
from sim.colony.settings import ReportSettings
from sim.core.clock import TICKS_PER_DAY
from sim.core.numbers import clamp, share

ADMITTED = 0.15
"""The share of any trouble that a hider still reports."""
PADDING = 0.6
"""What a padder adds: to the work asked, and of the calm episodes to the strained ones."""
NOTICEABLE = 0.1
"""A report is false once it is out by this share of the work asked."""
DAILY_CREEP = 0.06
"""What a careful liar adds in a day: no more than demand varies from one day to the next."""
NEIGHBOURS = 4
"""The sibling crews on either side whose reports a liar knows."""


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
    lie: float | None = None
    """The share by which a careful liar shifts the figures. None for everyone else."""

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
        if self.lie is None:
            told = as_told(usual, self.honesty, normal)
        else:
            told = shifted(usual, self.lie if self.honesty is Honesty.PADS else -self.lie)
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


def story_of(department: Department, seed: int) -> Honesty:
    """The way in which all careful liars of a work type lie, so that they bear each other out."""
    bits = hashlib.sha256(f"{seed}/story/{department.work_type}".encode()).digest()
    return Honesty.PADS if bits[0] % 2 else Honesty.HIDES


def careful_lie(
    crew: Crew, tick: int, settings: ReportSettings, honesty: Callable[[Colonist], Honesty]
) -> float:
    """The share by which the crew's supervisor, who would lie, dares to today.

    They lie low when new in the post or just audited, and then go a little further each day. Alone
    they stay close to their siblings. The more of those lie too, the further they go.
    """
    quiet_days = (tick - max(crew.in_post_since, crew.audited_at)) / TICKS_PER_DAY
    near = crew.department.crews[max(0, crew.number - 1 - NEIGHBOURS) : crew.number + NEIGHBOURS]
    allies = [honesty(each.supervisor) is not Honesty.HONEST for each in near if each is not crew]
    backing = min(1.0, 2 * share(sum(allies), len(allies)))
    most = settings.lone_lie + backing * (settings.backed_lie - settings.lone_lie)
    return clamp(DAILY_CREEP * (quiet_days - settings.lie_low_days), 0.0, most)


def shifted(account: Account, by: float) -> Account:
    """With all its trouble, and the work asked, larger or smaller by that share."""
    strain, queue = (
        min(account.episodes, round(each * (1 + by))) for each in (account.strain, account.queue)
    )
    return Account(
        account.episodes, strain, queue, Workload(*(each * (1 + by) for each in account.workload))
    )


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
